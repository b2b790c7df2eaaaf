"""The static rules for skills."""
