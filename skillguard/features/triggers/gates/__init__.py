"""Turns routing figures into findings."""
