"""Source code, parsed and never run."""
