"""Arguments only. Each command is imported when it is asked for."""
