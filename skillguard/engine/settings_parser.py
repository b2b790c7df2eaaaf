"""Checks every key and value of a settings file, so that a typo cannot switch a gate off."""

import tomllib
from collections.abc import Callable, Collection
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from skillguard.core.problems import CannotRun
from skillguard.core.settings import HouseRule, Layer, Level, Option, Settings
from skillguard.core.skill import Profile
from skillguard.features import features
from skillguard.text.words import nearest

FORMAT_VERSION = 1
_TYPE_NAMES = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}
_TOP_LEVEL_KEYS = ("version", "exclude", "select", "baseline", "house-rules", "overrides")


def table_names() -> list[str]:
    return sorted(name for feature in features() for name in feature.settings)


def table_type(name: str) -> Any:
    return next(each.load(each.settings[name]) for each in features() if name in each.settings)


def parse_settings(text: str, path: str) -> Settings:
    try:
        data = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise CannotRun(f"{path}: not valid TOML: {error}", "Correct it there.") from None
    parser = _Parser(path)
    if path.endswith("pyproject.toml") or "tool" in data:
        data = parser.convert(data.get("tool", {}), dict, "tool").get("skillguard")
        if data is None:
            return Settings()
    return parser.settings(parser.convert(data, dict, "tool.skillguard"), text)


class _Parser:
    def __init__(self, path: str) -> None:
        self.path = path

    def settings(self, data: dict[str, Any], text: str) -> Settings:
        if data.get("version", FORMAT_VERSION) != FORMAT_VERSION:
            raise self.fault("version", "is not one that this release reads", "Upgrade skillguard.")
        layers = [self.layer(data, "", _TOP_LEVEL_KEYS, None)]
        for override in self.convert(data.get("overrides", []), tuple[dict, ...], "overrides"):  # type: ignore[type-arg]
            if not override.get("paths"):
                raise self.fault("overrides", "has no paths", 'Add: paths = ["legacy/**"]')
            applies_to = self.matcher(override["paths"], "overrides.paths")
            layers.append(self.layer(override, "overrides.", ("paths",), applies_to))
        house_rules = self.convert(data.get("house-rules", []), tuple[dict, ...], "house-rules")  # type: ignore[type-arg]
        return Settings(
            self.path,
            text,
            layers,
            self.matcher(data["exclude"], "exclude") if data.get("exclude") else None,
            self.convert(data.get("select", []), tuple[str, ...], "select"),
            self.convert(data.get("baseline", Settings().baseline), str, "baseline"),
            [self.house_rule(rule) for rule in house_rules],
        )

    def layer(
        self,
        data: dict[str, Any],
        prefix: str,
        other_keys: Collection[str],
        applies_to: Callable[[str], bool] | None,
    ) -> Layer:
        tables = table_names()
        for key in data:
            self.require_known(key, [*tables, *other_keys, "rules", "profile"], prefix)
        return Layer(
            applies_to,
            {
                table_type(name): self.table(data[name], table_type(name), prefix + name)
                for name in tables
                if name in data
            },
            self.convert(data.get("rules", {}), dict[str, Level], prefix + "rules"),
            self.convert(data["profile"], Profile, prefix + "profile")
            if "profile" in data
            else None,
        )

    def table(self, data: object, kind: Any, where: str) -> dict[str, Any]:
        hints = {name.replace("_", "-"): hint for name, hint in kind.__annotations__.items()}
        values = {}
        for key, value in self.convert(data, dict, where).items():
            spelling = key.replace("_", "-")
            self.require_known(spelling, hints, where + ".")
            values[key.replace("-", "_")] = self.convert(value, hints[spelling], f"{where}.{key}")
        return values

    def house_rule(self, data: object) -> HouseRule:
        import regex

        values = self.table(data, HouseRule, "house-rules")
        for key in ("id", "pattern", "message"):
            if key not in values:
                raise self.fault("house-rules", f"has an entry with no {key}", f"Add its {key}.")
        if not regex.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", values["id"]):
            raise self.fault("house-rules.id", f"is {values['id']!r}", "Write it in kebab-case.")
        try:
            regex.compile(values["pattern"])
        except (regex.error, RecursionError) as error:
            cause = f"of {values['id']} is not a regular expression: {error}"
            raise self.fault("house-rules.pattern", cause, "Correct it.") from None
        return HouseRule(**values)

    def matcher(self, patterns: object, where: str) -> Callable[[str], bool]:
        from pathspec import GitIgnoreSpec

        lines = self.convert(patterns, tuple[str, ...], where)
        try:
            spec = GitIgnoreSpec.from_lines(
                line.replace("\\", "/").replace("./", "/", line.startswith(("./", ".\\")))
                for line in lines
            )
        except ValueError as error:
            raise self.fault(where, f"is refused: {error}", "Use .gitignore's syntax.") from None
        return spec.match_file

    def convert(self, value: Any, hint: Any, where: str) -> Any:
        origin, arguments = get_origin(hint), get_args(hint)
        if origin is Annotated:
            return self.within_range(self.convert(value, arguments[0], where), arguments[1], where)
        if origin in (Union, UnionType):  # TOML has no null, so `X | None` is X.
            return self.convert(value, arguments[0], where)
        if origin is Literal:
            if value not in arguments:
                raise self.fault(where, f"is {value!r}", f"Use one of: {', '.join(arguments)}.")
            return value
        if origin is tuple:
            if not isinstance(value, list):
                raise self.fault(where, f"is {value!r}", "Give a list.")
            return tuple(self.convert(item, arguments[0], where) for item in value)
        if origin is dict:
            items = self.convert(value, dict, where).items()
            return {key: self.convert(item, arguments[1], f"{where}.{key}") for key, item in items}
        if type(value) is hint or (hint is float and type(value) is int):
            return value
        raise self.fault(where, f"is {value!r}", f"Give {_TYPE_NAMES.get(hint, 'a table')}.")

    def within_range(self, value: Any, option: Option, where: str) -> Any:
        low, high = option.minimum, option.maximum
        if (low is not None and not value >= low) or (high is not None and not value <= high):
            bounds = f"from {low}" + (" up" if high is None else f" to {high}")
            raise self.fault(where, f"is {value}", f"Give a number {bounds}.")
        return value

    def require_known(self, key: str, known: Collection[str], prefix: str) -> None:
        if key not in known:
            close = nearest(key, known, 0.6)
            remedy = f"Did you mean '{close}'?" if close else f"Known: {', '.join(sorted(known))}."
            raise self.fault(prefix + key, "is not a setting", remedy)

    def fault(self, where: str, cause: str, remedy: str) -> CannotRun:
        return CannotRun(f"{self.path}: '{where}' {cause}", remedy)
