"""Tools and their rubric scores."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from skillguard.core.blocks import (
    Block,
    Brief,
    Bullets,
    Code,
    Figure,
    Inline,
    Line,
    Panel,
    Paragraph,
    Place,
    Status,
    Strong,
    Table,
    moved,
)
from skillguard.core.presenter import Member, Presenter, Roster
from skillguard.text.words import plural

if TYPE_CHECKING:
    from skillguard.engine.report_shape import FindingEntry, Report
    from skillguard.features.tools.section import ToolEntry

_COLUMNS = {
    "purpose": "Purpose",
    "guidelines": "Guidelines",
    "limitations": "Limits",
    "parameters": "Params",
    "examples": "Examples",
    "length": "Length",
}
_FEW = 3


class ToolsPresenter(Presenter):
    order = 60

    def headline(self, report: Report) -> list[Line]:
        tools = report.get("tools")
        if tools is None or report["command"] == "lint":
            return []
        if not tools:
            return ["No tool definitions were found"]
        smelly = sum(bool(tool["smells"]) for tool in tools)
        unknown = sum("description" in tool["unknown"] for tool in tools)
        grades = sorted({tool["evidence"] for tool in tools} - {"not-tested"})
        line = f"{plural(len(tools), 'tool')}, {smelly} with a description smell"
        line += f" ({' and '.join(grades)})" if grades else ""
        line += f", {unknown} not readable from source" if unknown else ""
        return [[Brief("", Strong("Tools")), line]]

    def suite_panels(self, report: Report) -> list[Panel]:
        tools = report.get("tools", [])
        if not tools or report["command"] == "lint":
            return []
        changed = [tool for tool in tools if tool.get("change", "unchanged") != "unchanged"]
        others = [tool for tool in tools if tool.get("change", "unchanged") == "unchanged"]
        panels = []
        if changed:  # Those that were removed are under "What changed".
            panels.append(Panel("Changed tools", [_table(changed)], prominent=True))
        if others:
            title = "Unchanged tools" if "base" in report else "Tool descriptions"
            panels.append(Panel(title, [_figure(others), _table(others), *_notes(report)]))
        # The reasons for a whole server are in the JSON; here they would bury the table.
        detailed = changed if "base" in report else tools if len(tools) <= _FEW else []
        return panels + [_reasons(tool) for tool in detailed[:20] if tool["scores"]]

    def suite_page_panels(self, report: Report) -> list[Panel]:
        return [panel for panel in self.suite_panels(report) if panel.prominent]

    def rosters(self, report: Report) -> list[Roster]:
        tools = report.get("tools", [])
        if not tools:
            return []
        findings = _findings_by_tool(tools, report["findings"])
        members = [_member(tool, findings[at]) for at, tool in enumerate(tools)]
        return [Roster("tool", members, [_figure(tools), *_notes(report)])]


def _member(tool: ToolEntry, findings: Sequence[FindingEntry]) -> Member:
    cells = {title: _cell(tool, component) for component, title in _COLUMNS.items()}
    cells["Evidence"] = tool["evidence"].replace("-", " ")
    panels = [_reasons(tool)._replace(title="Why these scores")] if tool["scores"] else []
    place = tool["path"], tool["line"]
    return Member(tool["name"], *place, cells, findings, panels, tool.get("change"))


def _findings_by_tool(
    tools: Sequence[ToolEntry], findings: Sequence[FindingEntry]
) -> defaultdict[int, list[FindingEntry]]:
    """By each tool's position. A finding goes to the first tool that it names.

    One that names none goes to the tool on its line, if that is alone there.
    """
    named: defaultdict[str, list[int]] = defaultdict(list)
    for at, tool in enumerate(tools):
        named[tool["name"]].append(at)
    sharing = Counter((tool["path"], tool["line"]) for tool in tools)
    on_line = {(tool["path"], tool["line"]): at for at, tool in enumerate(tools)}
    found: defaultdict[int, list[FindingEntry]] = defaultdict(list)
    for finding in findings:
        path, line = place = finding["path"], finding["line"]
        meant = [at for name in finding["message"].split("`")[1::2] for at in named.get(name, ())]
        if here := [at for at in meant if tools[at]["path"] == path]:
            namesakes = [at for at in here if tools[at]["name"] == tools[here[0]]["name"]]
            found[min(namesakes, key=lambda at: abs(tools[at]["line"] - line))].append(finding)
        elif sharing[place] == 1:
            found[on_line[place]].append(finding)
        elif len(meant) == 1 and "skill" not in finding:
            found[meant[0]].append(finding)
    return found


def _table(tools: Sequence[ToolEntry]) -> Table:
    """Drops first, then the weakest."""
    ranked = sorted(tools, key=lambda tool: (not _drops(tool), -len(tool["smells"])))
    rows: list[list[Line]] = [
        [
            [Place(tool["path"], tool["line"], tool["name"]), " (new)" * _is_added(tool)],
            *(_cell(tool, component) for component in _COLUMNS),
            tool["evidence"].replace("-", " "),
        ]
        for tool in ranked
    ]
    return Table(("Tool", *_COLUMNS.values(), "Evidence"), rows)


def _is_added(tool: ToolEntry) -> bool:
    return tool.get("change") == "added"


def _drops(tool: ToolEntry) -> list[str]:
    before = tool.get("base_scores", {})
    fell = [name for name in tool["smells"] if before.get(name, 0) > tool["scores"][name]]
    # From 2 to 1 it was a smell already, which does not block.
    return [name for name in fell if before[name] > 2]


def _cell(tool: ToolEntry, component: str) -> Line:
    score, before = tool["scores"].get(component), tool.get("base_scores", {}).get(component)
    if score is None:
        return Status("unknown")
    text = moved(None if before is None else str(before), str(score))
    if component in tool["smells"]:
        return Status("fail" if component in _drops(tool) else "warn", text)
    return f"{text}+" if score < 3 and tool["unknown"] else text


def _figure(tools: Sequence[ToolEntry]) -> Figure:
    scored = [tool["scores"] for tool in tools if tool["scores"]]
    bars = [
        (component, [sum(each.get(component) == score for each in scored) for score in range(1, 6)])
        for component in _COLUMNS
    ]
    return Figure("rubric", {"bars": bars, "total": len(scored)})


def _notes(report: Report) -> list[Block]:
    sizes: list[Line] = [
        [
            Brief(Code(each["path"]), Place(each["path"])),
            f": {plural(each['tools'], 'tool')}, about {each['tokens']:,} tokens",
        ]
        for each in report.get("tool_sets", ())
    ]
    judges = sorted({name for tool in report["tools"] for name in tool.get("judges", ())})
    return [Bullets(sizes, limit=10), *([Paragraph(f"Judges: {', '.join(judges)}")] * bool(judges))]


def _reasons(tool: ToolEntry) -> Panel:
    items: list[Line] = []
    for name, component in tool["components"].items():
        line: list[Inline] = [Strong(f"{name} {tool['scores'][name]}")]
        if name not in ("examples", "length"):
            line += [
                span for words in component["earned_by"][:1] for span in (" for ", Code(words))
            ]
        line += [f"; to raise it, {component['advice']}"] if "advice" in component else []
        items.append(line)
    items += [["earned nothing: ", Code(words)] for words in tool["padding"]]
    return Panel(f"Scores of {tool['name']}", [Bullets(items)])


PRESENTER = ToolsPresenter()
