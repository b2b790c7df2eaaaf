"""Every rule, found where it is defined."""

import os
from collections.abc import Iterable
from functools import cache
from importlib import import_module

from skillguard.model.finding import FILE_INVALID, Rule
from skillguard.model.problems import CannotRun
from skillguard.model.settings import Settings


@cache
def rules_in(package: str) -> dict[str, Rule]:
    """The module-level rules of a package of ours, and of those inside it."""
    rules = {}
    for entry in sorted(os.listdir(import_module(package).__path__[0])):
        stem, suffix = os.path.splitext(entry)
        if stem.startswith(("_", ".")) or suffix not in ("", ".py"):
            continue
        if suffix:
            values = vars(import_module(f"{package}.{stem}")).values()
            rules.update({value.id: value for value in values if isinstance(value, Rule)})
        else:
            rules.update(rules_in(f"{package}.{stem}"))
    return rules


@cache
def skill_rules() -> dict[str, Rule]:
    from skillguard.rules.phrases import GENERIC_PHRASE, STUB

    return rules_in("skillguard.rules.skill") | {
        r.id: r for r in (FILE_INVALID, STUB, GENERIC_PHRASE)
    }


@cache
def all_rules() -> dict[str, Rule]:
    return dict(sorted((rules_in("skillguard.rules") | rules_in("skillguard.gate")).items()))


def find_rule(name: str, settings: Settings) -> Rule | None:
    for house in settings.house_rules:
        if house.id == name:
            from skillguard.rules.skill.house import as_rule

            return as_rule(house)
    # The skill rules come first, so that a hook seldom imports the rest.
    return skill_rules().get(name) or all_rules().get(name)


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
