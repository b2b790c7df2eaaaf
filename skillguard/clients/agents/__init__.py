"""Real agent clients: finding them, isolating them, running them and reading what they did."""
