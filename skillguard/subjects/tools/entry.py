"""One entry of a tool listing, in the MCP, OpenAI or Anthropic spelling."""

from collections.abc import Mapping
from typing import Any

from skillguard.core.finding import quoted
from skillguard.core.problems import BadFile
from skillguard.subjects.tools.model import Origin, Tool

_SCHEMA_KEYS: Mapping[str, Origin] = {
    "inputSchema": "mcp",
    "input_schema": "anthropic",
    "parameters": "openai",
}
_SPELLINGS = {
    key.lower().replace("_", ""): key
    for key in ("name", "description", "function", "parameters", "annotations", "outputSchema")
} | {"inputschema": "inputSchema"}


def tool_from_entry(entry: object, path: str, line: int = 1) -> Tool:
    """Raises BadFile for an entry with no name. Schemas are kept as given, valid or not."""
    if not isinstance(entry, Mapping):
        cause = "an entry in the list of tools is not an object"
        raise BadFile(path, cause, "Give each tool a name, a description and a schema.", line)
    fields = fields_in(entry)
    name, description = fields.get("name"), fields.get("description")
    if not isinstance(name, str) or not name.strip():
        raise BadFile(path, "a tool has no name", "Give it a `name`, as text.", line)
    if not isinstance(description, str | None):
        cause = f"the description of {quoted(name)} is not text"
        raise BadFile(path, cause, "Write the `description` as one string.", line)
    key = next((key for key in _SCHEMA_KEYS if key in fields), None)
    annotations = fields.get("annotations")
    return Tool(
        name,
        (description or "").strip(),
        path,
        line,
        fields.get(key or ""),
        fields.get("outputSchema"),
        annotations if isinstance(annotations, Mapping) else {},
        _SCHEMA_KEYS[key] if key else "openai" if entry.get("type") == "function" else "mcp",
    )


def fields_in(entry: Mapping[Any, Any]) -> dict[str, Any]:
    """The entry's fields under their usual spelling, out of OpenAI's `function` wrapper."""
    fields = {_usual(str(key)): value for key, value in entry.items()}
    inner = fields.get("function")
    if isinstance(inner, Mapping):
        fields.update((_usual(str(key)), value) for key, value in inner.items())
    return fields


def _usual(key: str) -> str:
    folded = key.strip().lower().replace("_", "").replace("-", "")
    return key if key in _SCHEMA_KEYS else _SPELLINGS.get(folded, key)
