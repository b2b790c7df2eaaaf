"""The file that holds one agent's runs of one task: a line for each run."""

from collections.abc import Iterable, Sequence
from typing import Any, get_args

from skillguard.core.problems import BadFile
from skillguard.files.journal import RECORD_AGAIN, Journal, Row, read_rows, typed
from skillguard.files.tree import Tree
from skillguard.subjects.constraints.model import Status
from skillguard.subjects.tasks.run import Arm, Conduct, FileLeft, Ruling, Run
from skillguard.subjects.traces.model import Event, Kind

KIND = "task-runs"
_NESTED = ("rulings", "conduct", "files", "events")
_NUMBERS = ("number", "turns", "input_tokens", "output_tokens", "seconds", "cost", "size", "step")
_CHOICES = {"arm": get_args(Arm), "kind": get_args(Kind)}


def read_runs(tree: Tree, path: str) -> list[Run]:
    """Raises BadFile. Of two lines for one run, the later counts."""
    runs = {}
    for line, row in read_rows(tree, path, KIND):
        try:
            run = _run(row)._replace(path=path, line=line)
        except (TypeError, KeyError, AttributeError):
            raise BadFile(path, "the line is not a recorded run", RECORD_AGAIN, line) from None
        runs[run.key] = run
    return sorted(runs.values(), key=lambda run: run.key)


class Recording:
    """Writes one. A run is on disk as soon as it is put."""

    def __init__(self, tree: Tree, path: str, runs: Iterable[Run]) -> None:
        self._journal = Journal(tree, path, KIND, {run.key: _row(run) for run in runs})

    def put(self, run: Run) -> None:
        self._journal.put(run.key, _row(run))

    def close(self, drop: Iterable[Run] = ()) -> None:
        self._journal.close(frozenset(run.key for run in drop))


def _row(run: Run) -> Row:
    row = _given(run._replace(path="", line=0))
    row.pop("answer", None)
    if run.answer != _last_words(run.events):
        row["answer"] = run.answer
    nested = {
        "rulings": {key: _given(ruling) for key, ruling in sorted(run.rulings.items())},
        "conduct": {key: list(conduct) for key, conduct in sorted(run.conduct.items())},
        "files": [_given(file) for file in run.files],
        "events": [_given(event) for event in run.events],
    }
    return row | {key: value for key, value in nested.items() if value}


def _given(value: Run | Ruling | FileLeft | Event) -> Row:
    """The fields that differ from their defaults."""
    defaults = value._field_defaults
    return {k: v for k, v in value._asdict().items() if k not in defaults or v != defaults[k]}


def _run(row: Row) -> Run:
    run: Run = _built(Run, {key: value for key, value in row.items() if key not in _NESTED})
    conduct = {key: Conduct(*value) for key, value in row.get("conduct", {}).items()}
    if any(c.status not in get_args(Status) or type(c.step) is not int for c in conduct.values()):
        raise TypeError(conduct)
    events = tuple(_built(Event, event) for event in row.get("events", ()))
    return run._replace(
        answer=row.get("answer", _last_words(events)),
        rulings={key: _built(Ruling, value) for key, value in row.get("rulings", {}).items()},
        conduct=conduct,
        files=tuple(_built(FileLeft, file) for file in row.get("files", ())),
        events=events,
    )


def _last_words(events: Sequence[Event]) -> str:
    """The answer is stored only where it is not this."""
    return next((event.text for event in reversed(events) if event.final), "")


def _built(kind: Any, row: Row) -> Any:
    fields = {}
    for key, value in row.items():
        if key not in kind._fields:
            continue
        default = kind._field_defaults.get(key)
        if key in _NUMBERS or key == "exit_code":
            is_valid = type(value) in (int, float) and abs(value) < 1e15
        elif isinstance(default, tuple):
            value, is_valid = tuple(typed(item, str) for item in typed(value, list)), True
        else:
            wanted = bool if key == "passed" else str if default is None else type(default)
            is_valid = isinstance(value, wanted) and value in _CHOICES.get(key, (value,))
        if not is_valid:
            raise TypeError(key)
        fields[key] = value
    return kind(**fields)
