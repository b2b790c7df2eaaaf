"""The settings. Each feature declares its own tables."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeVar

from skillguard.core.finding import Rule, Severity, quoted

SETTINGS_FILE = "skillguard.toml"
T = TypeVar("T")
Level = Literal[Severity, "off"]
Direction = Literal["higher", "lower", "more", "fewer", "narrower", "unchanged", "no-effect"]


class Option(NamedTuple):
    """Annotates a table's field. Validation, the schema and the docs all come from it."""

    doc: str
    minimum: float | None = None
    maximum: float | None = None
    stricter: Direction | None = None
    """Which way tightens the gate; a change the other way is `gate-weakened`. Every setting says.

    "higher" or "lower" for a number or a switch (true is higher), "more" or "fewer" entries for a
    list, "narrower" for a list of allowed values where empty allows any, "unchanged" if any change
    can loosen, "no-effect" if no verdict depends on it.
    """

    def is_loosened(self, old: Any, new: Any) -> bool:
        if old == new or self.stricter == "no-effect":
            return False
        if self.stricter in ("higher", "lower"):
            if old is None or new is None:  # No limit at all.
                return new is None
            return bool(new < old if self.stricter == "higher" else new > old)
        if self.stricter == "more":
            return any(entry not in new for entry in old)
        if self.stricter == "fewer":
            return any(entry not in old for entry in new)
        if self.stricter == "narrower":
            return bool(old) and (not new or any(entry not in old for entry in new))
        return True


class HouseRule(NamedTuple):
    id: str
    pattern: str
    message: str
    help: str = "Reword the text as the message says."
    severity: Severity = "warning"
    where: Literal["file", "name", "description", "body", "prose"] = "file"
    required: bool = False

    @property
    def rule(self) -> Rule:
        demand = "require" if self.required else "forbid"
        why = f"This repository's settings {demand} {quoted(self.pattern)} in the {self.where}."
        return Rule(self.id, self.severity, "house", self.message, why, self.help, "", "")


class Layer(NamedTuple):
    """The top level of the settings file, or one of its overrides."""

    applies_to: Callable[[str], bool] | None
    tables: Mapping[object, Mapping[str, Any]]
    """The values that are given, by the class of their table."""
    rules: Mapping[str, Level]
    profile: str | None = None


class Settings(NamedTuple):
    path: str | None = None
    text: str = ""
    layers: Sequence[Layer] = ()
    excludes: Callable[[str], bool] | None = None
    select: Sequence[str] = ()
    baseline: str = "skillguard-baseline.json"
    house_rules: Sequence[HouseRule] = ()
    patterns: Callable[[], Iterable[tuple[str, str, Callable[[str], bool]]]] = tuple
    """Gives each pattern of paths with its key and its own matcher, which a hook need not build."""

    def table(self, kind: Callable[..., T], path: str | None = None) -> T:
        """One table's values as they apply to `path`: `settings.table(LintSettings, path)`."""
        values: dict[str, Any] = {}
        for layer in self.layers_for(path):
            values.update(layer.tables.get(kind, {}))
        return kind(**values)

    def level(self, rule: str, path: str | None = None) -> Level | None:
        levels = (layer.rules.get(rule) for layer in reversed(self.layers_for(path)))
        return next(filter(None, levels), None)

    def profile(self, path: str | None) -> str | None:
        profiles = (layer.profile for layer in reversed(self.layers_for(path)))
        return next(filter(None, profiles), None)

    def layers_for(self, path: str | None) -> list[Layer]:
        return [
            layer
            for layer in self.layers
            if layer.applies_to is None or (path is not None and layer.applies_to(path))
        ]
