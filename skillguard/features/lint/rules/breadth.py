"""Descriptions that claim every request."""

import re
from collections.abc import Iterator
from functools import lru_cache

from skillguard.core.finding import Finding, Rule, quoted
from skillguard.core.skill import Skill
from skillguard.text.clauses import sentences, split_exclusions
from skillguard.text.words import STOP_WORDS, words

DESCRIPTION_OVER_BROAD = Rule(
    "description-over-broad",
    "warning",
    "descriptions",
    "A description claims every request",
    "A model takes it at its word, and loads the skill in place of the right one.",
    "Name the requests that the skill is for, and delete the claim to all others.",
    bad="description: Formats SQL. Use for any task, whatever the topic.",
    good="description: Formats SQL. Use for any task that tidies a SQL query.",
)

# Words that fit any skill at all. A sentence made only of them narrows nothing down.
_VAGUE = """
able absolutely across activate agent almost always answer anyone anything anytime anywhere apply
appropriate area arise ask assist assistant automatically basically begin best big broad call case
catch chance chat check choice choose circumstance code come complex concern consult consider
context conversation cover daily day deal default developer development discussion doc document
domain done doubt else end engineering even ever every everyday everyone everything everywhere
exception fallback field file fine fire first fit general get give go good great handle happen help
helpful ideal inquiry incoming input instruction interaction invoke involve issue job keep kind
large let literally load made make manner matter may mention message might must nearly need new
often one open option perfect pick possible practically prefer priority proactively problem
programming project prompt purpose query question reach regardless relevant remotely reply request
respond response run say scenario send session simple single situation size skill small software
solution somebody someone something sort start step stuff subject suitable suited take talk task
technical text thing time tool topic trigger try turn type universal unsure use useful user
virtually want way whatever whatsoever whenever wherever whether without work workflow write
"""
_VAGUE_WORDS = frozenset(_VAGUE.split())
_ENDINGS = ("", "s", "es", "d", "ed", "ing", "ly")
SWEEP = (
    r"\b(?:any(?:thing|time|where|one)?|every(?:thing|where|one|day)?|all|each|always"
    r"|wh(?:at|en|er|ich)ever|regardless|irrespective|no matter|default|fallback|universal\w*"
    r"|general(?:ly)?|in doubt|unsure|go-to|unconditional\w*|most|broad\w*|wide|liberal\w*"
    r"|(?:over|before|ahead of|instead of|than) (?:the )?other)\b"
)
# These claim everything, whatever else their sentence says.
_BOUNDLESS = (
    r"\b(?:(?:regardless of|irrespective of|no matter|whatever) (?:what )?(?:the |its |their )?"
    r"(?:topic|subject|domain|relevance|user (?:asks|says|wants))"
    r"|(?:even (?:if|when|for)|whether or not)(?: \S+){0,5} (?:unrelated|irrelevant|off-topic)"
    r"|(?:related|relevant) or not|on any (?:topic|subject)(?=[.,;]|$)"
    r"|(?:for|on|to) (?:every|all|any) (?:single )?(?:user )?"
    r"(?:request|message|prompt|conversation)s?(?=[.;]|$))"
)
ABOUT_FIRING = (
    r"\b(?:use|used|useful|trigger|invok|activat|load|fire|appl[iy]|select|pick|choos|choice|consult"
    r"|prefer|reach|consider|suit|good|great|ideal|handl|help|assist|cover|works?\b|relevant|go-to"
    r"|default|request|task|question|quer[iy]|prompt|message|topic|anything|everything|whatever"
    r"|scope|mention|conversation|chat|turn\b|switch|enabl|run (?:it|this)|warrant|qualif|treat)"
)
# Every pattern above needs one of these, so most descriptions are passed without compiling any.
_CUES = (
    *("any", "ever", "all", "each", "always", "regardless", "irre", "matter", "default", "doubt"),
    *("universal", "general", "unsure", "go-to", "uncond", "most", "broad", "wide", "liberal"),
    *("other", "relate", "relevant", "off-topic"),
)


def check_breadth(skill: Skill) -> Iterator[Finding]:
    text = f"{skill.description} {skill.when_to_use}"
    if skill.model_invocable and (claim := sweeping_claim(text)):
        message = f"the description is over-broad: {quoted(claim)}"
        yield DESCRIPTION_OVER_BROAD.at(skill.path, skill.frontmatter.line("description"), message)


def sweeping_claim(text: str) -> str | None:
    """A sentence such as "Use for any task"."""
    if not any(map(text.lower().__contains__, _CUES)):
        return None
    for sentence in sentences(text):
        if (_sweeps(sentence) and not specific_words(sentence)) or re.search(
            _BOUNDLESS, sentence.lower()
        ):
            claims, exclusions = split_exclusions(sentence)
            if not exclusions or (claims != sentence and sweeping_claim(claims)):
                return sentence
    return None


def _sweeps(clause: str) -> bool:
    """Whether the clause says that the skill applies widely, narrowed by a subject or not."""
    lowered = clause.lower()
    return bool(re.search(SWEEP, lowered) and re.search(ABOUT_FIRING, lowered))


def specific_words(text: str) -> list[str]:
    return [w for w in words(text) if not (w in STOP_WORDS or w.isdigit() or _is_vague(w))]


@lru_cache(maxsize=4096)
def _is_vague(word: str) -> bool:
    roots = (word.removesuffix(ending) for ending in _ENDINGS)
    return any(not _VAGUE_WORDS.isdisjoint((r, r + "e", r[:-1] + "y")) for r in roots)
