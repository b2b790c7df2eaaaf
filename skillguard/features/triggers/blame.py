"""Which triggers and words cause the wrong answers, and which edits would mend them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from skillguard.core.finding import quoted
from skillguard.features.triggers.keyword import Keywords
from skillguard.features.triggers.metrics import Matrix, Outcome, gates, tally
from skillguard.features.triggers.settings import TriggersSettings
from skillguard.features.triggers.terms import content_stems, stemmed_words
from skillguard.text.words import STOP_WORDS, words

_SHOWN = 5
_CANDIDATES = 3
# What helps with a single query is more likely an accident than a fix.
_MIN_SUPPORT = 2


class Blame(NamedTuple):
    term: str
    kind: Literal["trigger", "anti-trigger", "word", "missing-word"]
    positives: int
    negatives: int


class Edit(NamedTuple):
    description: str
    matrix: Matrix
    passes: bool


def blame_triggers(keywords: Keywords, outcomes: Sequence[Outcome]) -> list[Blame]:
    hits = Counter(
        (trigger, query.expected)
        for query, answer in outcomes
        if answer.fired
        for trigger in set(answer.because)
    )
    stops = Counter((answer.suppressed_by, query.expected) for query, answer in outcomes)
    return [
        *(Blame(t, "trigger", hits[t, True], hits[t, False]) for t in keywords.triggers),
        *(
            Blame(a, "anti-trigger", stops[a, True], stops[a, False])
            for a in keywords.anti_triggers
        ),
    ]


def blame_words(description: str, outcomes: Sequence[Outcome]) -> list[Blame]:
    """The description's words behind false firings, and the words that missed queries share."""
    if all(query.expected == answer.fired for query, answer in outcomes):
        return []
    described = set(content_stems(description))
    spelling: dict[str, str] = {}
    uses: Counter[tuple[str, bool]] = Counter()
    wrong: Counter[tuple[str, bool]] = Counter()
    for query, answer in outcomes:
        for term, word in dict(stemmed_words(query.text)).items():
            spelling.setdefault(term, word)
            uses[term, query.expected] += 1
            if answer.fired != query.expected and len(word) > 2:
                wrong[term, query.expected] += 1
    found = []
    for (term, positive), count in wrong.most_common():
        if count < _MIN_SUPPORT:
            break
        if not positive and term in described:
            found.append(Blame(spelling[term], "word", uses[term, True], count))
        elif positive and term not in described and not uses[term, False]:
            found.append(Blame(spelling[term], "missing-word", count, 0))
    return found[: 2 * _SHOWN]


def try_edits(
    keywords: Keywords, outcomes: Sequence[Outcome], settings: TriggersSettings
) -> list[Edit]:
    """Single edits that do better on these queries, the best first."""
    queries = [(query.expected, query.text.casefold()) for query, _ in outcomes]

    def standing(matrix: Matrix) -> tuple[int, float]:
        return -sum(not gate.passed for gate in gates(matrix, settings)), matrix.f1 or 0.0

    now = tally((query.expected, answer.fired) for query, answer in outcomes)
    edits = []
    for description, edited in _candidates(keywords, outcomes):
        matrix = tally((expected, edited.fires(text)) for expected, text in queries)
        if standing(matrix) > standing(now):
            edits.append(Edit(description, matrix, standing(matrix)[0] == 0))
    return sorted(edits, key=lambda edit: standing(edit.matrix), reverse=True)[:_SHOWN]


def _candidates(keywords: Keywords, outcomes: Sequence[Outcome]) -> Iterator[tuple[str, Keywords]]:
    positives = [query.text for query, _ in outcomes if query.expected]
    negatives = [query.text for query, _ in outcomes if not query.expected]
    false = [o for o in outcomes if o.answer.fired and not o.query.expected]
    missed = [o for o in outcomes if o.query.expected and not o.answer.fired]
    for trigger, _ in Counter(t for _, answer in false for t in answer.because).most_common(10):
        rest = tuple(other for other in keywords.triggers if other != trigger)
        yield f"drop {quoted(trigger)}", keywords._replace(triggers=rest)
    for anti, _ in Counter(filter(None, (a.suppressed_by for _, a in missed))).most_common(10):
        rest = tuple(other for other in keywords.anti_triggers if other != anti)
        yield f"drop the anti-trigger {quoted(anti)}", keywords._replace(anti_triggers=rest)
    if false and not keywords.whole_words:
        yield "match whole words, if your router can", keywords._replace(whole_words=True)
    for phrase in _telling_phrases([query.text for query, _ in missed], negatives):
        yield f"add {quoted(phrase)}", keywords._replace(triggers=(*keywords.triggers, phrase))
    for phrase in _telling_phrases([query.text for query, _ in false], positives):
        more = (*keywords.anti_triggers, phrase)
        yield f"add the anti-trigger {quoted(phrase)}", keywords._replace(anti_triggers=more)


def _telling_phrases(among: Sequence[str], others: Sequence[str]) -> list[str]:
    """Words and pairs that several of `among` share, and none of `others` holds."""
    counts: Counter[str] = Counter()
    for text in among:
        found = [word if word not in STOP_WORDS else "" for word in words(text)]
        pairs = [f"{one} {two}" for one, two in pairwise(found) if one and two]
        counts.update(dict.fromkeys([*pairs, *(word for word in found if len(word) > 3)], 1))
    elsewhere = "\n".join(others).casefold()
    common = (phrase for phrase, count in counts.most_common(50) if count >= _MIN_SUPPORT)
    return [phrase for phrase in common if phrase not in elsewhere][:_CANDIDATES]
