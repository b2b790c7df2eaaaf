"""Snapshots and tests of a running MCP server."""
