"""Figures as text."""


def points(difference: float | None) -> str:
    return "–" if difference is None else f"{signed(difference)} points"


def signed(difference: float) -> str:
    return f"{round(difference * 100):+d}".replace("+0", "0")


def dollars(amount: float | None) -> str:
    return "–" if amount is None else f"${amount:,.{2 if amount >= 0.1 or not amount else 3}f}"


def tokens(count: float | None) -> str:
    if count is None:
        return "–"
    return (
        f"{count / 1e6:,.1f}M" if count >= 1e6 else f"{count / 1e3:.{0 if count >= 1e4 else 1}f}k"
    )


def duration(seconds: float | None) -> str:
    if seconds is None:
        return "–"
    return f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:.0f} min"
