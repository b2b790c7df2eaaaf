"""Whether the description says what the skill does and when to use it."""

import re
from collections.abc import Iterator

from skillguard.core.finding import Finding, Rule, quoted
from skillguard.core.skill import Skill

NO_PURPOSE = Rule(
    "description-no-purpose",
    "warning",
    "descriptions",
    "The description does not say what the skill does",
    "The description is all that a model sees before it chooses. One that gives only the "
    "occasion is noted at level info, since some authors write that way on purpose.",
    "Open with a verb and its object: what the skill does, and to what.",
    bad="description: A helpful skill for various tasks.",
    good="description: Fills in PDF forms from a table. Use when given a form to complete.",
)
NO_OCCASION = Rule(
    "description-no-when",
    "info",
    "descriptions",
    "The description does not say when to use the skill",
    "A model matches the user's request against the occasions named here. Skills that have "
    "`when_to_use` or keyword triggers, or that only a user can invoke, are exempt, as are "
    "descriptions not in English. Many imply the occasion, so it warns only in the change that "
    "takes it away, and in the hook for descriptions.",
    "Add a sentence such as `Use when the user asks to …`.",
    bad="description: Fills in PDF forms from a table.",
    good="description: Fills in PDF forms from a table. Use when given a form to complete.",
)
VAGUE_LIMIT = Rule(
    "description-vague-limit",
    "warning",
    "descriptions",
    "The description hints at a limit without naming it",
    "A vague limitation makes a model hesitate on every request, which is worse than none.",
    "Name the limit, or delete the phrase.",
    bad="description: Fills in PDF forms. Use when given one. May not work in some cases.",
    good="description: Fills in PDF forms. Use when given one. Not for scanned pages.",
)

_OCCASION_WORDS = frozenset({"when", "whenever", "trigger", "triggers", "triggered", "if"})
_OCCASION = (
    r"\b(?:use|used|useful|invoked?|activates?|apply|applies|load|ideal|best|perfect|run)\b"
    r"[\w -]{0,25}?\b(?:for|to|before|after|during|while|on|at|any ?time|proactively)\b"
    r"|\bfor (?:requests|questions|tasks|any|anyone|users)\b|\b(?:user|you) (?:asks?|wants?|needs?)"
)
_EMPTY = """
a all an and any anything assist assistant assists be description do does everything for general
goes good handles help helper helpful helps here in is it many misc my needed new of on or
placeholder purpose skill some stuff task tasks tbd that the thing things this to todo tool use
used useful user utilities utility various when with work works you
"""
_FOREIGN = """
cuando quando para con com una uma los las del que les des une pour avec quand dans und der die das
wenn für mit oder een het voor wanneer per della untuk dan yang
"""
_EMPTY_WORDS, _FOREIGN_WORDS = frozenset(_EMPTY.split()), frozenset(_FOREIGN.split())
_VAGUE_HINTS = ("may ", "might ", "limitation", "restriction", "always", "some ", "certain ")
_VAGUE_LIMIT = (
    r"\b(?:(?:may|might) (?:not (?:always )?(?:work|be accurate|be reliable)|(?:sometimes )?fail)"
    r"(?: \w+ly| well)?(?: (?:in|for|with|on) (?:some|certain|all|every) \w+| sometimes)?"
    r"|(?:does not|doesn't|won't) always work|results may vary"
    r"|(?:has|have|with) (?:some |certain |a few )?limitations"
    r"|(?:some|certain) (?:limitations|restrictions)(?: may)?(?: apply| exist)?"
    r"|(?:some|certain) \w+ (?:may|might|are) not (?:be )?(?:supported|work))(?=\s*(?:[.,;)]|$))"
)


def check_description(skill: Skill) -> Iterator[Finding]:
    text = skill.description.lower()
    if not text:
        return
    path, line = skill.path, skill.frontmatter.line("description")
    words = [word.strip(".,:;!?()\"'*") for word in text.split()]
    if not _is_english(text, words):
        return
    specific = set(words) - _EMPTY_WORDS - {skill.name, ""}
    if len(specific) < 2 or text.startswith(("todo", "replace with", "[todo")):
        yield NO_PURPOSE.at(path, line, f"the description {quoted(text)} says too little", key="")
        return
    if text.startswith(("use when", "use this when", "use this skill when")) and ". " not in text:
        message = "the description says when to use the skill, but not what it does"
        yield NO_PURPOSE.at(path, line, message, severity="info", key="")
    is_exempt = skill.when_to_use or skill.triggers or skill.is_manual or skill.is_explicit_only
    if not is_exempt and _OCCASION_WORDS.isdisjoint(words) and not re.search(_OCCASION, text):
        yield NO_OCCASION.at(path, line, "the description does not say when to use the skill")
    if any(hint in text for hint in _VAGUE_HINTS) and (vague := re.search(_VAGUE_LIMIT, text)):
        yield VAGUE_LIMIT.at(path, line, f"{quoted(vague[0])} does not say what the limit is")


def _is_english(text: str, words: list[str]) -> bool:
    if not text.isascii() and sum(c.isalpha() and not c.isascii() for c in text) > len(text) / 10:
        return False
    return len(_FOREIGN_WORDS.intersection(words)) < 2
