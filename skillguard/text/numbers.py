"""Ratios, their uncertainty, and how they are shown."""

import math


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def wilson_interval(successes: int, trials: int) -> tuple[float, float] | None:
    """The 95% Wilson score interval."""
    if not trials:
        return None
    z = 1.959963984540054
    centre = (successes + z * z / 2) / (trials + z * z)
    spread = z * math.sqrt(successes * (trials - successes) / trials + z * z / 4) / (trials + z * z)
    return (
        0.0 if successes == 0 else centre - spread,
        1.0 if successes == trials else centre + spread,
    )


def decimal(value: float | None, *thresholds: float) -> str:
    """Two decimals, or more where rounding would pass it off as 0, 1 or a threshold."""
    return "–" if value is None else _distinct(value, 2, (0, 1, *thresholds))


def percent(value: float | None, *thresholds: float) -> str:
    if value is None:
        return "–"
    return _distinct(value * 100, 0, (0, 100, *(limit * 100 for limit in thresholds))) + "%"


def _distinct(value: float, digits: int, landmarks: tuple[float, ...]) -> str:
    others = [mark for mark in landmarks if not math.isclose(mark, value)]
    while digits < 6 and any(round(mark, digits) == round(value, digits) for mark in others):
        digits += 1
    return f"{value:.{digits}f}"
