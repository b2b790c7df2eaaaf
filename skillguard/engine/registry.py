"""Every rule, found through the manifests."""

from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from types import ModuleType

from skillguard.core.finding import Rule
from skillguard.core.problems import CannotRun
from skillguard.core.settings import Settings
from skillguard.features import features

_OWN_RULES = (
    "skillguard.core.finding",
    "skillguard.workspace.recording_rules",
    "skillguard.engine.audit_rules",
    "skillguard.engine.severity",
    "skillguard.engine.suppression",
    "skillguard.engine.weakening_rules",
)
# This list never grows: a new rule must not turn settings that worked into an error.
RESERVED_IDS = """
accidental-shell-command allowed-tools-unrestricted body-empty body-near-duplicate body-too-long
credential-committed description-no-purpose description-no-when description-vague-limit
download-piped-to-shell duplicate-key duplicate-name fence-unclosed field-missing field-too-long
field-type file-encoding file-invalid file-name-case frontmatter-missing frontmatter-not-first
generic-phrase hidden-instruction invisible-character link-broken name-format name-mismatch
name-reserved path-case path-missing reference-too-deep related-skill-missing router-few-examples
router-metadata-missing router-metadata-value router-too-small skill-denied skill-too-deep
stub-sentinel symlinked-skill-file tag-in-description trigger-cancelled trigger-count
trigger-duplicate trigger-generic unknown-field value-cut-by-comment yaml-invalid
"""


@cache
def _rules_in(module: ModuleType) -> dict[str, Rule]:
    """Those at its top level, and in a package those of each module."""
    rules = {value.id: value for value in vars(module).values() if isinstance(value, Rule)}
    if hasattr(module, "__path__"):
        from pkgutil import iter_modules

        for inner in iter_modules(module.__path__, module.__name__ + "."):
            rules |= _rules_in(import_module(inner.name))
    return rules


def _rule_sets() -> Iterator[dict[str, Rule]]:
    """Lazily, so that a search imports no more than it must."""
    for feature in features():
        yield from (_rules_in(feature.load(name)) for name in feature.rules)
    yield from (_rules_in(import_module(name)) for name in _OWN_RULES)


@cache
def all_rules() -> dict[str, Rule]:
    return dict(sorted(item for rules in _rule_sets() for item in rules.items()))


def find_rule(name: str, settings: Settings) -> Rule | None:
    for house in settings.house_rules:
        if house.id == name:
            return house.rule
    return next((rules[name] for rules in _rule_sets() if name in rules), None)


def require_rules(
    names: Iterable[str], settings: Settings, where: str, groups: bool = False
) -> None:
    for name in names:
        if find_rule(name, settings):
            continue
        known = {*all_rules(), *(house.id for house in settings.house_rules)}
        if groups:
            known.update(("house", *(rule.group for rule in all_rules().values())))
        if name not in known:
            from skillguard.text.words import nearest

            close = nearest(name, known, 0.6)
            raise CannotRun(
                f"{where}: '{name}' is not a rule",
                f"Did you mean '{close}'?" if close else "Run `skillguard rules` for the list.",
            )
