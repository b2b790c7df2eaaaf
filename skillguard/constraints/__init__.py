"""What a skill demands, and whether a run obeyed it."""
