"""Checks of a value that users write in their tests."""
