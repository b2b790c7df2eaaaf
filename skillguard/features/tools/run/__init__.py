"""Gathers a repository's tools and system prompts, and runs their checks."""
