"""From the values found in source to a Tool."""

from typing import Any, NamedTuple

from skillguard.subjects.source.values import (
    HOLE,
    MAY_REQUIRE,
    NULLABLE,
    Either,
    Generated,
    Unknown,
    as_json,
    is_text,
)
from skillguard.subjects.tools.model import UNKNOWN, Location, Origin, Part, Tool

_SCHEMAS: tuple[Part, ...] = ("input_schema", "output_schema")
_PLAIN = (dict, Generated)


class Draft(NamedTuple):
    """Each part is an evaluated value, or None where the source leaves it out."""

    name: Any
    description: Any
    input_schema: Any
    output_schema: Any = None
    annotations: Any = None
    handler: Location | None = None
    is_guess: bool = False

    def doubted(self) -> "Draft":
        """Some of its code could not be read."""

        def marked(value: Any) -> Any:
            return type(value)(value | {UNKNOWN: True}) if type(value) in _PLAIN else Unknown()

        parts = (*_SCHEMAS, "annotations")
        return self._replace(**{part: marked(getattr(self, part)) for part in parts})

    def finish(self, origin: Origin, path: str, line: int) -> Tool:
        if isinstance(self.name, Either):  # A default, or one of two spellings.
            usual = next(filter(is_text, (self.name.first, self.name.second)), None)
            return self._replace(name=usual).finish(origin, path, line)
        unknown: set[Part] = set()
        if not is_text(self.name) or not self.name:
            unknown.add("name")
        if self.description is not None and not is_text(self.description):
            unknown.add("description")
        description = str(self.description) if isinstance(self.description, str) else ""
        annotations = {} if self.annotations is None else as_json(self.annotations)
        noted = {part: _schema(getattr(self, part), part, unknown) for part in _SCHEMAS}
        plain = {part: _without_notes(schema) for part, schema in noted.items()}
        return Tool(
            str(self.name) if isinstance(self.name, str) and self.name else HOLE,
            description.strip() if description.strip(HOLE + " \n") else "",
            path,
            line,
            plain["input_schema"],
            plain["output_schema"],
            annotations if isinstance(annotations, dict) else {UNKNOWN: True},
            origin,
            frozenset(unknown),
            self.handler,
            frozenset(part for part in _SCHEMAS if isinstance(getattr(self, part), Generated)),
            is_guess=self.is_guess,
            noted={part: schema for part, schema in noted.items() if schema != plain[part]},
        )


def _without_notes(schema: Any) -> Any:
    if isinstance(schema, dict):
        return {k: _without_notes(v) for k, v in schema.items() if k not in (NULLABLE, MAY_REQUIRE)}
    return list(map(_without_notes, schema)) if isinstance(schema, list) else schema


def _schema(value: object, part: Part, unknown: set[Part]) -> Any:
    schema = as_json(value)
    if isinstance(schema, Unknown):
        unknown.add(part)
        return None
    if isinstance(schema, dict) and schema.get(UNKNOWN) is True:
        unknown.add(part)
    return schema
