"""The operations of an OpenAPI 3 or Swagger 2 document, each as a requirement."""

import json
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import unquote

from skillguard.core.document import Document
from skillguard.features.criteria.read.identity import hash_of, with_unique_ids
from skillguard.features.criteria.requirement import Operation, Requirement
from skillguard.text.words import words

Object = Mapping[str, Any]
_METHODS = ("get", "put", "post", "delete", "patch", "head", "options", "trace")
_BY_FORMAT = {
    "date": "2030-01-15",
    "date-time": "2030-01-15T09:30:00Z",
    "email": "user@example.com",
    "uri": "https://example.com/a",
    "uuid": "00000000-0000-4000-8000-000000000001",
}
_MOST_HOPS = 8
_MOST_FIELDS = 12
_DEEPEST_EXAMPLE = 2


def is_openapi(document: Document) -> bool:
    return not {"openapi", "swagger"}.isdisjoint(_mapping(document.value))


def read_openapi(document: Document) -> list[Requirement]:
    if not is_openapi(document):
        raise document.problem(
            (),
            "the file has no `openapi` or `swagger` key, so it is not an OpenAPI document",
            "Give Markdown, plain text, OpenAPI, a tool list or a SKILL.md.",
        )
    return with_unique_ids(_Reader(document, _mapping(document.value)).requirements())


