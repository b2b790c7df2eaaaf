"""JSON Schema from Python signatures, annotations and models, as pydantic would give it."""

import ast
from collections.abc import Container
from typing import Any

from skillguard.files.tree import Tree
from skillguard.subjects.source.python_values import PythonValues, docstring, last_name, signature
from skillguard.subjects.source.values import (
    NULLABLE,
    Definition,
    Generated,
    Scope,
    Unknown,
    member,
)
from skillguard.subjects.tools.model import UNKNOWN

Schema = dict[str, Any]
_TYPE_NAMES = {
    "string": "str bytes Path AnyUrl HttpUrl EmailStr UUID datetime date time StrictStr",
    "integer": "int PositiveInt NonNegativeInt StrictInt",
    "number": "float Decimal PositiveFloat",
    "boolean": "bool StrictBool",
    "array": "list List Sequence set Set frozenset tuple Tuple Iterable",
    "object": "dict Dict Mapping",
    "null": "None",
}
_TYPES = {name: kind for kind, names in _TYPE_NAMES.items() for name in names.split()}
_FIELD_KEYS = {
    **{key: key for key in ("description", "default", "pattern", "examples")},
    "ge": "minimum",
    "le": "maximum",
    "gt": "exclusiveMinimum",
    "lt": "exclusiveMaximum",
}
_PLAIN_BASES = frozenset({"BaseModel", "TypedDict", "NamedTuple", "object"})
_INJECTED = ("Depends", "CurrentContext", "CurrentFastMCP", "CurrentAccessToken", "Progress")
_CONTENT_TYPES = ("Content", "ContentBlock", "Image", "Audio", "ToolResult", "EmbeddedResource")


