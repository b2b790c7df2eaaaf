"""Scenario files and the ecosystem's evals.json."""
