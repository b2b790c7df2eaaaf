"""Finds each skill's labelled queries."""
