"""What two or more features read."""
