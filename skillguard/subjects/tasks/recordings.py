"""The file that holds one agent's runs of one task: a line for each run."""

from collections.abc import Iterable, Sequence

from skillguard.files.decode import decode
from skillguard.files.journal import Journal, Row, Rows, read_rows
from skillguard.files.tree import Tree
from skillguard.subjects.tasks.run import Conduct, FileLeft, Ruling, Run
from skillguard.subjects.traces.model import Event

ROWS = Rows("task-runs", (Run,))


def read_runs(tree: Tree, path: str) -> list[Run]:
    """Raises BadFile. Of two lines for one run, the later counts."""
    runs = {}
    for node in read_rows(tree, path, ROWS.kind):
        run = decode(node, Run)
        answer = run.answer if "answer" in node.value else _last_words(run.events)
        runs[run.key] = run._replace(answer=answer, path=path, line=node.line)
    return sorted(runs.values(), key=lambda run: run.key)


class Recording:
    """Writes one. A run is on disk as soon as it is put."""

    def __init__(self, tree: Tree, path: str, runs: Iterable[Run]) -> None:
        self._journal = Journal(tree, path, ROWS.kind, {run.key: _row(run) for run in runs})

    def put(self, run: Run) -> None:
        self._journal.put(run.key, _row(run))

    def close(self, drop: Iterable[Run] = ()) -> None:
        self._journal.close(frozenset(run.key for run in drop))


def _row(run: Run) -> Row:
    row = _given(run._replace(path="", line=0, answer=""))
    if run.answer != _last_words(run.events):
        row["answer"] = run.answer
    nested = {
        "rulings": {key: _given(ruling) for key, ruling in sorted(run.rulings.items())},
        "conduct": {key: _given(conduct) for key, conduct in sorted(run.conduct.items())},
        "files": [_given(file) for file in run.files],
        "events": [_given(event) for event in run.events],
    }
    return row | {key: value for key, value in nested.items() if value}


def _given(value: Run | Ruling | Conduct | FileLeft | Event) -> Row:
    """The fields that differ from their defaults."""
    defaults = value._field_defaults
    return {k: v for k, v in value._asdict().items() if k not in defaults or v != defaults[k]}


def _last_words(events: Sequence[Event]) -> str:
    """The answer is stored only where it is not this."""
    return next((event.text for event in reversed(events) if event.final), "")
