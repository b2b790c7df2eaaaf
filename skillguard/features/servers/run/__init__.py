"""Runs a server's cases, and keeps its snapshots."""
