"""Tools in JSON or YAML: a `tools/list` result, or an OpenAI or Anthropic array."""

from collections.abc import Mapping
from typing import Any

from skillguard.core.document import Address, Document
from skillguard.core.problems import BadFile
from skillguard.files.documents import parse_document
from skillguard.subjects.tools.entry import fields_in, tool_from_entry
from skillguard.subjects.tools.model import ServerInstructions, Tool

_WRAPPERS = ("result", "tools", "functions")
# Requests, traces and scenarios carry copies or mock-ups of tools, which are not for scoring.
_OTHER_KINDS_OF_FILE = frozenset(
    {"messages", "scenarios", "cases", "turns", "steps", "tests", "expect", "evals", "query"}
)
# The providers' built-in tools, such as web search, have a type and no description.
_OWN_TYPES = (None, "function", "custom", "tool")


def tools_in_document(document: Document, named: bool) -> tuple[list[Tool], list[BadFile]]:
    """Unless the file was `named` by the user, only an unmistakable listing counts."""
    if not named and _is_another_kind(document.value):
        return [], []
    entries = [
        (address, entry)
        for address, entry in _entries(document.value)
        if not isinstance(entry, Mapping) or entry.get("type") in _OWN_TYPES or _has_schema(entry)
    ]
    recognised = sum(_has_schema(entry) or (named and _is_described(entry)) for _, entry in entries)
    if not recognised or (not named and 2 * recognised < len(entries)):
        return [], []
    tools, problems = [], []
    for address, entry in entries:
        try:
            line = document.line(*address) if address else 1
            tools.append(tool_from_entry(entry, document.path, line))
        except BadFile as problem:
            problems.append(problem)
    if isinstance(document.value, Mapping) and "skillguard_snapshot" in document.value:
        tools = [tool._replace(origin="snapshot") for tool in tools]
    if any(tool.parameters or tool.origin == "snapshot" for tool in tools):
        tools = [tool._replace(lists_parameters=True) for tool in tools]
    return tools, problems


def instructions_in_listing(text: str, path: str) -> list[ServerInstructions]:
    if "instructions" not in text:
        return []
    document = parse_document(text, path)
    said = document.value.get("instructions") if isinstance(document.value, Mapping) else None
    if not isinstance(said, str):
        return []
    return [ServerInstructions(path, document.line("instructions"), said)]


def _is_another_kind(value: object) -> bool:
    return isinstance(value, Mapping) and not _OTHER_KINDS_OF_FILE.isdisjoint(value)


def _entries(value: Any) -> list[tuple[Address, Any]]:
    address: Address = ()
    while isinstance(value, Mapping) and not _has_schema(value):
        key = next((key for key in value if str(key).strip().lower() in _WRAPPERS), None)
        if key is None:
            by_name = value.items() if address else ()
            return [((*address, n), {"name": n, **e}) for n, e in by_name if isinstance(e, Mapping)]
        address, value = (*address, key), value[key]
    if isinstance(value, list):
        return [((*address, index), item) for index, item in enumerate(value) if item]
    return [(address, value)] if isinstance(value, Mapping) else []


def _has_schema(entry: object) -> bool:
    if not isinstance(entry, Mapping) or "name" not in (fields := fields_in(entry)):
        return False
    if "inputSchema" in fields or "input_schema" in fields:
        return "description" in fields or _is_object(fields.get("inputSchema"))
    described = "description" in fields and _is_object(fields.get("parameters"))
    return described or (entry.get("type") == "function" and "function" in entry)


def _is_described(entry: object) -> bool:
    return isinstance(entry, Mapping) and {"name", "description"} <= fields_in(entry).keys()


def _is_object(schema: object) -> bool:
    return isinstance(schema, Mapping) and (
        schema.get("type") == "object" or "properties" in schema
    )
