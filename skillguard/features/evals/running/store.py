"""The file of recorded runs: one line for each run, and one for each set of tool definitions."""

from collections.abc import Iterable, Mapping
from typing import Any

from skillguard.clients.models.chat import ToolSpec
from skillguard.core.problems import BadFile
from skillguard.features.evals.run import Call, Exchange, Run, Step
from skillguard.features.evals.staleness import fingerprint
from skillguard.files.journal import RECORD_AGAIN, Journal, Row, read_rows, typed
from skillguard.files.tree import Tree

KIND = "runs"
Slot = tuple[str, bool, int]
"""The scenario's name, whether the skill was withheld, and the number of the run."""
_CALL_TYPES: dict[str, Any] = {
    "tool": str,
    "arguments": dict,
    "result": str,
    "is_error": bool,
    "injected": bool,
    "malformed": str,
}


def slot_of(run: Run) -> Slot:
    return run.scenario, run.without_skill, run.number


def read_runs(tree: Tree, path: str) -> dict[Slot, Run]:
    """In order; none if there is no such file. Raises BadFile."""
    rows = sorted(read_rows(tree, path, KIND), key=lambda row: "definitions" not in row[1])
    toolsets: dict[str, tuple[ToolSpec, ...]] = {}
    runs = {}
    for number, row in rows:
        try:
            if "definitions" in row:
                toolsets[row["tools"]] = tuple(map(_tool_from, row["definitions"]))
            else:
                run = _run_from(row, toolsets)
                runs[slot_of(run)] = run
        except KeyError as error:
            raise BadFile(path, f"the entry lacks {error}", RECORD_AGAIN, number) from None
        except (TypeError, AttributeError):
            cause = "the entry holds a value of the wrong type"
            raise BadFile(path, cause, RECORD_AGAIN, number) from None
    return dict(sorted(runs.items()))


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


def _run_from(row: Row, toolsets: Mapping[str, tuple[ToolSpec, ...]]) -> Run:
    return Run(
        typed(row["scenario"], str),
        typed(row["run"], int),
        typed(row["model"], str),
        typed(row["scripted"], bool),
        typed(row["inputs"], dict),
        tuple(map(_exchange_from, row["turns"])),
        toolsets[row["tools"]] if "tools" in row else (),
        tuple(map(_call_from, row.get("final_state", ()))),
        typed(row.get("without_skill", False), bool),
    )


def _exchange_from(row: Row) -> Exchange:
    steps = tuple(
        Step(tuple(map(_call_from, step["calls"])), typed(step.get("text", ""), str))
        for step in row["steps"]
    )
    return Exchange(steps, typed(row["answer"], str), typed(row.get("cut_off", False), bool))


def _call_from(row: Row) -> Call:
    return Call(
        **{name: typed(row[name], kind) for name, kind in _CALL_TYPES.items() if name in row}
    )


def _tool_from(row: Row) -> ToolSpec:
    name, description = typed(row["name"], str), typed(row["description"], str)
    return ToolSpec(name, description, typed(row["input_schema"], dict))
