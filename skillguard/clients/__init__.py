"""Model providers, their recordings, and the MCP client."""
