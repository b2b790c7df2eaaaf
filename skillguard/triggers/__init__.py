"""Whether skills fire when they should."""
