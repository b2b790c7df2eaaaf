"""Recorded responses against a skill's template and constraints."""
