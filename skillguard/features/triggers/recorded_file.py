"""One skill's recorded routing: a line for each query and model, after the contexts they share."""

from collections.abc import Mapping
from hashlib import sha256
from typing import Annotated, NamedTuple

from skillguard.core.settings import Option
from skillguard.features.triggers.recorded_staleness import Context
from skillguard.files.decode import Shape, decode
from skillguard.files.journal import Row, Rows, read_rows
from skillguard.files.tree import Tree
from skillguard.text.secrets import find_secrets

KIND = "triggers"
_LONGEST_QUERY = 500
Place = tuple[str, ...]


class ContextRow(Shape):
    """The skill and its neighbours when it was recorded"""

    context: str
    skill: str
    rivals: Annotated[dict[str, str], "Skill names by fingerprint."]
    nearby: tuple[str, ...]


class Recorded(NamedTuple):
    """One model's answers to one query"""

    query: str
    """As `filed_as` gives it."""
    model: str
    scripted: bool
    context: str
    runs: Annotated[int, Option("How many were asked for. Fewer in `chose`: interrupted.", 1)]
    chose: Annotated[tuple[tuple[str, ...], ...], "For each run, the skills that were loaded."]
    lost_to: Annotated[Mapping[str, str], "Names, by fingerprint, of skills that took it."] = {}
    client: Annotated[str, "The agent client that was asked, where one was."] = ""
    client_version: str = ""

    @property
    def place(self) -> Place:
        return "query", self.query, self.model, self.context

    @property
    def row(self) -> Row:
        row = {
            "query": self.query,
            "chose": self.chose,
            "runs": self.runs,
            "model": self.model,
            "scripted": self.scripted,
            "context": self.context,
        }
        optional = {
            "lost_to": dict(sorted(self.lost_to.items())),
            "client": self.client,
            "client_version": self.client_version,
        }
        return row | {key: value for key, value in optional.items() if value}


ROWS = Rows(KIND, (ContextRow, Recorded))


class TriggerRecording(NamedTuple):
    contexts: dict[str, Context]
    answers: dict[str, dict[Place, Recorded]]
    """By query."""

    @property
    def entries(self) -> list[Recorded]:
        return [entry for group in self.answers.values() for entry in group.values()]

    @property
    def rows(self) -> dict[Place, Row]:
        contexts = dict(context_row(name, context) for name, context in self.contexts.items())
        return contexts | {entry.place: entry.row for entry in self.entries}


def context_row(name: str, context: Context) -> tuple[Place, Row]:
    rivals = dict(sorted(context.rivals.items()))
    row = {"context": name, "skill": context.skill, "rivals": rivals, "nearby": context.nearby}
    return ("context", name), row


def filed_as(query: str) -> str:
    """The query itself, unless it is very long or holds a credential."""
    secret = min((found.start for found in find_secrets(query)), default=None)
    if secret is None and len(query) <= _LONGEST_QUERY:
        return query
    digest = sha256(query.encode(errors="backslashreplace")).hexdigest()[:16]
    return f"{query[:secret][:60]}… #{digest}"


def read_trigger_recording(tree: Tree, path: str) -> TriggerRecording:
    """Empty if there is no such file. Raises BadFile."""
    recording = TriggerRecording({}, {})
    for node in read_rows(tree, path, KIND):
        if "nearby" in node.value:
            row = decode(node, ContextRow)
            recording.contexts[row.context] = Context(row.skill, row.rivals, row.nearby)
        else:
            entry = decode(node, Recorded)
            recording.answers.setdefault(entry.query, {})[entry.place] = entry
    return recording
