"""Model providers, and the recordings of their answers."""
