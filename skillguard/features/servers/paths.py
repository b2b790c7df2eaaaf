"""Error-path coverage: whether each tool met a valid, an invalid and a not-found call."""

from collections.abc import Iterable, Sequence

from skillguard.clients.mcp.model import CallResult
from skillguard.features.servers.model import Case, PathKind
from skillguard.features.servers.probes import identifier_of
from skillguard.features.servers.section import PathState, ToolPaths
from skillguard.subjects.checks.validation import breaks
from skillguard.subjects.tools.model import Tool
from skillguard.text.numbers import ratio

_ABSENCE = ("not found", "not_found", "no such", "not exist", "n't exist", "not find", "404")


def path_taken(case: Case, result: CallResult, tool: Tool | None) -> PathKind | None:
    """None for a made-up id that was not refused as absent, which proves nothing."""
    if case.error is None:
        return "valid"
    absent = any(words in result.text.lower() for words in _ABSENCE)
    if case.error == "any":
        malformed = tool is not None and breaks(tool.input_schema, dict(case.arguments))
        return "not-found" if absent and not malformed else "invalid"
    return None if case.derived and case.error == "not-found" and not absent else case.error


def tool_paths(
    tools: Iterable[Tool], taken: Iterable[tuple[str, PathKind, bool]]
) -> list[ToolPaths]:
    """`taken` holds each call's tool, its path, and whether it passed."""
    states: dict[tuple[str, PathKind], PathState] = {}
    for name, kind, passed in taken:
        if states.get((name, kind)) != "failed":
            states[name, kind] = "passed" if passed else "failed"

    def state(tool: Tool, kind: PathKind, applies: object) -> PathState:
        return states.get((tool.name, kind), "not-tested" if applies else "not-applicable")

    return [
        {
            "tool": tool.name,
            "valid": state(tool, "valid", True),
            "invalid": state(tool, "invalid", tool.parameters),
            "not_found": state(tool, "not-found", identifier_of(tool)),
        }
        for tool in tools
    ]


def path_coverage(rows: Sequence[ToolPaths]) -> float | None:
    states = [state for row in rows for state in (row["valid"], row["invalid"], row["not_found"])]
    tested = states.count("passed") + states.count("failed")
    return ratio(tested, tested + states.count("not-tested"))
