"""One skill's recorded routing: a line for each query and model, after the contexts they share."""

from collections.abc import Mapping
from hashlib import sha256
from typing import Any, NamedTuple

from skillguard.core.problems import BadFile
from skillguard.features.triggers.recorded_staleness import Context
from skillguard.files.journal import RECORD_AGAIN, Row, read_rows
from skillguard.files.tree import Tree
from skillguard.text.secrets import find_secrets

KIND = "triggers"
_LONGEST_QUERY = 500
Place = tuple[str, ...]


class Recorded(NamedTuple):
    query: str
    """As `filed_as` gives it."""
    model: str
    scripted: bool
    context: str
    runs: int
    """How many were asked for. With fewer in `chose`, the recording was interrupted."""
    chose: tuple[tuple[str, ...], ...]
    """For each run, the names of the skills that were loaded."""
    lost_to: Mapping[str, str]
    """Names, by fingerprint, of skills that took this query when it should have fired."""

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
        return row | {"lost_to": dict(sorted(self.lost_to.items()))} if self.lost_to else row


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
    for line, row in read_rows(tree, path, KIND):
        try:
            if "nearby" in row:
                recording.contexts[_text(row["context"])] = _context(row)
            else:
                entry = _entry(row)
                recording.answers.setdefault(entry.query, {})[entry.place] = entry
        except KeyError as error:
            raise BadFile(path, f"the entry has no {error}", RECORD_AGAIN, line) from None
        except TypeError:
            cause = "the entry holds a value of the wrong type"
            raise BadFile(path, cause, RECORD_AGAIN, line) from None
    return recording


def _context(row: Row) -> Context:
    return Context(_text(row["skill"]), _names(row["rivals"]), _texts(row["nearby"]))


def _entry(row: Row) -> Recorded:
    runs, scripted, chose = row["runs"], row["scripted"], row["chose"]
    if type(runs) is not int or runs < 1 or type(scripted) is not bool or type(chose) is not list:
        raise TypeError
    return Recorded(
        _text(row["query"]),
        _text(row["model"]),
        scripted,
        _text(row["context"]),
        runs,
        tuple(map(_texts, chose)),
        _names(row.get("lost_to", {})),
    )


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value


def _texts(value: Any) -> tuple[str, ...]:
    if not isinstance(value, list):
        raise TypeError
    return tuple(map(_text, value))


def _names(value: Any) -> dict[str, str]:
    if not isinstance(value, dict):
        raise TypeError
    return {fingerprint: _text(name) for fingerprint, name in value.items()}
