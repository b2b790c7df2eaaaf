"""Publishes a report to GitHub.

`bootstrap` runs before anything is installed, so it and all that it imports (`api`, `context`,
`inputs`, `install`, `notice`, `runner`, `sticky`) keep to the standard library.
"""
