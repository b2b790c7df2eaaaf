"""Static checks, each with its id, severity, explanation and fix."""
