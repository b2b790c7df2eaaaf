"""One message, judged."""

import re
from collections.abc import Collection, Sequence
from typing import get_args

from skillguard.features.errors.model import Assessment, LeakKind
from skillguard.features.errors.wording.elements import find_elements
from skillguard.features.errors.wording.leaks import find_leaks

_MAX_PROSE = 4000
_MAX_SEARCHED = 100_000
_FRAME_STARTS = ("at ", 'File "', "Traceback (", "The above exception", "During handling")
_NOISE_STARTS = ("For further information visit", "cmdline:", "goroutine ")
_NOT_INPUTS = ("{exception}", "{error}", "{message}", "{stack trace}", "{secret}")
# The program broke, which says nothing of what was wrong with the call.
_CRASHES = (
    "' object |is not a function|Cannot read propert|Cannot set propert|Cannot destructure|"
    "index out of range|by zero|[object Object]|is not defined|is not iterable|nil pointer|"
    "NullPointer|unsupported operand|can only concatenate|to unpack|indices must be|unhashable|"
    "recursion depth|call stack size|() missing|() got |() takes |() argument|between instances|"
    "has no attribute|has no len|Cannot convert undefined|local variable|Object reference not"
)


def assess(
    text: str,
    sent: Sequence[str] = (),
    exposes: Collection[LeakKind] | None = None,
    parameters: Sequence[str] = (),
) -> Assessment:
    """`sent` is what the caller sent. `exposes` is given for text from source, and only then."""
    text = text[:_MAX_SEARCHED].replace("\xa0", " ")
    if "\x1b" in text:
        text = re.sub(r"\x1b\[[\d;]{0,20}m", "", text)
    body = None
    if '{"' in text or "{\n" in text or "{ " in text:
        from skillguard.features.errors.wording.bodies import read_body

        body = read_body(text)
    searched = body.everything if body else text.replace("\\n", "\n").replace('\\"', '"')
    for own in sent:
        if len(own) > 12:  # A caller's own query, handed back, is no leak.
            searched = searched.replace(own, " ")
    leaks = {*find_leaks(searched, written=exposes is not None), *(exposes or ())}
    prose = _without_internals(body.prose if body else text, bool(leaks) and exposes is None)
    if exposes is not None:
        for placeholder in _NOT_INPUTS:
            prose = prose.replace(placeholder, "")
    problem, names_input, detail, recovery = find_elements(prose[:_MAX_PROSE], sent, parameters)
    if body:
        names_input |= body.names_input
        detail |= body.gives_detail
        recovery |= body.gives_recovery
    ordered = tuple(kind for kind in get_args(LeakKind) if kind in leaks)
    return Assessment(problem, names_input, detail, recovery, ordered)


def _without_internals(text: str, leaks: bool) -> str:
    """Frames are full of paths and words that would pass for the four elements."""
    kept = []
    in_frames = False
    for line in text.split("\n"):
        bare = line.strip()
        indented = line[:1] in (" ", "\t")
        starts_frame = leaks and bare.startswith(_FRAME_STARTS) and (indented or bare[0] != "a")
        in_frames = starts_frame or (in_frames and indented)
        crashed = leaks and any(sign in line for sign in _CRASHES.split("|"))
        if not (in_frames or crashed or bare.startswith(_NOISE_STARTS)):
            kept.append(line)
    return "\n".join(kept)
