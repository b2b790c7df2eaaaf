"""Tells the findings that a change brought from those that were already there."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from skillguard.core.finding import SEVERITIES, Finding
from skillguard.core.suppression import Accepted


def mark_new(
    head: Sequence[Finding], base: Iterable[Finding], head_path: Callable[[str], str]
) -> tuple[list[Finding], list[Finding]]:
    """The head's findings with `new` set, and the base's findings that are gone.

    Lines play no part, so moved text stays old. Each base finding excuses one in the head.
    """
    known: defaultdict[tuple[str, str, str], list[Finding]] = defaultdict(list)
    present = {(finding.rule.id, finding.path, finding.key) for finding in head}
    for finding in sorted(base, key=_badness):
        path = head_path(finding.path)
        key = finding.key
        if path != finding.path and (finding.rule.id, path, key) not in present:
            key = _moved(key, finding.path, path)
        known[finding.rule.id, path, key].append(finding)
    marked = []
    for finding in sorted(head, key=lambda finding: (_badness(finding), finding.line)):
        same = known[finding.rule.id, finding.path, finding.key]
        match = next((old for old in same if not _is_worse(finding, old)), None)
        if match is not None:
            same.remove(match)
        marked.append(finding._replace(new=match is None))
    for finding in marked:
        worsened = known[finding.rule.id, finding.path, finding.key]
        if finding.new and worsened:
            worsened.pop()
    return marked, [finding for left in known.values() for finding in left]


def _moved(key: str, old_path: str, new_path: str) -> str:
    """A key that names a neighbour of its file, as it reads once their folder has moved."""
    old, new = old_path.split("/"), new_path.split("/")
    while len(old) > 1 and len(new) > 1 and old[-1] == new[-1]:
        del old[-1], new[-1]
    return re.sub(
        rf"(?<![\w/.-]){re.escape('/'.join(old))}(?![\w.-])", lambda _: "/".join(new), key
    )


def excuse(findings: Sequence[Finding], baseline: Iterable[Accepted]) -> list[Finding]:
    """The findings, with those that the baseline holds marked as not new."""
    rules = {finding.rule.id: finding.rule for finding in findings}
    accepted = [
        rules[rule].at(path, 1, "", severity=severity, key=key, magnitude=magnitude)
        for path, rule, key, severity, magnitude in baseline
        if rule in rules
    ]
    older = [finding for finding in findings if finding.new is False]
    unexcused = [finding for finding in findings if finding.new is not False]
    # An entry is spent on the older finding first, so it cannot also excuse a new twin.
    _, unspent = mark_new(older, accepted, str)
    return older + mark_new(unexcused, unspent, str)[0]


def _badness(finding: Finding) -> tuple[int, float]:
    return -SEVERITIES.index(finding.severity), finding.magnitude


def _is_worse(new: Finding, old: Finding) -> bool:
    return _badness(new)[0] > _badness(old)[0] or new.magnitude > old.magnitude + 1e-9
