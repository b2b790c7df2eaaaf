"""Criteria about a call to an MCP tool: drafted from its schema, and read back for export."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from skillguard.features.criteria.criterion import Criterion
from skillguard.features.criteria.proposal import steps
from skillguard.features.servers.probes import (
    ABSENT,
    derive_probes,
    identifier_of,
    sample_arguments,
)
from skillguard.subjects.tools.model import Tool

_CLIENT = "an API client that is connected to the server"
_CALL = re.compile(
    r"\bcalls (?:the tool )?`?([\w./-]+?)`?(?: with (?:no arguments|`?(\{.*\})`?))?\.?$"
)
_VERDICT = re.compile(
    r"the (?:result (?:has )?`?isError`?:? (?:is )?`?(?P<flag>true|false)`?"
    r"|call (?:succeeds|(?P<refused>fails|is refused)))"
    r"(?: \((?P<kind>invalid|not-found)\))?\.?",
    re.IGNORECASE,
)
_WORDS = re.compile(
    r'the (?:result|text|error|message) (contains|does not contain) ["“]([^"”]+)["”]\.?', re.I
)


class ToolCall(NamedTuple):
    tool: str
    arguments: Mapping[str, Any]
    error: bool | str
    """Whether it must be refused, or how: "invalid" or "not-found"."""
    checks: Mapping[str, list[str]]
    """`contains` and `excludes`, for the text of the result."""
    unread: tuple[str, ...]
    """The `then` steps that code cannot check."""


def draft_tool(tool: Tool) -> Iterator[Criterion]:
    key = identifier_of(tool)
    good = {
        name: f"{name}-1" if value == ABSENT else value
        for name, value in sample_arguments(tool).items()
    }
    exists = [f"the {key.name} {json.dumps(good.get(key.name))} exists"] if key else []
    draft = _draft(tool, f"{tool.name} succeeds", exists, good, "")
    yield draft._replace(unknowns=("Which real values to send, and what comes back",) * bool(good))
    probes = derive_probes(tool, good, 1)
    for kind in ("invalid", "not-found"):
        if probe := next((one for one in probes if one.error == kind), None):
            title = f"{tool.name} refuses a call: {probe.name}"
            yield _draft(tool, title, [], probe.arguments, kind)


def _draft(
    tool: Tool, title: str, given: list[str], arguments: Mapping[str, Any], refusal: str
) -> Criterion:
    sent = json.dumps(arguments, ensure_ascii=False) if arguments else "no arguments"
    return Criterion(
        title,
        steps([_CLIENT, *given]),
        steps([f"it calls `{tool.name}` with {sent}"]),
        steps([f"the result has isError {f'true ({refusal})' if refusal else 'false'}"]),
        negative=bool(refusal),
        priority="P2" if refusal else "P1",
        test_type="api",
    )


def call_in(criterion: Criterion) -> ToolCall | None:
    """None unless its `when` is one call, with the arguments as JSON."""
    called = _CALL.search(criterion.when[0].text) if len(criterion.when) == 1 else None
    try:
        arguments = json.loads(called[2] or "{}") if called else None
    except ValueError:
        return None
    if called is None or arguments is None:
        return None
    error: bool | str = False
    checks: dict[str, list[str]] = {}
    unread = []
    for step in criterion.then:
        if verdict := _VERDICT.fullmatch(step.text):
            is_refused = bool(verdict["refused"]) or (verdict["flag"] or "").lower() == "true"
            error = is_refused and ((verdict["kind"] or "").lower() or True)
        elif said := _WORDS.fullmatch(step.text):
            kind = "contains" if said[1].lower() == "contains" else "excludes"
            checks.setdefault(kind, []).append(said[2])
        else:
            unread.append(step.text)
    return ToolCall(called[1], arguments, error, checks, tuple(unread))
