"""What was asked for, and the repository as a feature sees it."""
