"""Publishes a report to GitHub.

`bootstrap` runs before anything is installed, so it and all that it imports keep to the standard
library.
"""
