"""What a skill gains, against what it adds to the cost of a run."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from skillguard.core.blocks import Block, Figure, Line, Place, Table
from skillguard.core.finding import shortened
from skillguard.features.tasks.statistics import mean
from skillguard.features.tasks.wording import dollars, points, signed, tokens

if TYPE_CHECKING:
    from skillguard.engine.report_shape import SkillEntry
    from skillguard.features.tasks.section import CaseEntry, TasksSection

_Unit = Literal["cost", "tokens", "seconds"]
_UNITS: dict[_Unit, tuple[str, Callable[[float], str]]] = {
    "cost": ("Extra cost a run", lambda n: dollars(n) if n >= 0.01 else f"${round(n, 4):g}"),
    "tokens": ("Extra tokens a run", lambda n: tokens(n) if n >= 1000 else f"{n:.0f}"),
    "seconds": ("Extra seconds a run", lambda n: f"{round(n, 2):g}"),
}
_TONES = {"better": "pass", "worse": "fail"}
_LABEL_CHARACTERS = 26


class _Point(NamedTuple):
    place: Place
    lift: float
    cases: Sequence[CaseEntry]
    interval: Sequence[float] | None = None
    tone: str = "accent"

    def extra(self, unit: _Unit) -> float | None:
        """Task by task, so that one which was run in a single arm does not count."""
        arms = [
            [mean(r[unit] for r in case["runs"] if r["arm"] == arm) for arm in ("with", "without")]
            for case in self.cases
        ]
        return mean(a - b for a, b in arms if a is not None and b is not None)


class _Axis:
    """From one round number to another, and through zero."""

    def __init__(self, values: Sequence[float]) -> None:
        low, high = min(0, *values), max(0, *values)
        span = high - low or 1
        power = 10 ** math.floor(math.log10(span / 4))
        self._step: float = next(n * power for n in (1, 2, 5, 10) if n * power >= span / 5)
        self._first: int = math.floor(low / self._step)
        self._last: int = max(math.ceil(high / self._step), self._first + 1)

    def at(self, value: float) -> float:
        return (value / self._step - self._first) / (self._last - self._first)

    def ticks(self, show: Callable[[float], str]) -> list[tuple[float, str, bool]]:
        values = [number * self._step for number in range(self._first, self._last + 1)]
        return [(self.at(value), show(value) if value else "0", not value) for value in values]


def skills_picture(skills: Sequence[SkillEntry]) -> Iterator[Block]:
    found = [
        _Point(
            Place(skill["path"], None, skill["name"]),
            section["lift"],
            section["cases"],
            section["comparison"]["interval"],
            _TONES.get(section["comparison"]["effect"], "accent"),
        )
        for skill in skills
        if (section := skill.get("tasks"))
        and section["lift"] is not None
        and section["baseline"] == "without"
    ]
    caption = (
        "A point for each skill, with its 95% interval where it has tasks enough. Higher helps "
        "more, and further right costs more. Green and red are beyond chance."
    )
    agents = (agent for skill in skills if "tasks" in skill for agent in skill["tasks"]["agents"])
    if any(agent["scripted"] for agent in agents):
        caption += " Some runs are scripted, and say nothing of a real model."
    yield from _picture(found, caption, "Skill")


def tasks_picture(section: TasksSection) -> Iterator[Block]:
    found = [
        _Point(Place(case["path"], case["line"], case["id"]), case["lift"], [case])
        for case in section["cases"]
        if case["lift"] is not None and section["baseline"] == "without"
    ]
    if len(found) > 1:
        caption = "A point for each task. Higher helps more, and further right costs more."
        yield from list(_picture(found, caption, "Task"))[:1]


def _picture(found: Sequence[_Point], caption: str, noun: str) -> Iterator[Block]:
    """In the first unit that every point has, and then the same as a table."""
    extras = {unit: [point.extra(unit) for point in found] for unit in _UNITS}
    usable = (unit for unit, each in extras.items() if None not in each and any(each))
    if not found:
        return
    unit: _Unit = next(usable, "seconds")
    title, amount = _UNITS[unit]
    costs = [extra or 0 for extra in extras[unit]]

    def cost_text(extra: float) -> str:
        return f"{'-' if extra < 0 else '+'}{amount(abs(extra))}"

    across = _Axis(costs)
    up = _Axis([value for point in found for value in (point.lift, *(point.interval or ()))])
    placed = [(across.at(cost), up.at(p.lift)) for cost, p in zip(costs, found, strict=True)]
    drawn = [
        {
            "x": x,
            "y": y,
            "interval": point.interval and list(map(up.at, point.interval)),
            "label": _label(point, placed.count((x, y)) - 1) * has_room,
            "title": f"{point.place.label}: {points(point.lift)}, {cost_text(cost)}",
            "place": point.place,
            "tone": point.tone,
        }
        for point, cost, (x, y), has_room in zip(found, costs, placed, _room(placed), strict=True)
    ]
    axes = {"x_title": title, "x_ticks": across.ticks(cost_text)}
    axes |= {"y_title": "Lift, in points", "y_ticks": up.ticks(signed)}
    yield Figure("scatter", {**axes, "points": drawn, "caption": caption})
    rows: list[list[Line]] = [
        [
            point.place,
            points(point.lift),
            " to ".join(map(signed, point.interval or ())) or "too few tasks",
            cost_text(cost),
        ]
        for point, cost in sorted(zip(found, costs, strict=True), key=lambda pair: pair[0].lift)
    ]
    yield Table((noun, "Lift", "95% interval", title), rows)


def _label(point: _Point, hidden: int) -> str:
    name = shortened(point.place.label or "", _LABEL_CHARACTERS)
    return f"{name} and {hidden} more" if hidden else name


def _room(placed: Sequence[tuple[float, float]]) -> Iterator[bool]:
    """Whether each point's label is clear of those before it."""
    labelled: list[tuple[float, float]] = []
    for x, y in placed:
        is_clear = all(abs(y - b) > 0.07 or abs(x - a) > 0.9 for a, b in labelled)
        labelled += [(x, y)] * is_clear
        yield is_clear
