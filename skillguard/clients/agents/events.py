"""What a client printed or saved, as trace events. Empty if it is in no known format."""

import tempfile
from collections.abc import Collection
from pathlib import Path

from skillguard.core.problems import BadFile
from skillguard.files.worktree import WorkTree
from skillguard.subjects.traces.known_skills import KnownSkills
from skillguard.subjects.traces.model import Event
from skillguard.subjects.traces.reader import TraceReader


def events_in(
    stream: str, known: KnownSkills | None, prompt: str, installed: Collection[str]
) -> list[Event]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "stream.jsonl")
        path.write_text(stream, encoding="utf-8")
        return read_events(path, known, prompt, installed)


def read_events(
    path: Path, known: KnownSkills | None, prompt: str = "", installed: Collection[str] = ()
) -> list[Event]:
    tree = WorkTree(str(path.parent), [path.name])
    try:
        return list(TraceReader(tree, path.name, known, prompt=prompt, installed=installed))
    except BadFile:
        return []
