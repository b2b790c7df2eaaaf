"""Scores a tool's description on six components, by what it says and not by its length."""
