"""Finds the error messages that a caller sees: in source, in JSON Lines and in traces."""
