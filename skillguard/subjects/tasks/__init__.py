"""What users ask an agent to do: tasks for a real client with their runs, and scenario files."""
