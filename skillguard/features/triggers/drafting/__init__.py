"""Drafts labelled queries."""
