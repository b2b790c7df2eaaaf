"""The program behind every hook in .pre-commit-hooks.yaml."""

from skillguard.cli.hook import main

__all__ = ["main"]