class _Reader:
    def __init__(self, document: Document, root: Object) -> None:
        self._document = document
        self._root = root

    def requirements(self) -> Iterator[Requirement]:
        version = _text(_mapping(self._root.get("info")).get("version"))
        for route, written in _mapping(self._root.get("paths")).items():
            if str(_mapping(written).get("$ref", "#"))[:1] != "#":
                raise self._document.problem(
                    ("paths", route),
                    "this path is described in another file, which is not followed",
                    "Bundle the document into one file first.",
                )
            item = self._resolved(written) if route.startswith("/") else {}
            for method in (key for key in item if key.lower() in _METHODS):
                details = _mapping(item[method])
                operation, text = self._operation(method.upper(), route, item, details)
                tags = tuple(map(_text, _items(details.get("tags"))))
                yield Requirement(
                    id="-".join([operation.method, *(words(route) or ["root"])]),
                    document=self._document.path,
                    path=self._document.path,
                    line=self._document.line("paths", route, method),
                    text=text,
                    hash=hash_of(text),
                    type="api_spec",
                    confidence=1.0 if operation.summary and operation.responses else 0.7,
                    version=version,
                    heading=next(iter((*tags, *words(route))), ""),
                    context=_text(details.get("description"))[:1200],
                    labels=tags,
                    operation=operation,
                )

    def _operation(
        self, method: str, route: str, item: Object, details: Object
    ) -> tuple[Operation, str]:
        security = _items(details.get("security", self._root.get("security")))
        responses = {
            status: _text(self._resolved(response).get("description"))
            for status, response in _mapping(details.get("responses")).items()
            if not status.startswith("x-")
        }
        fields = list(self._fields(item, details))
        required = [(name, schema) for name, schema, is_required in fields if is_required]
        operation = Operation(
            method,
            route,
            _text(details.get("summary") or details.get("description"))[:200],
            {name: self._example_text(schema, name) for name, schema in required[:_MOST_FIELDS]},
            {
                name: self._example_text(schema, name)
                for name, schema, _ in ([] if required else fields[:2])
            },
            secured=bool(security) and all(security),
            responses=responses,
        )
        inputs = (self._describe(*field) for field in fields)
        outcomes = (f"{status} {meaning}".rstrip(". ") for status, meaning in responses.items())
        parts = (
            f"{method} {route}: {operation.summary}".rstrip(".: "),
            "Needs authentication" if operation.secured else "",
            f"Inputs: {', '.join(inputs)}" if fields else "",
            f"Responses: {'; '.join(outcomes)}" if responses else "",
        )
        return operation, ". ".join(filter(None, parts)) + "."

    def _fields(self, item: Object, details: Object) -> Iterator[tuple[str, Object, bool]]:
        """Each parameter and body field: its name, its schema, and whether it is required."""
        listed = map(
            self._resolved, _items(item.get("parameters")) + _items(details.get("parameters"))
        )
        parameters = {(_text(one.get("name")), _text(one.get("in"))): one for one in listed}
        for (name, place), parameter in parameters.items():
            if place == "body":
                yield from self._body_fields(parameter)
            elif name:
                schema = {**parameter, **self._schema(parameter.get("schema"))}
                yield name, schema, parameter.get("required") is True or place == "path"
        content = _mapping(self._resolved(details.get("requestBody")).get("content"))
        if content:
            media = content.get("application/json") or next(iter(content.values()))
            yield from self._body_fields(_mapping(media))

    def _body_fields(self, holder: Object) -> Iterator[tuple[str, Object, bool]]:
        schema = self._schema(holder.get("schema"))
        properties, required = _mapping(schema.get("properties")), _items(schema.get("required"))
        if not (properties and required):
            yield "body", schema, True
        for name, written in properties.items():
            field = self._schema(written)
            if not field.get("readOnly"):
                yield name, field, name in required

    def _describe(self, name: str, schema: Object, is_required: bool) -> str:
        limits = ("minimum", "maximum", "minLength", "maxLength", "pattern", "enum")
        facts = [_text(schema.get("type")), "required" if is_required else ""]
        facts += [f"{key} {json.dumps(schema[key])[:120]}" for key in limits if key in schema]
        return f"{name} ({', '.join(filter(None, facts))})" if any(facts) else name

    def _example_text(self, schema: Object, name: str) -> str:
        return json.dumps(self._example(schema, name, 0), ensure_ascii=False)

    def _example(self, schema: Object, name: str, depth: int) -> Any:
        given = [schema.get("example"), schema.get("default"), schema.get("const")]
        given += _items(schema.get("examples"))[:1] + _items(schema.get("enum"))[:1]
        if known := [value for value in given if value is not None]:
            return known[0]
        kind, deeper = _text(schema.get("type")), depth < _DEEPEST_EXAMPLE
        if "array" in kind:
            return (
                [self._example(self._schema(schema.get("items")), name, depth + 1)]
                if deeper
                else []
            )
        if "object" in kind or "properties" in schema:
            fields = list(_mapping(schema.get("properties")).items())[:4] if deeper else []
            return {key: self._example(self._schema(one), key, depth + 1) for key, one in fields}
        if "integer" in kind or "number" in kind:
            return schema.get("minimum", 1)
        return "boolean" in kind or _BY_FORMAT.get(_text(schema.get("format")), f"{name}-1")

    def _schema(self, node: Any) -> Object:
        """With `allOf` merged one level down, and the first of any alternatives."""
        schema = self._resolved(node)
        choice = (_items(schema.get("oneOf")) + _items(schema.get("anyOf")))[:1]
        merged: dict[str, Any] = {}
        properties: dict[str, Any] = {}
        required: list[Any] = []
        for part in (*map(self._resolved, _items(schema.get("allOf")) + choice), schema):
            merged |= part
            properties |= _mapping(part.get("properties"))
            required += _items(part.get("required"))
        return merged | ({"properties": properties, "required": required} if properties else {})

    def _resolved(self, node: Any) -> Object:
        """Follows references within the document; any other is an empty object."""
        for _ in range(_MOST_HOPS):
            reference = _mapping(node).get("$ref")
            if not isinstance(reference, str):
                return _mapping(node)
            node = self._root if reference.startswith("#/") else None
            for part in unquote(reference).split("/")[1:]:
                node = _mapping(node).get(part.replace("~1", "/").replace("~0", "~"))
        return {}


def _mapping(value: Any) -> Object:
    return value if isinstance(value, dict) else {}


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _text(value: Any) -> str:
    return "" if value is None else " ".join(str(value).split())
