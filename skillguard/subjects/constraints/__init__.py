"""What a skill demands."""
