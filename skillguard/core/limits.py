"""Sizes past which input is refused, all far above real use."""

MAX_SKILL_BYTES = 2 * 1024 * 1024
MAX_FILE_BYTES = 32 * 1024 * 1024
MAX_LINE_CHARACTERS = 100_000
MAX_NESTING = 64
MAX_ALIASED_NODES = 100_000
MAX_QUERIES_PER_FILE = 20_000
MAX_MATCHES = 1000
"""How often one rule looks closely at one file. Past this it has made its point."""
