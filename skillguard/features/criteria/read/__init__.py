"""Criteria files, Gherkin, and the documents that requirements come from."""
