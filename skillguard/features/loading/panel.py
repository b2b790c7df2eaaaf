"""Skill by client."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from skillguard.clients.agents.known import CLIENTS
from skillguard.core.blocks import (
    Block,
    Bullets,
    Code,
    Line,
    Panel,
    Paragraph,
    Place,
    Status,
    Table,
    clipped,
    moved,
)
from skillguard.core.presenter import Presenter
from skillguard.text.words import plural

if TYPE_CHECKING:
    from skillguard.engine.report_shape import Report, SkillEntry
    from skillguard.features.loading.section import ClientEntry, LoadEntry, LoadState

_CELLS: Mapping[LoadState, Status] = {
    "listed": Status("pass", "listed"),
    "name-only": Status("pass", "name only"),
    "hidden": Status("pass", "hidden"),
    "altered": Status("warn", "altered"),
    "over-budget": Status("warn", "no room"),
    "dropped": Status("fail", "dropped"),
}


class LoadingPresenter(Presenter):
    order = 15

    def headline(self, report: Report) -> list[Line]:
        counts = []
        for client in report.get("clients", ()):
            loads = _loads_in(report, client)
            listed = sum(entry["listed"] for entry in loads)
            counts.append(f"{listed} of {len(loads)} in {_title(client)}")
        return [f"Listed: {', '.join(counts)} (measured)"] if counts else []

    def skill_page_panels(self, skill: SkillEntry) -> list[Panel]:
        rows: list[list[Line]] = [
            [_title(entry), _cell(entry), Code(entry["complaint"] or entry["description"])]
            for entry in skill.get("loads", ())
        ]
        table = Table(("Client", "State", "Its complaint, or what its model sees"), rows)
        return [Panel("In real clients", [table])] if rows else []

    def skill_panels(self, skill: SkillEntry) -> list[Panel]:
        """The text is given only where it is not simply the description."""
        rows: list[list[Line]] = [
            [_title(entry), _cell(entry), clipped(text, 200)]
            for entry in skill.get("loads", ())
            if (
                text := entry["complaint"] or (entry["state"] == "altered" and entry["description"])
            )
        ]
        return (
            [Panel("In real clients", [Table(("Client", "State", "It says"), rows)])]
            if rows
            else []
        )

    def suite_panels(self, report: Report) -> list[Panel]:
        clients = report.get("clients")
        if not clients:
            return []
        skills = sorted((skill for skill in report["skills"] if skill.get("loads")), key=_urgency)
        rows: list[list[Line]] = [
            [Place(skill["path"], label=skill["name"]), *map(_cell, skill["loads"])]
            for skill in skills
        ]
        headers = ("Skill", *(f"{_title(one)} {one['version']}".strip() for one in clients))
        blocks: list[Block] = [Table(headers, rows)] if rows else []
        if notes := [note for client in clients for note in _notes(report, client)]:
            blocks.append(Bullets(notes))
        if "base" in report and not any(_has_moved(e) for s in skills for e in s["loads"]):
            blocks.append(Paragraph("This change alters nothing in how these skills are listed."))
        return [Panel("Skills in real clients", blocks, prominent=True)] if blocks else []


def _loads_in(report: Report, client: ClientEntry) -> list[LoadEntry]:
    loads = (entry for skill in report["skills"] for entry in skill.get("loads", ()))
    return [entry for entry in loads if entry["agent"] == client["agent"]]


def _notes(report: Report, client: ClientEntry) -> list[Line]:
    notes: list[Line] = []
    if plugins := client["plugins"]:
        installed = sum(plugin["installed"] for plugin in plugins)
        notes.append(f"{_title(client)} installed {installed} of {plural(len(plugins), 'plugin')}.")
    if any(entry["state"] == "name-only" for entry in _loads_in(report, client)):
        notes.append(f"{_title(client)} shows its model no descriptions: it chooses by name.")
    return notes


def _cell(entry: LoadEntry) -> Line:
    now = _CELLS[entry["state"]]
    if "base_state" not in entry:
        return now
    if entry["base_state"] == entry["state"] and "base_description" in entry:
        return now._replace(text=f"{now.text}, new text")
    return now._replace(text=moved(_CELLS[entry["base_state"]].text, now.text))


def _has_moved(entry: LoadEntry) -> bool:
    return entry.get("base_state") != entry["state"] or "base_description" in entry


def _urgency(skill: SkillEntry) -> tuple[bool, int]:
    """What the change altered comes first, then the worst."""
    worst = max(list(_CELLS).index(entry["state"]) for entry in skill["loads"])
    return not any(map(_has_moved, skill["loads"])), -worst


def _title(entry: ClientEntry | LoadEntry) -> str:
    client = CLIENTS.get(entry["agent"])
    return client.title if client else entry["agent"]


PRESENTER = LoadingPresenter()
