"""Words, Markdown structure, secrets and templates."""
