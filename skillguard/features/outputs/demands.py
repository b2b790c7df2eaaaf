"""What can be read off the wording of a MUST DO or a MUST NOT."""

import re

from skillguard.features.outputs.model import Check
from skillguard.features.outputs.reading import Reading
from skillguard.subjects.constraints.model import Constraint, Signal
from skillguard.text.words import stems

NEEDS_A_TRACE = "it is about an action, which `skillguard coverage` checks in traces"
NOTHING_EXACT = "it names nothing exact; give it a pattern in evals/constraints.yaml"
_LITERAL = re.compile(r'`([^`]{1,200})`|"([^"]{2,200})"')
# What follows is a reason, an example or the thing to do instead.
_ASIDE = re.compile(
    r"[;:(—–]| - |, (?:use|prefer)\b|\b(?:instead|rather than|in place of|because|so that|e\.g\.)"
)
_FILLERS = frozenset(stems("always response answer output end least one every each clear brief"))
_LIMIT = re.compile(
    r"(?:keep (?:the |your |every |each )?(?:response|answer|reply|output)s? "
    r"(?P<way>under|below|within|to at most|to)|(?:exceed|(?:write|use) more than)) "
    r"(?P<count>\d{1,6}) (?P<unit>word|line|character)s\W*",
    re.I,
)


def in_words(constraint: Constraint) -> list[Signal]:
    """The signals that a text can show."""
    return [s for s in constraint.signals if s.kind in ("phrase", "heading", "pattern")]


def main_clause(behaviour: str) -> str:
    blanked = _LITERAL.sub(lambda literal: "x" * len(literal[0]), behaviour)
    aside = _ASIDE.search(blanked)
    return behaviour[: aside.start()].rstrip(" ,") if aside else behaviour


def literals(behaviour: str) -> list[str]:
    return [code or quote for code, quote in _LITERAL.findall(main_clause(behaviour))]


def key_terms(behaviour: str) -> frozenset[str]:
    """The stems of what the verb acts on."""
    _, _, rest = main_clause(behaviour).removeprefix("always ").partition(" ")
    return frozenset(stems(rest)) - _FILLERS


def check_length(constraint: Constraint, reading: Reading) -> Check | None:
    limit = _LIMIT.fullmatch(main_clause(constraint.behaviour))
    if not limit:
        return None
    text = "\n".join(row.text for row in reading.rows)
    unit = limit["unit"].lower()
    counts = {
        "word": sum(any(map(str.isalnum, word)) for word in text.split()),
        "line": len(reading.rows),
        "character": len(text),
    }
    allowed = int(limit["count"]) - (limit["way"] in ("under", "below"))
    if counts[unit] <= allowed:
        return Check("met")
    return Check(
        "violated", reason=f"it has {counts[unit]:,} {unit}s", found_at=reading.rows[0].place
    )
