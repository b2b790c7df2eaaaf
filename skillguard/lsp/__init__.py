"""The language server: the hooks' findings while typing."""
