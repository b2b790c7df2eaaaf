"""Renders a report as text, JSON, Markdown, HTML, SARIF or JUnit."""
