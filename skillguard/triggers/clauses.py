"""The parts of a description, for the measurements here."""

from skillguard.text.clauses import sentences, split_exclusions, uses

__all__ = ["sentences", "split_exclusions", "uses"]
