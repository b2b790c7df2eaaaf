"""Publishes a report to GitHub."""
