"""JSON Schema from a type, as each language's usual generator would give it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from skillguard.subjects.source.compiled import syntax
from skillguard.subjects.source.compiled.evaluator import Evaluator
from skillguard.subjects.source.compiled.objects import Foreign, Frame, Typed
from skillguard.subjects.source.compiled.syntax import Declared, Slot
from skillguard.subjects.source.files import children, field, text_of
from skillguard.subjects.source.values import NULLABLE, UNKNOWN, Unknown

if TYPE_CHECKING:
    from tree_sitter import Node

Schema = dict[str, Any]
_TYPE_NAMES = {
    "string": "string String str char Character PathBuf Path Url Uri URI URL Uuid UUID Guid Time "
    "DateTime DateTimeOffset DateOnly TimeSpan NaiveDate Instant LocalDate LocalDateTime",
    "integer": "int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 i8 i16 i32 i64 isize "
    "u8 u16 u32 u64 usize long short byte ulong ushort Integer Long Short Int32 Int64",
    "number": "float float32 float64 f32 f64 double decimal Double Float BigDecimal",
    "boolean": "bool boolean Boolean",
    "array": "Vec VecDeque HashSet BTreeSet List IList IEnumerable IReadOnlyList ICollection "
    "IReadOnlyCollection Set Collection ArrayList",
    "object": "HashMap BTreeMap IndexMap Map Dictionary IDictionary IReadOnlyDictionary JsonObject",
    "any": "any interface Value RawMessage object Object JsonElement JsonNode",
    "inner": "Option Optional Nullable Box Arc Rc Cow Task ValueTask Uni Mono",
}
_TYPES = {name: kind for kind, names in _TYPE_NAMES.items() for name in names.split()}
_GO_LIMITS = ("minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems")


class Property(NamedTuple):
    name: Any
    schema: Schema
    required: bool


class Marks:
    """The attributes of a declaration, evaluated when they are asked for."""

    def __init__(self, node: Node, frame: Frame, evaluator: Evaluator) -> None:
        self._nodes = syntax.attributes(node)
        self._frame = frame
        self._evaluator = evaluator

    def __contains__(self, name: str) -> bool:
        return name in self._nodes

    def options(self, *names: str) -> dict[Any, Any]:
        """The first argument is under 0, a bare word is True, and `key(a = b)` is a mapping."""
        found: dict[Any, Any] = {}
        for key, node in (each for name in names for each in self._nodes.get(name, ())):
            value = self._evaluator.safely(self._evaluator.evaluate, node, self._frame)
            if key or not isinstance(value, Unknown):
                found.setdefault(key or 0, value)
            elif isinstance(value, Foreign):
                found[value.name] = dict(value.keywords)
            else:
                found |= {text_of(node): True, 0: found.get(0, value)}
        return found


class TypeSchemas:
    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self._project = evaluator.project
        self._known: dict[tuple[str, str], Schema] = {}

    def marks(self, node: Node, frame: Frame) -> Marks:
        return Marks(node, frame, self.evaluator)

    def of(self, typed: Typed) -> Schema:
        assert isinstance(typed.scope, Frame)
        if typed.declared:
            return self.of_declared(typed.declared)
        return self.of_node(typed.node, typed.scope)

    def of_node(self, node: Node | None, frame: Frame) -> Schema:
        if node is None:
            return {UNKNOWN: True}
        if "struct" in text_of(node)[:10] and node.type in ("pointer_type", "slice_type"):
            inner = self.of_node(children(node)[0], frame)
            return inner if node.type == "pointer_type" else {"type": "array", "items": inner}
        if node.type == "struct_type":
            return self._object(syntax.fields(node), frame, {})
        return self.of_text(text_of(node), frame)

    def of_text(self, text: str, frame: Frame) -> Schema:
        text = re.sub(r"^(?:[&*\s]|'\w+,?|mut |@\w+ )+", "", text).rstrip("? ")
        if text.startswith("map["):
            return {"type": "object"}
        if match := re.fullmatch(r"(?s)\[\w*\](.+)|(.+)\[\]|\[([^;]+).*\]", text):
            return {"type": "array", "items": self.of_text(match[match.lastindex or 0], frame)}
        head, _, inner = text.removesuffix(">").partition("<")
        name = re.split(r"\W+", head.rstrip("{}: "))[-1]
        declared = self._project.find(name, frame.path, head[: head.rfind(name)].rstrip(".:"))
        if declared and declared.kind == "type" and not inner:
            return self.of_declared(declared)
        match _TYPES.get(name):
            case None:
                return {UNKNOWN: True}
            case "any":
                return {}
            case "inner":
                return self.of_text(inner, frame) if inner else {UNKNOWN: True}
            case "array" if inner:
                return {"type": "array", "items": self.of_text(inner, frame)}
        return {"type": _TYPES[name]}

    def of_declared(self, declared: Declared) -> Schema:
        key = declared.path, declared.name
        if key not in self._known:
            self._known[key] = {"type": "object", UNKNOWN: True}  # What a recursive one sees.
            self._known[key] = self._of_declared(declared)
        return self._known[key]

    def _of_declared(self, declared: Declared) -> Schema:
        node, frame = declared.node, self.evaluator.frame_of(declared)
        marks, members = self.marks(node, frame), self._project.members(declared)
        if any(each.name in ("json_schema", "JSONSchema", "UnmarshalJSON") for each in members):
            return {UNKNOWN: True}  # It describes or reads itself in a way of its own.
        if node.type in ("type_spec", "type_alias", "type_item"):
            return self.of_node(field(node, "type"), frame)
        options = marks.options("serde")
        if node.type.startswith("enum"):
            return self._enum([each for each in members if each.kind == "variant"], frame, options)
        if (body := field(node, "body")) and body.type == "ordered_field_declaration_list":
            return self.of_node(field(body, "type"), frame)
        slots = [
            s
            for kind in (*self._project.bases(declared), declared)
            for s in syntax.fields(kind.node)
        ]
        return self._object(slots, frame, options) | ({UNKNOWN: True} if node.has_error else {})

    def _enum(self, variants: list[Declared], frame: Frame, options: dict[Any, Any]) -> Schema:
        has_data = any(field(v.node, "body") and v.node.type == "enum_variant" for v in variants)
        if has_data or "tag" in options:
            return {UNKNOWN: True}
        names = []
        for variant in variants:
            marks = self.marks(variant.node, frame)
            given = marks.options("serde", "JsonStringEnumMemberName", "JsonProperty")
            renamed = given.get("rename") or (given.get(0) if "serde" not in marks else None)
            names.append(renamed or recased(variant.name, options.get("rename_all")))
        return {"type": "string", "enum": names}

    def _object(self, slots: list[Slot], frame: Frame, options: dict[Any, Any]) -> Schema:
        read = {"go": self._go_field, "rust": self._rust_field}.get(
            self._project.language, self._class_field
        )
        return object_of(filter(None, (read(slot, frame, options) for slot in slots)))

    def _go_field(self, slot: Slot, frame: Frame, _: object) -> Property | None:
        tag = self.evaluator.safely(self.evaluator.evaluate, field(slot.node, "tag"), frame) or ""
        tags = {
            k: re.sub(r"\\(.)", r"\1", v) for k, v in re.findall(r'(\w+):"((?:[^"\\]|\\.)*)"', tag)
        }
        name, *flags = tags.get("json", "").split(",")
        if name == "-" or slot.name[:1].islower():
            return None
        schema, said = dict(self.of_node(slot.type, frame)), tags.get("jsonschema", "")
        required = {"omitempty", "omitzero"}.isdisjoint(flags)
        if re.match(r"required(?:,|$)|\w+=", said):  # The official SDK's tag is only a description.
            _add_go_keywords(schema, said)
            required = "required" in said.split(",") or (required and not self._requires_by_tag)
        elif said:
            schema["description"] = said
        else:
            required = required and not self._requires_by_tag
        if text := tags.get("jsonschema_description") or tags.get("description"):
            schema["description"] = text
        return Property(name or slot.name, schema, required)

    @cached_property
    def _requires_by_tag(self) -> bool:
        sign = re.compile("RequiredFromJSONSchemaTags: +true|metoro-io/mcp-golang")
        return any(sign.search(source.text) for source in self._project.sources.values())

    def _rust_field(self, slot: Slot, frame: Frame, outer: dict[Any, Any]) -> Property | None:
        options = self.marks(slot.node, frame).options("serde", "schemars", "json_schema")
        if "skip" in options or "skip_deserializing" in options:
            return None
        opaque = "with" in options or "schema_with" in options
        schema: Schema = {UNKNOWN: True} if opaque else dict(self.of_node(slot.type, frame))
        if text := options.get("description") or syntax.documentation(slot.node):
            schema["description"] = text
        if isinstance(limits := options.get("range"), dict):
            schema |= {f"{end}imum": limits[end] for end in ("min", "max") if end in limits}
        if isinstance(options.get("default"), str):
            schema["default"] = None  # That there is one is what matters.
        name = options.get("rename") or recased(
            slot.name.removeprefix("r#"), outer.get("rename_all")
        )
        optional = "default" in options or "default" in outer or is_optional(slot)
        return Property("" if "flatten" in options else name, schema, not optional)

    def _class_field(self, slot: Slot, frame: Frame, _: object) -> Property | None:
        marks, is_java = self.marks(slot.node, frame), self._project.language == "java"
        words, is_component = syntax.modifiers(slot.node), slot.node.type.endswith("parameter")
        is_public = slot.node.type == "property_declaration" and "public" in words
        if "JsonIgnore" in marks or not (is_java or is_public or is_component):
            return None
        naming = marks.options("JsonPropertyName", "JsonProperty")
        told = marks.options("Description", "JsonPropertyDescription", "ToolParam", "McpToolParam")
        schema = dict(self.of_node(slot.type, frame))
        if text := told.get("description") or told.get(0):
            schema["description"] = text
        if is_java:
            required = (naming | told).get("required") is True
            schema |= {NULLABLE: True} if "Nullable" in marks else {}
        else:
            required = "required" in words or (is_component and not slot.default)
        usual = slot.name if is_java else slot.name[0].lower() + slot.name[1:]
        return Property(naming.get(0) or naming.get("value") or usual, schema, required)


def object_of(properties: Iterable[Property]) -> Schema:
    """A property with no name is an object whose own properties are taken in."""
    schema: Schema = {"type": "object", "properties": {}, "required": []}
    for name, inner, required in properties:
        if name and type(name) is str:
            schema["properties"][name] = inner
            schema["required"] += [name] if required and name not in schema["required"] else []
        elif name == "" and "properties" in inner:
            schema["properties"] |= inner["properties"]
            schema["required"] += inner["required"] if required else []
            schema |= {UNKNOWN: True} if UNKNOWN in inner else {}
        else:
            schema[UNKNOWN] = True
    return schema


def is_optional(slot: Slot) -> bool:
    return syntax.type_name(slot.type).startswith("Option")


def recased(name: str, style: object) -> Any:
    """In one of serde's styles, such as "snake_case"."""
    if not isinstance(style, str):
        return name if style is None else Unknown()
    if style in ("lowercase", "UPPERCASE"):
        return name.lower() if style.islower() else name.upper()
    words = re.findall(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z\d]+", name)
    if style in ("camelCase", "PascalCase"):
        text = "".join(word.capitalize() for word in words)
        return text if style[0] == "P" else text[:1].lower() + text[1:]
    text = ("-" if "-" in style else "_").join(words)
    return text.upper() if style.isupper() else text.lower()


def _add_go_keywords(schema: Schema, tag: str) -> None:
    for entry in re.split(r"(?<!\\),", tag):
        key, _, value = entry.replace("\\,", ",").partition("=")
        is_number = re.fullmatch(r"-?\d{1,18}", value) and schema.get("type") != "string"
        typed = int(value) if is_number else {"true": True, "false": False}.get(value, value)
        if key == "enum":
            schema["enum"] = [*schema.get("enum", ()), typed]
        elif key in ("description", "pattern", "format", "default"):
            schema[key] = typed if key == "default" else value
        elif key in _GO_LIMITS and re.fullmatch(r"-?\d{1,18}", value):
            schema[key] = int(value)
