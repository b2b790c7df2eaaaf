"""What an error message says, and what it gives away."""
