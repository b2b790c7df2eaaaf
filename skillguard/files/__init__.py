"""Reading and writing files: on disk or in git, as text, YAML or JSON."""
