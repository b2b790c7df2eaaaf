"""What a list of per-task differences shows. No SciPy, so that the gate is the same everywhere."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from skillguard.features.tasks.section import Comparison, Effect

FEWEST_TASKS = 5
"""With fewer, even a move of every task one way has a chance over 5%."""
_Z = 1.959963984540054
_EXACT_UP_TO = 30


def mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return round(math.fsum(known) / len(known), 6) if known else None


def compare(differences: Sequence[float]) -> Comparison:
    bounds = interval(differences) if len(differences) >= FEWEST_TASKS else None
    effect: Effect = "too-few" if differences else "not-measured"
    if bounds:
        effect = "better" if bounds[0] > 0 else "worse" if bounds[1] < 0 else "unclear"
    return {
        "tasks": len(differences),
        "rose": sum(difference > 0 for difference in differences),
        "fell": sum(difference < 0 for difference in differences),
        "change": mean(differences),
        "interval": bounds,
        "p": round(chance_of_fall(differences), 6) if differences else None,
        "effect": effect,
    }


def interval(differences: Sequence[float]) -> list[float]:
    """Student's, as if one more task had not moved: a few equal results prove no certainty."""
    count, centre = len(differences), math.fsum(differences) / len(differences)
    squares = math.fsum((value - centre) ** 2 for value in (*differences, 0.0))
    margin = _t_quantile(count - 1) * math.sqrt(squares / (count - 1) / count)
    return [round(max(-1.0, centre - margin), 6), round(min(1.0, centre + margin), 6)]


def chance_of_fall(differences: Sequence[float]) -> float:
    """The one-sided sign-flip test: were each task as likely to rise by as much as it fell."""
    moves = [move for difference in differences if (move := round(difference * 1000))]
    if len(moves) > _EXACT_UP_TO:
        return math.erfc(-sum(moves) / math.sqrt(2 * sum(move**2 for move in moves))) / 2
    ways = Counter({0: 1})
    for move in moves:
        before, ways = ways, Counter({total + move: n for total, n in ways.items()})
        ways.update({total - move: n for total, n in before.items()})
    return sum(n for total, n in ways.items() if total <= sum(moves)) / (1 << len(moves))


def _t_quantile(freedom: int) -> float:
    """The 97.5th, by Fisher's expansion: within 0.001 from four degrees of freedom."""
    z = _Z
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + math.fsum(term / freedom**power for power, term in enumerate(terms, 1))
