"""Runs the features, and decides. It knows them by their manifests alone."""
