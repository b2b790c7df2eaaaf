"""Gathers a skill's responses, from files, traces and a model, and checks them."""
