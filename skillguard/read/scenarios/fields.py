"""Moved to skillguard.read.fields."""

from skillguard.read.fields import Choice, Node, plain_key

__all__ = ["Choice", "Node", "plain_key"]
