"""Checks as short phrases, which change whenever what is demanded does."""

import json
from collections.abc import Iterable, Iterator

from skillguard.core.finding import quoted
from skillguard.subjects.checks.model import Check
from skillguard.text.digest import digest

_SHOWN = 60


def worded(value: object) -> str:
    """Quoted. A long value ends in a digest, so that an edit past the cut still shows."""
    text = value if isinstance(value, str) else json.dumps(value, sort_keys=True, default=str)
    return quoted(text if len(text) <= _SHOWN else f"{text[:_SHOWN]}… #{digest(text)[:6]}")


def demands_of(subject: str, checks: Iterable[Check]) -> Iterator[str]:
    for kind, value, tolerance in checks:
        within = f" within {tolerance}" if tolerance else ""
        yield f"{subject} {kind.replace('_', ' ')} {worded(value)}{within}"
