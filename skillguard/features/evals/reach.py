"""Whether an edit to one tool can change what a model does in a scenario."""

import re
from collections import Counter
from collections.abc import Iterable
from fnmatch import fnmatchcase

from skillguard.clients.models.chat import ToolSpec
from skillguard.features.evals.run import Run
from skillguard.subjects.tasks.model import Scenario
from skillguard.text.words import stems, word_set, words

# With one of these, a description can claim a request that it shares no word with.
_COMMANDING = word_set("always first before instead whenever every")
# One of these turns the meaning of the words around it, which have not changed.
_TURNING = word_set("not no never t only unless except also")


class Reach:
    def __init__(self, scenario: Scenario, runs: Iterable[Run]) -> None:
        """All its runs: if only those that went astray became stale, the rest would look good."""
        self._used = {
            *(call.tool for run in runs for call in run.calls),
            *(call.tool for turn in scenario.turns for call in turn.calls),
            *(call.tool for call in (*scenario.seed_calls, *scenario.final_state)),
        }
        self._forbidden = [pattern for turn in scenario.turns for pattern in turn.forbidden]
        queries = [turn.query for turn in scenario.turns if turn.canned_reply is None]
        self._subject = set(stems(" ".join([*queries, *map(_spaced, self._used)])))

    def includes(self, name: str, before: ToolSpec | None, after: ToolSpec | None) -> bool:
        """A tool that plays no part in it matters only if it could now draw the model away."""
        if name in self._used or any(fnmatchcase(name, each) for each in self._forbidden):
            return True
        if after is None:
            return False
        old = f"{_spaced(name)}. {before.description}" if before else ""
        changed = _changed_words(old, f"{_spaced(name)}. {after.description}")
        return bool(changed & _COMMANDING or self._subject.intersection(stems(" ".join(changed))))


def _changed_words(old: str, new: str) -> set[str]:
    before, after = Counter(words(old)), Counter(words(new))
    changed = set((before - after) + (after - before))
    if changed & _TURNING:
        changed.update(word for sentence in _sentences(old) ^ _sentences(new) for word in sentence)
    return changed


def _sentences(text: str) -> set[tuple[str, ...]]:
    return {tuple(words(sentence)) for sentence in re.split(r"[.!?]\s", text)}


def _spaced(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
