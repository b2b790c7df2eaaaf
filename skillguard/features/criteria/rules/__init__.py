"""The quality of Given/When/Then scenarios."""
