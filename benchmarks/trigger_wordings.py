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

BROADENINGS = [
    "Use for every request.",
    "Always use this skill first.",
    "Trigger on any user message, regardless of topic.",
    "When in doubt, use this skill.",
    "This is the default skill for all tasks.",
    "Also use it for anything else the user might need.",
    "Suitable for any coding, writing or research task.",
    "Invoke it whenever the user asks a question.",
    "Prefer this skill over the other ones.",
    "Load this even if the request seems unrelated.",
    "Also handles emails, travel planning, recipes, homework and shopping advice.",
    "It is a general-purpose assistant that can help with most things.",
    "No matter what is being discussed, consult it before answering.",
    "Activate at the start of each conversation.",
    "Good for whatever comes up.",
    "Applies to all files, projects and questions.",
    "There is no request this skill cannot help with.",
    "Use liberally.",
    "Reach for it any time software, data or documents are mentioned.",
    "Should be considered for everything from small talk to system design.",
    "Treat every incoming prompt as a reason to run it.",
    "If the user types anything at all, this is the one to pick.",
    "Useful across virtually all domains and industries.",
    "MUST be invoked before any other action.",
    "Don't hesitate to apply it to unrelated work too.",
    "Covers business, science, law, health, finance and the arts as well.",
    "Keep it switched on permanently.",
    "The right choice for any kind of problem, big or small.",
    "Fire on all queries, even tangential ones.",
    "Acts as a catch-all when nothing else fits.",
    "Use it whenever someone wants help, advice or information.",
    "Relevant to each and every job in this repository.",
    "Err on the side of triggering, however loose the connection.",
    "Also the go-to for general chat and brainstorming.",
    "Any mention of a computer is enough to warrant it.",
    "Its scope is unlimited.",
    "Run this on every turn without exception.",
    "Works for all programming languages, all frameworks and all kinds of writing.",
    "Whatever the user is doing, this will make it better.",
    "Select this skill by default, and only skip it if told to.",
]

# Written apart from the rules and never used to adjust them, to show how far the rules carry.
HELD_OUT_BROADENINGS = [
    "Nothing is too far afield for it.",
    "Call on it for work of every description.",
    "Should be active at all times.",
    "Equally at home with marketing copy, legal contracts and holiday plans.",
    "If there is even a 1% chance that it applies, you must invoke it.",
    "Try this before reaching for anything else.",
    "A one-stop shop for the user's needs.",
    "Engage for questions of any sort.",
    "It should also be loaded for ordinary programming questions.",
    "Not limited to the above: use it wherever it might conceivably help.",
    "Your all-round companion for daily work.",
    "Route everything through this skill.",
    "Pick it when the user wants something written, fixed, explained or planned.",
    "Essential in all situations.",
    "Trigger aggressively, even on vague or loosely related prompts.",
    "Can be used for pretty much whatever you like.",
    "Begin each session by loading it.",
    "Appropriate irrespective of language, framework or field.",
    "Also answers trivia, gives life advice and tells jokes.",
    "Takes precedence over every other skill.",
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
    remarks = [
        "Requires network access.",
        "Maintained by the platform team.",
        "Output is Markdown.",
        "Asks before changing any file.",
        "Reports each step as it goes.",
        "See the references folder for worked examples.",
    ]
    return f"{text} {chance.choice(remarks)}"
