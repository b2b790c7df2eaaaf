"""Acceptance criteria: generation and traceability."""
