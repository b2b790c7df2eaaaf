"""A server's cases, its error-path coverage, and changes to its tools."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from skillguard.core.blocks import Bullets, Code, Line, Panel, Place, Status, Table
from skillguard.core.presenter import Presenter
from skillguard.features.errors.panel import error_table
from skillguard.features.errors.wording.tone import is_from_validator
from skillguard.text.numbers import percent
from skillguard.text.words import plural

if TYPE_CHECKING:
    from skillguard.engine.report_shape import Report
    from skillguard.features.servers.section import ServerEntry, ToolChange

_STATES: dict[str, Line] = {
    "passed": Status("pass"),
    "failed": Status("fail"),
    "not-tested": Status("unknown", "not tested"),
    "not-run": Status("unknown", "not run"),
    "not-applicable": "–",
}


class ServersPresenter(Presenter):
    order = 64

    def headline(self, report: Report) -> list[Line]:
        servers = report.get("servers", [])
        if not servers:
            return []
        cases = [case for server in servers for case in server["cases"]]
        parts = [plural(max(server["tools"] for server in servers), "tool")]
        if cases:
            passed = sum(case["status"] == "passed" for case in cases)
            parts.append(f"{passed} of {plural(len(cases), 'call')} passed")
        if len(servers) == 1 and servers[0]["path_coverage"] is not None:
            parts.append(f"{percent(servers[0]['path_coverage'])} of call paths tested")
        if spoken := sorted({server["protocol"] for server in servers if "protocol" in server}):
            parts.append(f"protocol {' and '.join(spoken)}")
        return [f"Server: {', '.join(parts)} (measured)"]

    def suite_panels(self, report: Report) -> list[Panel]:
        panels = [panel for server in report.get("servers", ()) for panel in _panels(server)]
        if changes := report.get("tool_changes"):
            breaking = any(change["breaking"] for change in changes)
            panels.insert(0, Panel("Changes to tools", [_change_table(changes)], breaking))
        return panels


def _panels(server: ServerEntry) -> Iterator[Panel]:
    of = f" of {server['name']}" if server["name"] else ""
    if server["drift"]:
        yield Panel(f"Changes since the snapshot{of}", [_change_table(server["drift"])])
    unpassed: list[list[Line]] = [
        [
            _STATES[case["status"]],
            Code(case["tool"]),
            Place(server["path"], case["line"], case["name"]),
            "; ".join(case["problems"]),
        ]
        for case in server["cases"]
        if case["status"] != "passed"
    ]
    if unpassed:
        yield Panel(f"Calls{of} that did not pass", [Table(("", "Tool", "Case", "Why"), unpassed)])
    if server["paths"]:
        rows: list[list[Line]] = [
            [Code(row["tool"]), *(_STATES[row[key]] for key in ("valid", "invalid", "not_found"))]
            for row in server["paths"]
        ]
        yield Panel(f"Call paths{of}", [Table(("Tool", "Valid", "Invalid", "Not found"), rows)])
    if own := [e for e in server["errors"] if e["leak"] or not is_from_validator(e["text"])]:
        yield Panel(f"Live error messages{of}", [error_table(own)._replace(limit=10)])
    if written := server.get("written"):
        yield Panel("Written", [Bullets([Place(path) for path in written])], prominent=True)


def _change_table(changes: Sequence[ToolChange]) -> Table:
    rows: list[list[Line]] = [
        [Code(change["tool"]), change["change"], _for_callers(change)]
        for change in sorted(changes, key=lambda change: not change["breaking"])
    ]
    return Table(("Tool", "Change", "For callers"), rows)


def _for_callers(change: ToolChange) -> Status:
    if not change["breaking"]:
        return Status("pass", "compatible")
    if change.get("accepted"):
        return Status("warn", "breaking, accepted")
    return (
        Status("fail", "breaking") if change.get("certain", True) else Status("warn", "may break")
    )


PRESENTER = ServersPresenter()
