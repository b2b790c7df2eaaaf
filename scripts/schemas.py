"""JSON Schemas of our own file formats, from the classes that files/decode.py reads them with."""

from collections.abc import Mapping
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from skillguard.clients.models.recording import ROWS
from skillguard.core.settings import Option
from skillguard.engine import settings_parser
from skillguard.engine.read_baseline import BaselineFile
from skillguard.features import features
from skillguard.files.decode import REQUIRED, Format, Via, keys_of, note
from skillguard.files.journal import VERSION, Rows

DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
Schema = dict[str, Any]
_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number"}


def all_schemas() -> dict[str, Schema]:
    shapes = {name: each.load(at) for each in features() for name, at in each.formats.items()}
    return {
        "settings": _settings(),
        "baseline": _Writer(is_exact=True).file(BaselineFile),
        **{
            name: _recording(shape) if isinstance(shape, Rows) else _Writer().file(shape)
            for name, shape in {"recording": ROWS, **shapes}.items()
        },
    }


class _Writer:
    def __init__(self, is_exact: bool = False, separator: str = "_") -> None:
        self.is_exact = is_exact
        self.separator = separator
        self.definitions: dict[str, Schema] = {}

    def file(self, kind: Any) -> Schema:
        top = self.record(kind) | {"additionalProperties": False}
        return DIALECT | {"title": kind.__doc__} | top | {"$defs": self.definitions}

    def record(self, kind: Any) -> Schema:
        keys = {name.replace("_", self.separator): key for name, key in keys_of(kind).items()}
        properties = {name: self.of(key.hint) for name, key in keys.items()}
        required = [name for name, key in keys.items() if key.default is REQUIRED]
        is_open = getattr(kind, "is_open", False)
        schema = {"type": "object", "properties": properties, "additionalProperties": is_open}
        schema |= {"required": required} if required else {}
        shorthand = getattr(kind, "shorthand", None)
        return {"anyOf": [properties[shorthand], schema]} if shorthand else schema

    def of(self, hint: Any) -> Schema:
        origin, arguments = get_origin(hint), get_args(hint)
        if origin is Annotated:
            return self.annotated(hint)
        if origin in (Union, UnionType):
            choices = [self.of(choice) for choice in arguments if choice is not NoneType]
            return {"anyOf": choices} if choices[1:] else choices[0]
        if origin is Literal:
            return {"enum": list(arguments)}
        if origin is tuple:
            item = self.of(arguments[0])
            listed = {"type": "array", "items": item}
            if self.is_exact:
                return listed
            return {"anyOf": [listed, item, {"type": "null"}]}
        if origin in (Mapping, dict):
            return {"type": "object", "additionalProperties": self.of(arguments[1])}
        if hint is Any:
            return {}
        if hint in _TYPES:
            is_loose = hint is str and not self.is_exact
            return {"type": ["string", "number"] if is_loose else _TYPES[hint]}
        self.definitions[hint.__name__] = self.record(hint)
        return {"$ref": f"#/$defs/{hint.__name__}"}

    def annotated(self, hint: Any) -> Schema:
        if version := note(hint, Format):
            return {"const": version.newest}
        via, option = note(hint, Via), note(hint, Option) or Option(note(hint, str) or "")
        notes = {"description": option.doc, "minimum": option.minimum, "maximum": option.maximum}
        schema = self.of(via.written if via else get_args(hint)[0])
        return {key: value for key, value in notes.items() if value not in (None, "")} | schema


def _settings() -> Schema:
    writer = _Writer(is_exact=True, separator="-")
    schema = writer.file(settings_parser.SettingsFile)
    names = settings_parser.table_names()
    tables = {name: writer.of(settings_parser.table_type(name)) for name in names}
    for layer in (schema, writer.definitions["Override"]):
        layer |= {"properties": layer["properties"] | tables, "additionalProperties": False}
    return schema


def _recording(rows: Rows) -> Schema:
    writer = _Writer(is_exact=True)
    marks = {"skillguard": {"const": rows.kind}, "version": {"const": VERSION}}
    header = {"title": "The first line", "type": "object", "properties": marks}
    header |= {"required": list(marks), "additionalProperties": False}
    lines = [header, *({"title": kind.__doc__} | writer.record(kind) for kind in rows.shapes)]
    return DIALECT | {
        "title": "One line of a recording",
        "oneOf": lines,
        "$defs": writer.definitions,
    }
