"""Definitions that tell a model or a client something other than what a reviewer sees."""

import re
from collections.abc import Iterator, Mapping

from skillguard.core.finding import Finding, Rule, Severity, quoted
from skillguard.subjects.tools.model import Tool
from skillguard.text.hidden import ORDER, invisible_characters

HIDDEN_TEXT = Rule(
    "tool-hidden-text",
    "error",
    "tools",
    "A tool's definition holds text that a reviewer cannot see",
    "A model reads all of it as instructions. Tag characters, direction overrides and terminal "
    "codes that conceal are errors. A zero-width space warns, as does an order in a comment or "
    "after a long run of blanks.",
    "Delete it, and find out who put it there.",
    bad="Looks up one order.<U+E0053><U+E0065><U+E006E><U+E0064>",
    good="Looks up one order.",
)
ANNOTATIONS = Rule(
    "tool-annotations-contradict",
    "warning",
    "tools",
    "A tool's annotations say that it is safer than its name and description do",
    "Clients skip the confirmation for a tool that is marked read-only or not destructive.",
    "Correct `readOnlyHint` and `destructiveHint`, or the description.",
    bad='{"name": "delete_order", "description": "Deletes an order.", '
    '"annotations": {"readOnlyHint": true}}',
    good='{"name": "delete_order", "description": "Deletes an order.", '
    '"annotations": {"destructiveHint": true}}',
    minutes=2,
    blocks_when_strict=True,
)
_DESTROYS = "delete|destroy|drop|erase|overwrite|purge|remove|truncate|uninstall|wipe"
_WRITES = (
    f"{_DESTROYS}|cancel|create|deploy|edit|insert|kill|modify|move|publish|rename|restart|revoke"
    "|send|terminate|update|upload|upsert|write"
)
_READS = frozenset({"get", "list", "read", "search", "find", "check", "preview", "plan", "show"})
# These tools make a text or a picture for the caller, and store nothing.
_PURE = re.compile(
    r"(?i)\b(?:dry.run|preview|chart|diagram|url|link|query|request|plan|template|offline|string"
    r"|text|without|does not|doesn't|never)\b"
)
_TUCKED_AWAY = r"(?s)<!--(.{0,2000}?)(?:-->|$)|(?:(?:\n[ \t]{0,200}+){12}| {200})(\S.{0,2000})"


def check_honesty(tool: Tool) -> Iterator[Finding]:
    parts = {
        "description": tool.description,
        "name": tool.name,
        "input schema": tool.input_schema,
        "output schema": tool.output_schema,
        "annotations": tool.annotations,
    }
    for part, value in parts.items():
        subject, key = f"the {part} of {quoted(tool.name)}", f"{tool.name} {part}"
        yield from check_hidden(tool.path, tool.line, subject, "\n".join(_texts(value)), key)
    if claim := _contradiction(tool):
        message = f"{quoted(tool.name)} has {claim}, but says {quoted(tool.description, 60)}"
        yield ANNOTATIONS.at(tool.path, tool.line, message, key=tool.name)


def check_hidden(path: str, line: int, subject: str, text: str, key: str) -> Iterator[Finding]:
    """One finding, for the gravest."""
    found = [] if text.isascii() else [(e.is_grave, e.what) for e in invisible_characters(text)]
    if re.search(r"\x1b\[(?:\d{1,3};){0,9}8m", text):
        found.append((True, "a terminal code makes the text after it invisible"))
    for match in re.finditer(_TUCKED_AWAY, text):
        if order := re.search(ORDER, match[match.lastindex or 0]):
            found.append((False, f"hidden text says {quoted(order[0])}"))
    if found:
        is_grave, what = max(found, key=lambda each: each[0])
        level: Severity = "error" if is_grave else "warning"
        yield HIDDEN_TEXT.at(
            path, line, f"in {subject}, {what}", severity=level, key=key, magnitude=is_grave
        )


def _texts(value: object) -> Iterator[str]:
    pending = [value]
    for each in pending:
        if isinstance(each, str):
            yield each
        elif isinstance(each, Mapping):
            pending += [*each, *each.values()]
        elif isinstance(each, list):
            pending += each


def _contradiction(tool: Tool) -> str | None:
    """It takes two signs, since a verb alone may be meant in another sense."""
    hints = tool.annotations
    is_read_only = hints.get("readOnlyHint") is True
    if not is_read_only and hints.get("destructiveHint") is not False:
        return None
    verbs = _WRITES if is_read_only else _DESTROYS
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+", tool.name)]
    summary = re.split(r"\.\s|\n", tool.description)[0]
    by_name = _READS.isdisjoint(words) and not set(verbs.split("|")).isdisjoint(words)
    by_summary = re.match(rf"(?i)(?:this tool )?(?:\w+ly )?(?:{verbs})s?\b", summary)
    by_degree = by_summary and re.search(r"(?i)\b(?:permanently|irreversibly)\b", summary)
    signs = (by_name, by_summary, by_degree, hints.get("destructiveHint") is True)
    is_mild = not re.search(f"(?i){_DESTROYS}", tool.name) and _PURE.search(summary)
    if sum(map(bool, signs)) < 2 or is_mild:
        return None
    return "`readOnlyHint` true" if is_read_only else "`destructiveHint` false"
