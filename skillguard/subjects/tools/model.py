"""A tool that a model can call, as listed by a server or read from its source."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from skillguard.subjects.source.files import LANGUAGES, Language
from skillguard.subjects.source.values import UNKNOWN as UNKNOWN

Origin = Literal["mcp", "snapshot", "openai", "anthropic"] | Language
Part = Literal["name", "description", "input_schema", "output_schema", "annotations"]


class Location(NamedTuple):
    path: str
    line: int
    end_line: int


class ServerInstructions(NamedTuple):
    """What a server asks its clients to put in the system prompt."""

    path: str
    line: int
    text: str


class Parameter(NamedTuple):
    name: str
    schema: Mapping[str, Any]
    required: bool

    @property
    def description(self) -> str:
        text = self.schema.get("description")
        return text.strip() if isinstance(text, str) else ""

    @property
    def partly_known(self) -> bool:
        return bool(self.schema.get(UNKNOWN))


class Tool(NamedTuple):
    name: str
    """When unknown, as much of it as is known."""
    description: str
    """When unknown, as much of it as is known."""
    path: str
    line: int
    input_schema: Any = None
    """As given, so not always valid. None when there is none, or nothing of it is known."""
    output_schema: Any = None
    annotations: Mapping[str, Any] = {}
    """Has the key UNKNOWN if a hint that is not here may be set."""
    origin: Origin = "mcp"
    unknown: frozenset[Part] = frozenset()
    """What only running the source would tell. It must not be reported as missing. A schema is
    here when its own list of properties is in doubt; `partly_read` also looks inside them."""
    handler: Location | None = None
    """The function that answers a call. None where one dispatcher answers for every tool."""
    generated: frozenset[Part] = frozenset()
    """The schemas that a framework derives from types, and that are valid for that reason."""
    lists_parameters: bool = False
    """Whether its listing is known to declare parameters, so that to have none means none."""
    is_guess: bool = False
    """Whether it only looks as if it were registered, perhaps under another name."""
    noted: Mapping[Part, Any] = {}
    """Each schema that has NULLABLE or MAY_REQUIRE in it. Only a comparison of versions needs
    them, and recordings are keyed by the schemas without."""

    @property
    def in_source(self) -> bool:
        return self.origin in LANGUAGES

    @property
    def partly_read(self) -> frozenset[Part]:
        """The parts with any doubt in them. A difference in any other part is a real one.

        Within a schema, the doubt is where the key UNKNOWN is: that object may have other keywords
        and properties, and what it requires is not known. A property marked so may be required.
        """
        nested: tuple[Part, ...] = ("input_schema", "output_schema", "annotations")
        return self.unknown.union(part for part in nested if has_doubt(getattr(self, part)))

    @property
    def parameters(self) -> list[Parameter]:
        return fields_of(self.input_schema, self.input_schema)


def has_doubt(value: object) -> bool:
    """Whether UNKNOWN is anywhere in it."""
    if isinstance(value, Mapping):
        return UNKNOWN in value or any(map(has_doubt, value.values()))
    return isinstance(value, list) and any(map(has_doubt, value))


def fields_of(schema: object, root: object) -> list[Parameter]:
    """The properties of an object schema, with references into `root` followed."""
    schema = dereferenced(schema, root)
    properties, required = schema.get("properties"), schema.get("required")
    if not isinstance(properties, Mapping):
        return []
    needed = {name for name in required if isinstance(name, str)} if type(required) is list else ()
    return [
        Parameter(name, dereferenced(field, root), name in needed)
        for name, field in properties.items()
    ]


def dereferenced(schema: object, root: object) -> Mapping[str, Any]:
    """`schema` with one local `$ref` filled in; empty for anything but a mapping."""
    if not isinstance(schema, Mapping):
        return {}
    pointer = schema.get("$ref")
    if not isinstance(pointer, str) or not pointer.startswith("#/"):
        return schema
    target = root
    for step in pointer[2:].split("/"):
        key = step.replace("~1", "/").replace("~0", "~")
        target = target.get(key) if isinstance(target, Mapping) else None
    return {**target, **schema} if isinstance(target, Mapping) else schema
