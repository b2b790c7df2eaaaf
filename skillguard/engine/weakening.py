"""Gathers what a change did to the settings, the suppressions and the baseline."""

from collections.abc import Iterator
from contextlib import suppress

from skillguard.core.finding import Finding
from skillguard.core.problems import BadFile
from skillguard.core.suppression import Suppression
from skillguard.engine import weakening_rules as weakening
from skillguard.engine.policy import Policy
from skillguard.engine.read_suppressions import read_suppressions
from skillguard.engine.settings_parser import table_names, table_type
from skillguard.workspace.change import Change


def weakenings(change: Change, policy: Policy) -> Iterator[Finding]:
    base, head = change.base.settings, change.head.settings
    # A file that moves under an override or an exclusion loosens the gate with no edit to it.
    moved = [path for path in sorted(change.changed) if change.base_path(path) not in (None, path)]
    files = change.head.tree.files if base.text != head.text else moved
    if files or base.text != head.text:
        files = sorted(files, key=_skills_first)
        has_overrides = len(base.layers) > 1 or len(head.layers) > 1
        checked = filter(change.head.in_scope, filter(change.head.includes, files))
        places = [(change.base_path(path) or path, path) for path in checked if has_overrides]
        tables = {name: table_type(name) for name in table_names()}
        yield from weakening.loosened_settings(
            base, head, [(None, None), *places], tables, policy.rule_named
        )
        hidden = [
            path
            for path in (filter(head.excludes, files) if head.excludes else ())
            if change.base.includes(change.base_path(path) or path)
        ]
        yield from weakening.newly_excluded(base, head, hidden)
    added = [each for each in policy.suppressions if each.path in change.changed]
    earlier = _base_suppressions(change, {each.path for each in added})
    yield from weakening.new_suppressions(earlier, added, change.head_path)
    if head.baseline in change.changed or head.baseline != base.baseline:
        old = []
        with suppress(BadFile):
            old = Policy(change.base).baseline or []
        yield from weakening.longer_baseline(
            head.baseline, old, policy.baseline or [], change.head_path
        )


def _base_suppressions(change: Change, head_paths: set[str]) -> Iterator[Suppression]:
    for path in filter(None, map(change.base_path, sorted(head_paths))):
        with suppress(BadFile):
            yield from read_suppressions(change.revision.read_text(path), path)


def _skills_first(path: str) -> bool:
    return not path.endswith("SKILL.md")
