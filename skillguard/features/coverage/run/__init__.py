"""Gathers traces and constraints for the coverage stage."""
