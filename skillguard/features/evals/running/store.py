"""The file of recorded runs: one line for each run, and one for each set of tool definitions."""

from collections.abc import Iterable, Mapping

from skillguard.clients.models.chat import ToolSpec
from skillguard.features.evals.run import Call, Exchange, Run
from skillguard.features.evals.staleness import fingerprint
from skillguard.files.decode import Shape, decode
from skillguard.files.journal import Journal, Row, Rows, read_rows
from skillguard.files.tree import Tree

KIND = "runs"
Slot = tuple[str, bool, int]
"""The scenario's name, whether the skill was withheld, and the number of the run."""


class ToolsRow(Shape):
    """The tool definitions that runs were offered"""

    tools: str
    definitions: tuple[ToolSpec, ...]


class RunRow(Shape):
    """One run of a scenario"""

    scenario: str
    run: int
    without_skill: bool = False
    model: str
    scripted: bool
    inputs: Mapping[str, str]
    tools: str = ""
    turns: tuple[Exchange, ...]
    final_state: tuple[Call, ...] = ()


ROWS = Rows(KIND, (ToolsRow, RunRow))


def slot_of(run: Run) -> Slot:
    return run.scenario, run.without_skill, run.number


def read_runs(tree: Tree, path: str) -> dict[Slot, Run]:
    """In order; none if there is no such file. Raises BadFile."""
    nodes = list(read_rows(tree, path, KIND))
    listed = (decode(node, ToolsRow) for node in nodes if "definitions" in node.value)
    toolsets = {"": (), **{row.tools: row.definitions for row in listed}}
    rows = (decode(node, RunRow) for node in nodes if "definitions" not in node.value)
    runs = (_run_from(row, toolsets) for row in rows)
    return dict(sorted({slot_of(run): run for run in runs if not run.is_blank}.items()))


class RunWriter:
    """Each run is on disk as soon as it is finished, so an interrupted recording can go on."""

    def __init__(self, tree: Tree, path: str, runs: Iterable[Run]) -> None:
        rows = {place: row for run in runs for place, row in _rows(run).items()}
        self._places = set(rows)
        self._journal = Journal(tree, path, KIND, rows)

    def put(self, run: Run) -> None:
        for place, row in _rows(run).items():
            if "definitions" not in row or place not in self._places:
                self._journal.put(place, row)
                self._places.add(place)

    def close(self, keep: Iterable[Run] | None = None) -> None:
        kept = self._places if keep is None else {place for run in keep for place in _rows(run)}
        self._journal.close(frozenset(self._places - kept))


def _rows(run: Run) -> dict[tuple[int, Slot], Row]:
    rows: dict[tuple[int, Slot], Row] = {}
    row: Row = {"scenario": run.scenario, "run": run.number}
    row |= {"without_skill": True} if run.without_skill else {}
    row |= {"model": run.model, "scripted": run.scripted, "inputs": dict(run.inputs)}
    if run.tools:
        name = row["tools"] = fingerprint(run.tools)
        definitions = [tool._asdict() for tool in run.tools]
        rows[0, (name, False, 0)] = {"tools": name, "definitions": definitions}
    row["turns"] = list(map(_exchange_row, run.exchanges))
    row |= {"final_state": list(map(_call_row, run.final_state))} if run.final_state else {}
    return rows | {(1, slot_of(run)): row}


def _exchange_row(exchange: Exchange) -> Row:
    steps = [
        ({"text": step.text} if step.text else {}) | {"calls": list(map(_call_row, step.calls))}
        for step in exchange.steps
    ]
    row: Row = {"steps": steps, "answer": exchange.answer}
    return row | {"cut_off": True} if exchange.cut_off else row


def _call_row(call: Call) -> Row:
    return {name: value for name, value in call._asdict().items() if value not in (None, False)}


def _run_from(row: RunRow, toolsets: Mapping[str, tuple[ToolSpec, ...]]) -> Run:
    if row.tools not in toolsets:
        raise row.node.problem("the line with this run's tool definitions is missing", "")
    return Run(
        row.scenario,
        row.run,
        row.model,
        row.scripted,
        row.inputs,
        row.turns,
        toolsets[row.tools],
        row.final_state,
        row.without_skill,
    )
