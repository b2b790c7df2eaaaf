"""Scenario files, the ecosystem's evals.json, and the runs recorded for them."""
