"""Which of a skill's instructions the recorded runs exercised."""
