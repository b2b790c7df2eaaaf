"""Bodies that are nearly the same: Jaccard similarity of their five-word runs."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from heapq import nsmallest
from itertools import chain, islice
from typing import NamedTuple
from zlib import crc32

from skillguard.core.finding import Finding, Rule, quoted
from skillguard.core.skill import Skill
from skillguard.features.lint.rules.catalogue import collection_of
from skillguard.text.numbers import percent

NEAR_COPY = Rule(
    "body-near-duplicate",
    "warning",
    "body",
    "The body is nearly the same as another skill's",
    "A template with the name swapped in passes every other rule and teaches the model nothing. "
    "This costs too much for a hook, so only `check` looks.",
    "Write what is particular to this skill, or merge the two.",
    bad="(two skills that differ only in their titles)",
    good="(one skill, or two with their own steps and examples)",
    minutes=45,
)

_RUN = 5
_FEWEST_RUNS = 40
# Two bodies that share 80% of their runs all but surely share some of their lowest 32 hashes.
_SKETCH = 32
_MOST_CANDIDATES = 400


class _Body(NamedTuple):
    skill: Skill
    runs: "array[int]"
    sketch: frozenset[int]


def check_copies(
    skills: Sequence[Skill], catalogue: Sequence[Skill], threshold: Callable[[str], float]
) -> Iterator[Finding]:
    bodies = {skill.path: body for skill in catalogue if (body := _body(skill))}
    holders: defaultdict[int, list[str]] = defaultdict(list)
    for path, body in bodies.items():
        for run in body.sketch:
            holders[run].append(path)
    for body in filter(None, (bodies.get(skill.path) for skill in skills)):
        rarest_first = sorted((holders[run] for run in sorted(body.sketch)), key=len)
        # The cap keeps a catalogue made from one template from costing all pairs.
        paths = dict.fromkeys(islice(chain.from_iterable(rarest_first), _MOST_CANDIDATES))
        least = threshold(body.skill.path)
        for other in map(bodies.__getitem__, paths):
            if _may_be_copies(body, other, least) and (share := _similarity(body, other)) >= least:
                twin = quoted(other.skill.path, 200)
                message = f"the body is {percent(share, least)} the same as that of {twin}"
                yield NEAR_COPY.at(
                    body.skill.path, body.skill.body_line, message, key="", extent=share
                )
                break


def _body(skill: Skill) -> _Body | None:
    # Tuples of integers hash alike on every run; strings do not.
    words = list(map(crc32, skill.source[skill.body_offset :].lower().split()))
    runs = set(map(hash, zip(*(words[start:] for start in range(_RUN)), strict=False)))
    if len(runs) < _FEWEST_RUNS:
        return None
    return _Body(skill, array("q", runs), frozenset(nsmallest(_SKETCH, runs)))


def _may_be_copies(one: _Body, other: _Body, least: float) -> bool:
    if one is other or len(one.sketch & other.sketch) < _SKETCH * least / 2:
        return False
    is_mirror = one.skill.name == other.skill.name and (
        collection_of(one.skill.path) != collection_of(other.skill.path)
    )
    smaller, larger = sorted((len(one.runs), len(other.runs)))
    return not is_mirror and smaller >= least * larger


def _similarity(one: _Body, other: _Body) -> float:
    shared = len(set(one.runs).intersection(other.runs))
    return shared / (len(one.runs) + len(other.runs) - shared)
