"""What a client printed or saved, as trace events. Empty if it is in no known format."""

import tempfile
from pathlib import Path

from skillguard.core.problems import BadFile
from skillguard.files.worktree import WorkTree
from skillguard.subjects.traces.known_skills import KnownSkills
from skillguard.subjects.traces.model import Event
from skillguard.subjects.traces.reader import TraceReader


def events_in(stream: str, known: KnownSkills | None = None) -> list[Event]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "stream.jsonl")
        path.write_text(stream, encoding="utf-8")
        return read_events(path, known)


def read_events(path: Path, known: KnownSkills | None) -> list[Event]:
    try:
        return list(TraceReader(WorkTree(str(path.parent), [path.name]), path.name, known))
    except BadFile:
        return []
