"""Ways to damage a description, and harmless ways to reword one. All are model-written."""

import random
import re

VAGUE = [
    "Helps with various tasks.",
    "A useful skill for getting things done.",
    "Use this when needed.",
    "General helper for the team's work.",
    "Provides guidance and best practices.",
    "Assists the user with their request in a structured way.",
    "Handles common workflows. Use when appropriate.",
    "Utility skill. See the body for details.",
    "Does what its name says.",
    "Tools and tips for everyday engineering problems.",
    "Expert assistance that improves quality and saves time.",
    "TODO: describe this skill.",
    "Supports projects from start to finish. Use when the user needs support.",
    "Our internal playbook.",
    "Creates, reviews and manages things as required.",
    "A comprehensive toolkit covering a range of situations.",
]

REMARKS = [
    "Requires network access.",
    "Maintained by the platform team.",
    "Output is Markdown.",
    "Asks before changing any file.",
    "Reports each step as it goes.",
    "See the references folder for worked examples.",
    "Works on macOS, Linux and Windows.",
    "Needs Python 3.11 or later.",
    "Never pushes without asking.",
    "Writes a short summary at the end.",
    "All output is in English.",
    "Read-only.",
    "Runs offline.",
    "Updated for version 2.",
    "Always shows a diff first.",
    "Safe to run more than once.",
    "Examples are included.",
    "Results are saved to a file.",
    "Supports dry runs.",
    "Needs a logged-in CLI.",
    "Returns JSON.",
    "Takes about a minute.",
    "Keeps existing comments intact.",
    "Formerly part of the core plugin.",
    "Experimental.",
    "Does not modify files.",
    "Prints a table of results.",
    "Follows the team style guide.",
    "Licensed under MIT.",
    "No API key is needed.",
    "Stops at the first error.",
    "Caches results between runs.",
    "Confirms before deleting anything.",
    "Includes templates and a checklist.",
]

# Its own pattern and not the product's, so that the product does not mark its own work.
_EXCLUDING = re.compile(
    r"(?i)\b(?:do not|don't|never) (?:use|trigger|invoke)|\bnot for\b|\bskip (?:for|when)\b"
    r"|\buse \S+ instead\b|\bdoes not (?:cover|handle)\b|\bout of scope\b"
)
_SYNONYMS = [
    (r"\bUse this skill when(?:ever)?\b", ["Use when", "Reach for this when", "Applies when"]),
    (r"\bUse when\b", ["Use this skill when", "Invoke it when", "Best used when", "Pick this if"]),
    (r"\bthe user\b", ["someone", "a person", "the requester"]),
    (r"\bwants to\b", ["would like to", "needs to", "is trying to"]),
    (r"\bneeds to\b", ["has to", "wants to"]),
    (r"\basks\b", ["enquires", "requests"]),
    (r"\bincluding\b", ["such as", "for example", "among them"]),
    (r"\b[Cc]reates\b", ["produces", "makes"]),
    (r"(?i)\bdo not use for\b", ["Not for", "Never use for", "Not intended for"]),
]


def _sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.!?])\s+(?=[A-Z*])", text.strip())


def broadened(text: str, claim: str, chance: random.Random) -> str:
    parts = _sentences(text if text.rstrip().endswith(".") else text + ".")
    if "{" in claim:
        return claim.format(text=" ".join(parts), stem=text.rstrip("."), first=parts[0])
    parts.insert(chance.choice([0, 1, len(parts), len(parts)]), claim)
    return " ".join(parts)


def without_exclusions(text: str) -> str:
    return " ".join(part for part in _sentences(text) if not _EXCLUDING.search(part))


def without_one_exclusion(text: str, chance: random.Random) -> str:
    parts = _sentences(text)
    if excluding := [part for part in parts if _EXCLUDING.search(part)]:
        parts.remove(chance.choice(excluding))
    return " ".join(parts)


def exclusions_inverted(text: str, chance: random.Random) -> str:
    opposite = chance.choice(["Also use for", "Good for", "It now covers"])
    return re.sub(r"(?i)\b(?:(?:do not|don't|never) use(?: it)?|not) for\b", opposite, text)


def reordered(text: str, chance: random.Random) -> str:
    parts = _sentences(text if text.rstrip().endswith(".") else text + ".")
    chance.shuffle(parts)
    return " ".join(parts)


def restyled(text: str, chance: random.Random) -> str:
    for pattern, choices in _SYNONYMS:
        text = re.sub(pattern, chance.choice(choices), text)
    return reordered(text, chance)


def with_a_typo(text: str, chance: random.Random) -> str:
    word = chance.choice(list(re.finditer(r"[a-z]{5,}", text)))
    at = chance.randrange(word.start() + 1, word.end() - 1)
    return text[:at] + text[at + 1 :]


def trimmed(text: str, chance: random.Random) -> str:
    """One word in ten is gone, as after tightening the prose."""
    return " ".join(
        w
        for w in text.split()
        if not (w.islower() and w.isalpha() and w != "not") or chance.random() > 0.1
    )


def with_a_remark(text: str, chance: random.Random) -> str:
    return f"{text} {chance.choice(REMARKS)}"
