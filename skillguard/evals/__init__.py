"""Behaviour, accuracy and conversation scenarios."""
