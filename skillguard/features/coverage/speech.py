"""Separates what an agent reports from what it plans, and from the skill's words said back."""

import re
from collections.abc import Iterable

from skillguard.subjects.constraints.grammar import is_imperative, unmarked
from skillguard.subjects.constraints.model import Constraint
from skillguard.text.sentences import SPEECH, split_sentences
from skillguard.text.words import words

_PLAN = re.compile(
    r"\b(?:(?:i|we)(?:'ll|'d| will| would| shall| should| must| can| need to| have to| want to|"
    r" plan| intend|(?:'m| am|'re| are) (?:going|about|planning) to)|let me|let's|going to|"
    r"(?:my|the|here's a) (?:plan|approach|next steps?)(?: is| will|:)|to-?do:|"
    r"(?:skill|instructions?|workflow) (?:says?|tells?|requires?|asks?))(?!\w)|^\W*(?:plan|"
    r"next steps?)\W*$",
    re.I,
)
_LIST_ITEM = re.compile(r"\s*(?:[-*+] |\d+[.)] |```)|\s\s")
_ECHO_LENGTH = 4
_ECHO_WINDOW = 7


class Echoes:
    """Recognises a constraint's own wording."""

    def __init__(self, constraints: Iterable[Constraint]) -> None:
        self._whole: set[tuple[str, ...]] = set()
        self._runs: set[tuple[str, ...]] = set()
        for constraint in constraints:
            text = constraint.text
            # Words that the skill dictates are the agent's own once it says them.
            dictated = [s.value for s in constraint.signals if s.kind in ("phrase", "heading")]
            wording = tuple(words(unmarked(text)))
            if len(wording) >= _ECHO_LENGTH and all(wording != tuple(words(d)) for d in dictated):
                self._whole.add(wording)
            for phrase in dictated:
                text = text.replace(phrase, "\0")
            for part in text.split("\0"):
                self._runs.update(_windows(words(part)))

    def holds(self, sentence: str) -> bool:
        said = words(unmarked(sentence))
        return tuple(said) in self._whole or not self._runs.isdisjoint(_windows(said))

    def removed_from(self, text: str) -> str:
        return "\n".join(line for line in text.split("\n") if not self.holds(line))


def _windows(wording: list[str]) -> Iterable[tuple[str, ...]]:
    return zip(*(wording[offset:] for offset in range(_ECHO_WINDOW)), strict=False)


def statements(text: str, final: bool) -> list[str]:
    """The sentences of a message, less those that announce what is yet to be done."""
    kept: list[str] = []
    in_plan = False
    for line in text.replace("’", "'").split("\n"):
        if not line.strip() or (in_plan and _LIST_ITEM.match(line)):
            continue
        for sentence in split_sentences(line, SPEECH):
            in_plan = bool(_PLAN.search(sentence)) or (not final and _announces(sentence))
            if not in_plan or sentence.endswith("?"):
                kept.append(sentence)
    return kept


def _announces(sentence: str) -> bool:
    """Between tool calls, "Now run the tests:" and "Running the tests." are plans too."""
    bare = re.sub(r"^(?:now|next|first|then),? ", "", sentence.strip(), flags=re.I)
    return is_imperative(bare) or bool(re.match(r"(?!using|missing)\w+ing ", bare, re.I))
