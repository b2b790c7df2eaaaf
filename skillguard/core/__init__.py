"""The data that every layer shares. Standard library only."""
