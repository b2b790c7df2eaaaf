"""The program behind every hook in .pre-commit-hooks.yaml."""

from skillguard.cli import hook
from skillguard.cli.console import exit_at_once


def main() -> None:
    exit_at_once(hook.main())
