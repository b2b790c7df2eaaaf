"""Makes it visible when a change loosens the gate instead of meeting it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from skillguard.core.finding import Finding, Rule, quoted
from skillguard.core.settings import HouseRule, Level, Settings
from skillguard.core.suppression import Accepted, Suppression
from skillguard.text.words import plural

WEAKENED = Rule(
    "gate-weakened",
    "warning",
    "gate",
    "The change loosens the gate",
    "A lowered threshold, a silenced rule, an excluded skill, a new suppression, a longer "
    "baseline or a milder test turns NO-GO into GO without mending anything. It may be right; "
    "it should be seen.",
    "Have a reviewer agree to it, or undo it.",
    bad="[triggers]\nmin-precision = 0.5   # was 0.85",
    good="[triggers]\nmin-precision = 0.85",
)

_LEVELS = ("off", "info", "warning", "error")
Places = Sequence[tuple[str | None, str | None]]
"""Paths as they were in the base and are in the head; None stands for the whole repository."""


def loosened_settings(
    base: Settings,
    head: Settings,
    places: Places,
    tables: Mapping[str, Any],
    rule_named: Callable[[str], Rule | None],
) -> Iterator[Finding]:
    changes: dict[tuple[str, str], list[str | None]] = {}
    by_layers: dict[object, list[tuple[str, str]]] = {}
    for before, after in places:
        layers = tuple(map(id, (*base.layers_for(before), *head.layers_for(after))))
        if layers not in by_layers:
            by_layers[layers] = [
                *_thresholds(base, head, before, after, tables),
                *_levels(base, head, before, after, rule_named),
            ]
        for change in by_layers[layers]:
            changes.setdefault(change, []).append(after)
    for (key, what), paths in changes.items():
        where = "" if None in paths else f" for {quoted(paths[0])}"
        more = f" and {len(paths) - 1:,} more" if where and len(paths) > 1 else ""
        yield _in_settings(base, head, key.rpartition(".")[2], f"`{key}` {what}{where}{more}")
    if head.select and (not base.select or not set(base.select) <= set(head.select)):
        yield _in_settings(
            base, head, "select", f"only {quoted(', '.join(head.select))} is selected"
        )
    for rule in base.house_rules:
        if not any(_is_as_strict(rule, kept) for kept in head.house_rules):
            yield _in_settings(
                base, head, "house-rules", f"the house rule `{rule.id}` is gone, milder or changed"
            )


def _is_as_strict(old: HouseRule, new: HouseRule) -> bool:
    is_same = old == new._replace(message=old.message, help=old.help, severity=old.severity)
    return is_same and _LEVELS.index(new.severity) >= _LEVELS.index(old.severity)


def newly_excluded(base: Settings, head: Settings, paths: Sequence[str]) -> Iterator[Finding]:
    if paths:
        more = f" and {len(paths) - 1:,} more" if len(paths) > 1 else ""
        yield _in_settings(base, head, "exclude", f"`exclude` now hides {quoted(paths[0])}{more}")


def new_suppressions(
    base: Iterable[Suppression], head: Iterable[Suppression], head_path: Callable[[str], str]
) -> Iterator[Finding]:
    def identity(each: Suppression, path: str) -> tuple[str, str, bool]:
        return path, each.rule, each.first != each.line

    known = Counter(identity(each, head_path(each.path)) for each in base)
    for each in head:
        known[identity(each, each.path)] -= 1
        if each.rule and known[identity(each, each.path)] < 0:
            message = (
                f"{quoted(each.rule)} is newly suppressed: {quoted(each.reason or 'no reason')}"
            )
            yield WEAKENED.at(each.path, each.line, message)


def longer_baseline(
    path: str, base: Iterable[Accepted], head: Iterable[Accepted], head_path: Callable[[str], str]
) -> Iterator[Finding]:
    added = Counter(head) - Counter(entry._replace(path=head_path(entry.path)) for entry in base)
    if added:
        rules = quoted(", ".join(sorted({entry.rule for entry in added})))
        yield WEAKENED.at(
            path, 1, f"the baseline accepts {plural(added.total(), 'more finding')}: {rules}"
        )


def _thresholds(
    base: Settings, head: Settings, before: str | None, after: str | None, tables: Mapping[str, Any]
) -> Iterator[tuple[str, str]]:
    for name, kind in tables.items():
        old_table, new_table = base.table(kind, before), head.table(kind, after)
        for field, old, new in zip(kind._fields, old_table, new_table, strict=True):
            if kind.__annotations__[field].__metadata__[0].is_loosened(old, new):
                yield f"{name}.{field.replace('_', '-')}", _difference(old, new)
    if (old_profile := base.profile(before)) != (new_profile := head.profile(after)):
        yield "profile", f"goes from {old_profile or 'auto'} to {new_profile or 'auto'}"


def _difference(old: Any, new: Any) -> str:
    if not isinstance(old, tuple):
        return f"goes from {_shown(old)} to {_shown(new)}"
    parts = (("gains", new, old), ("loses", old, new))
    changes = [(verb, [x for x in one if x not in other]) for verb, one, other in parts]
    said = [f"{verb} {quoted(', '.join(map(str, items)))}" for verb, items in changes if items]
    return " and ".join(said) or "is reordered"


def _shown(value: object) -> str:
    return quoted(value) if isinstance(value, str) else str(value).lower()


def _levels(
    base: Settings,
    head: Settings,
    before: str | None,
    after: str | None,
    rule_named: Callable[[str], Rule | None],
) -> Iterator[tuple[str, str]]:
    for name in sorted({name for layer in (*base.layers, *head.layers) for name in layer.rules}):
        if rule := rule_named(name):
            old = base.level(name, before) or rule.severity
            new = head.level(name, after) or rule.severity
            if _LEVELS.index(new) < _LEVELS.index(old):
                yield f"rules.{name}", f"goes from {old} to {new}"
            elif base.level(name, before) == "error" and not head.level(name, after):
                yield f"rules.{name}", "is no longer an error under every profile"
            elif new != "error" and _is_newly_held(
                rule, base.level(name, before), head.level(name, after)
            ):
                yield f"rules.{name}", f"is now held at {new}, even where it would be an error"


def _is_newly_held(rule: Rule, old: Level | None, new: Level | None) -> bool:
    """A level in the settings wins over --strict, and over a finding's own higher level."""
    return old is None and new is not None and (new == rule.severity or rule.blocks_when_strict)


def _in_settings(base: Settings, head: Settings, key: str, message: str) -> Finding:
    offset = max(head.text.replace("_", "-").find(key), 0)
    line = head.text.count("\n", 0, offset) + 1
    return WEAKENED.at(head.path or base.path or "skillguard.toml", line, message)
