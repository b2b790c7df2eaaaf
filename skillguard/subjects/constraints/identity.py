"""Ids that survive edits elsewhere in the file, renumbering, rewrapping and a moved skill."""

import hashlib

from skillguard.subjects.constraints.grammar import unmarked
from skillguard.text.words import STOP_WORDS, words


def constraint_id(name: str, text: str) -> str:
    """A few words for the reader and a hash for the rest. `name` is the file within the skill."""
    wording = words(unmarked(text))
    digest = hashlib.sha256(" ".join([name.lower(), *wording]).encode(errors="replace")).hexdigest()
    telling = [word[:12] for word in wording if word.isascii() and word not in STOP_WORDS]
    return "-".join([*telling[:3], digest[:6]])
