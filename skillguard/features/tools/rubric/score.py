"""From a reading to scores from 1 to 5."""

from collections.abc import Mapping
from typing import NamedTuple

from skillguard.features.tools.rubric.reading import Reading

SMELL_BELOW = 3
# A component that nothing in the text speaks to is a smell, however much else is said.
_NEEDS = {
    "purpose": ("summary",),
    "guidelines": ("usage", "boundary"),
    "limitations": ("limit",),
    "parameters": ("parameter",),
}


class Scale(NamedTuple):
    weights: Mapping[str, float]
    steps: tuple[float, float, float, float]
    """The weighted sums at which the score becomes 2, 3, 4 and 5."""


def prose_scores(reading: Reading, scales: Mapping[str, Scale]) -> dict[str, int]:
    features = reading.features()
    scores = {}
    for component, scale in scales.items():
        total = sum(weight * features[name] for name, weight in scale.weights.items())
        score = 1 + sum(total >= step for step in scale.steps)
        if score == SMELL_BELOW and _is_rounded(reading, component):
            score += 1
        scores[component] = min(score, ceiling(reading, component))
    if reading.vague:
        scores["limitations"] = max(1, scores["limitations"] - 1)
    # Prose that says what, when and within which limits is complete, however brief.
    if min(scores["purpose"], scores["guidelines"], scores["limitations"]) >= SMELL_BELOW:
        for component in ("examples", "length"):
            floor = min(SMELL_BELOW, ceiling(reading, component))
            scores[component] = max(scores[component], floor)
    return scores


def _is_rounded(reading: Reading, component: str) -> bool:
    """Whether it has the parts that the rubric asks of a 4, however briefly they are put."""
    if component == "purpose":
        return bool(reading.having("returns")) and len(reading.facts) > 2
    if component == "guidelines":
        return bool(reading.having("boundary")) and len(reading.having("usage", "boundary")) > 1
    return component == "limitations" and len(reading.having("limit")) > 1


def ceiling(reading: Reading, component: str) -> int:
    """The best score that the kinds of statement present allow."""
    if not reading.facts:
        return 1
    if component in _NEEDS and not reading.having(*_NEEDS[component]):
        return 2
    if component == "examples":
        return 1 if reading.example_share > 0.9 else 2 if reading.example_share > 0.65 else 5
    if component == "purpose" and not reading.having("returns"):
        return 4
    return 4 if component == "guidelines" and not reading.having("boundary") else 5