class PythonSchemas:
    def __init__(self, tree: Tree) -> None:
        self.values = PythonValues(tree, lambda model: Generated(self.of_class(model)))
        self._classes: dict[ast.AST, Schema] = {}

    def of_arguments(self, function: Definition, left_out: Container[str] = ()) -> Schema:
        schema: Schema = {"type": "object", "properties": {}, "required": []}
        for argument, default in signature(function.node):
            if argument.arg not in left_out and not _is_injected(argument, default):
                self._add(schema, argument.arg, argument.annotation, default, function.scope)
        if function.node.args.kwarg:
            schema[UNKNOWN] = True
        return schema

    def of_result(self, function: Definition) -> Schema | None:
        """The SDK derives one from the return annotation, wrapping what is not an object."""
        annotation = function.node.returns
        if annotation is None or last_name(annotation) == "Any":
            return None
        if any(last_name(node).endswith(_CONTENT_TYPES) for node in ast.walk(annotation)):
            return None
        schema = self.of_type(annotation, function.scope)
        if schema.get("type") == "object" or schema.get(UNKNOWN):
            return schema
        return {"type": "object", "properties": {"result": schema}, "required": ["result"]}

    def of_type(self, node: ast.expr | None, scope: Scope) -> Schema:
        schema = self.values.budget.spend(self._of_type, node, scope)
        return schema if isinstance(schema, dict) else {UNKNOWN: True}

    def of_class(self, model: Definition) -> Schema:
        node = model.node
        if not isinstance(node, ast.ClassDef):
            return {UNKNOWN: True}
        if any(getattr(each, "name", "").startswith("__get_pydantic_") for each in node.body):
            return {UNKNOWN: True}  # It writes its own schema.
        if node not in self._classes:
            self._classes[node] = {"type": "object", UNKNOWN: True}  # What a recursive one sees.
            is_enum = any(last_name(base).endswith("Enum") for base in node.bases)
            schema = self._enum(model) if is_enum else self._model(model)
            if text := docstring(node):
                schema["description"] = text
            self._classes[node] = schema
        return self._classes[node]

    def _of_type(self, node: ast.expr | None, scope: Scope) -> Schema | None:
        match node:
            case None:
                return {}
            case ast.Constant(None):
                return {"type": "null"}
            case ast.Constant(str() as text):
                return self.of_type(_parse_annotation(text), scope)
            case ast.BinOp(left, ast.BitOr(), right):
                return self._union([left, right], scope)
            case ast.Subscript(generic, index):
                items = index.elts if isinstance(index, ast.Tuple) else [index]
                return self._generic(last_name(generic), items, scope) if items else None
        if last_name(node) == "Any":
            return {}
        if last_name(node) in _TYPES:
            return {"type": _TYPES[last_name(node)]}
        value = self.values.evaluate(node, scope)
        if isinstance(value, Definition):
            return self.of_class(value)
        is_alias = isinstance(value, Unknown) and isinstance(value.node, ast.Subscript | ast.BinOp)
        return self.of_type(value.node, value.scope) if is_alias else None

    def _generic(self, name: str, items: list[ast.expr], scope: Scope) -> Schema | None:
        if name == "Annotated":
            schema = self.of_type(items[0], scope)
            for extra in (self.values.evaluate(item, scope) for item in items[1:]):
                schema = schema | self._metadata(extra)
            return schema
        if name in ("Union", "Optional"):
            return self._union(items + [ast.Constant(None)] * (name == "Optional"), scope)
        if name in ("Required", "NotRequired", "ReadOnly"):
            return self.of_type(items[0], scope)
        if name == "Literal":
            return {"enum": [self.values.evaluate(item, scope) for item in items]}
        if _TYPES.get(name) == "array":
            return {"type": "array", "items": self.of_type(items[0], scope)}
        return {"type": _TYPES[name]} if name in _TYPES else None

    def _union(self, nodes: list[ast.expr], scope: Scope) -> Schema:
        options = [self.of_type(node, scope) for node in nodes]
        others = [option for option in options if option != {"type": "null"}]
        if len(others) != 1:
            return {"anyOf": options}
        return others[0] | ({NULLABLE: True} if options[1:] else {})

    def _metadata(self, value: Any) -> Schema:
        """What a `Field(...)` call, or a bare string in `Annotated`, adds."""
        if isinstance(value, str):
            return {"description": value}
        if not _is_field(value):
            harmless = last_name(getattr(value, "node", None)).endswith("Validator")
            return {} if harmless else {UNKNOWN: True}
        given = self.values.keywords(value.node, value.scope)
        schema = {_FIELD_KEYS[key]: item for key, item in given.items() if key in _FIELD_KEYS}
        for default in value.node.args[:1]:
            if getattr(default, "value", None) is not ...:
                schema["default"] = self.values.evaluate(default, value.scope)
        if "default_factory" in given:
            schema["default"] = None
        if isinstance(alias := member(given, "alias"), str):
            schema["alias"] = alias
        return schema | ({UNKNOWN: True} if UNKNOWN in given else {})

    def _add(
        self,
        parent: Schema,
        name: str,
        annotation: ast.expr | None,
        default: ast.expr | None,
        scope: Scope,
    ) -> None:
        schema = dict(self.of_type(annotation, scope))
        if default is not None:
            value = self.values.evaluate(default, scope)
            schema |= self._metadata(value) if _is_field(value) else {"default": value}
        if isinstance(schema.get("default"), Unknown):
            schema["default"] = None  # That there is one is what matters.
        name = schema.pop("alias", name)
        parent["properties"][name] = schema
        optional = (
            "default" in schema or last_name(getattr(annotation, "value", None)) == "NotRequired"
        )
        parent["required"] = [each for each in parent["required"] if each != name]
        parent["required"] += [] if optional else [name]

    def _enum(self, model: Definition) -> Schema:
        members = [node.value for node in model.node.body if isinstance(node, ast.Assign)]
        return {"enum": [self.values.evaluate(node, model.scope) for node in members]}

    def _model(self, model: Definition) -> Schema:
        schema: Schema = {"type": "object", "properties": {}, "required": []}
        for base in model.node.bases:
            if last_name(base) not in _PLAIN_BASES:
                inherited = self.of_type(base, model.scope)
                schema["properties"] |= inherited.get("properties", {})
                schema["required"] += inherited.get("required", [])
                if inherited.get(UNKNOWN):
                    schema[UNKNOWN] = True
        for node in model.node.body:
            match node:
                case ast.AnnAssign(ast.Name(name), annotation, default) if name[0] != "_":
                    if last_name(getattr(annotation, "value", None)) != "ClassVar":
                        self._add(schema, name, annotation, default, model.scope)
                case ast.Assign([ast.Name("model_config")]) if "alias_gen" in ast.dump(node):
                    schema[UNKNOWN] = True
        if any(keyword.arg == "total" for keyword in model.node.keywords):
            schema |= {"required": [], UNKNOWN: True}
        return schema


def _is_field(value: object) -> bool:
    return isinstance(value, Unknown) and last_name(value.node).lower() == "field"


def _is_injected(argument: ast.arg, default: ast.expr | None) -> bool:
    """The framework fills these in, so the model never sees them."""
    if argument.arg in ("self", "cls", "ctx") or last_name(default) in _INJECTED:
        return True
    annotation = argument.annotation
    if isinstance(annotation, ast.Constant) and isinstance(annotation.value, str):
        annotation = _parse_annotation(annotation.value)
    names = [last_name(node) for node in ast.walk(annotation)] if annotation else []
    is_named_so = argument.arg.strip("_") in ("context", "ctx")
    return any(name == "Context" or (is_named_so and name.endswith("Context")) for name in names)


def _parse_annotation(text: str) -> ast.expr:
    try:
        return ast.parse(text.strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Constant(...)
