"""Static checks of tool definitions."""

from collections.abc import Sequence

from skillguard.core.finding import quoted


def named(names: Sequence[str], most: int = 5) -> str:
    """A few names for a message, and a count of the rest."""
    shown = ", ".join(quoted(name, 50) for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most} more"
