"""Checks every key and value of a settings file, so that a typo cannot switch a gate off."""

import re
import tomllib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import reduce
from operator import getitem
from typing import Annotated, Any

from skillguard.core.document import Address, Document
from skillguard.core.problems import BadFile, CannotRun
from skillguard.core.settings import HouseRule, Layer, Level, Settings
from skillguard.core.skill import Profile
from skillguard.features import features
from skillguard.files.decode import Format, Shape, Via, decode, decode_given, keys_of
from skillguard.files.fields import Exact, Node
from skillguard.text.words import nearest

FORMAT_VERSION = 1
_MOST_LINES = 1000


class _Fault(BadFile):
    def __init__(self, address: Address, cause: str, remedy: str) -> None:
        super().__init__("", cause, remedy)
        self.address = address


def _line_of(address: Address, text: str) -> int | None:
    """tomllib keeps no lines, so this finds the shortest opening of the file that has the key."""
    lines, whole = text.split("\n")[:_MOST_LINES], 0
    for count in range(1, len(lines) + 1):
        with suppress(ValueError):
            value: Any = tomllib.loads("\n".join(lines[:count]))
            first, whole = whole + 1, count
            with suppress(LookupError):
                reduce(getitem, address, value)
                return first
    return None


class _Setting(Exact):
    """Its messages give the dotted name, as TOML spells it."""

    __slots__ = ()

    def problem(self, cause: str, remedy: str) -> BadFile:
        names = [part for part in self.address if isinstance(part, str)]
        inner = names[2:] if names[:2] == ["tool", "skillguard"] else []
        return _Fault(self.address, f"'{'.'.join(inner or names)}' {cause}", remedy)

    def wrong(self, wanted: str, remedy: str) -> BadFile:
        return self.problem(f"is {self.value!r}", f"Give {wanted.replace('mapping', 'table')}.")

    def missing(self, key: str) -> BadFile:
        return self.problem(f"has no {key}", f"Add its {key}.")

    def spelling(self, written: str, known: Collection[str]) -> str | None:
        key = written.replace("-", "_")
        return key if key in known else None

    def unknown(self, written: str, known: Collection[str]) -> BadFile:
        names = sorted(key.replace("_", "-") for key in known)
        close = nearest(written.replace("_", "-"), names, 0.6)
        remedy = f"Did you mean '{close}'?" if close else f"Known: {', '.join(names)}."
        return self.problem("is not a setting", remedy)


def _matcher(node: Node) -> Callable[[str], bool] | None:
    try:
        return _compiled(lines) if (lines := node.texts()) else None
    except ValueError as error:
        raise node.problem(f"is refused: {error}", "Use .gitignore's syntax.") from None


def _compiled(lines: Iterable[str]) -> Callable[[str], bool]:
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(
        line.replace("\\", "/").replace("./", "/", line.startswith(("./", ".\\"))) for line in lines
    ).match_file


def _patterns(file: "SettingsFile") -> Iterator[tuple[str, str, Callable[[str], bool]]]:
    lists = [("overrides", each.node.entries()["paths"]) for each in file.overrides]
    lists += [("exclude", file.node.entries()["exclude"])] if file.exclude else []
    for key, node in lists:
        for line in node.texts():
            if line.strip()[:1] not in "#":
                yield key, line, _compiled([line.removeprefix("!")])


def _house_rule(node: Node) -> HouseRule:
    import regex

    rule, places = decode(node, HouseRule), node.entries()
    if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", rule.id):
        raise places["id"].problem(f"is {rule.id!r}", "Write it in kebab-case.")
    try:
        regex.compile(rule.pattern)
    except (regex.error, RecursionError) as error:
        cause = f"of {rule.id} is not a regular expression: {error}"
        raise places["pattern"].problem(cause, "Correct it.") from None
    return rule


Paths = Annotated[Callable[[str], bool] | None, Via(_matcher, tuple[str, ...])]


class LayerKeys(Shape):
    """Beside these stand the features' tables, each loaded only if the file has it."""

    is_open = True
    profile: Profile | None = None
    rules: Mapping[str, Level] = {}


class Override(LayerKeys):
    paths: Paths


class SettingsFile(LayerKeys):
    """skillguard.toml"""

    version: Annotated[int, Format(FORMAT_VERSION)] = FORMAT_VERSION
    exclude: Paths = None
    select: tuple[str, ...] = ()
    baseline: str = Settings().baseline
    house_rules: tuple[Annotated[HouseRule, Via(_house_rule, HouseRule)], ...] = ()
    overrides: tuple[Override, ...] = ()


def table_names() -> list[str]:
    return sorted(name for feature in features() for name in feature.settings)


def table_type(name: str) -> Any:
    return next(each.load(each.settings[name]) for each in features() if name in each.settings)


def parse_settings(text: str, path: str) -> Settings:
    try:
        data = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise CannotRun(f"{path}: not valid TOML: {error}", "Correct it there.") from None
    try:
        node = _Setting.root(Document(path, data, {}))
        if path.endswith("pyproject.toml") or "tool" in data:
            tools = node.entries()["tool"].entries() if "tool" in data else {}
            if "skillguard" not in tools:
                return Settings()
            node = tools["skillguard"]
        file = decode(node, SettingsFile)
        layers = [_layer(file, None), *(_layer(each, each.paths) for each in file.overrides)]
    except BadFile as problem:
        line = _line_of(problem.address, text) if isinstance(problem, _Fault) else None
        place = f"{path}:{line}" if line else path
        raise CannotRun(f"{place}: {problem.cause}", problem.remedy) from None
    return Settings(
        path,
        text,
        layers,
        file.exclude,
        file.select,
        file.baseline,
        file.house_rules,
        lambda: _patterns(file),
    )


def _layer(keys: LayerKeys, applies_to: Callable[[str], bool] | None) -> Layer:
    if isinstance(keys, Override) and not applies_to:
        raise keys.node.problem("has no paths", 'Add: paths = ["legacy/**"]')
    names, own = table_names(), keys_of(SettingsFile if applies_to is None else Override)
    places = keys.node.fields([*names, *own])
    kinds = {table_type(name): places[name] for name in names if name in places}
    tables = {kind: decode_given(node, kind) for kind, node in kinds.items()}
    return Layer(applies_to, tables, keys.rules, keys.profile)
