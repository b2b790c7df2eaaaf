"""The plugins and marketplaces of a repository, for Claude Code, Codex and Gemini CLI."""
