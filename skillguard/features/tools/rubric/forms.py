"""The sentence forms in which a tool speaks of itself, and what each goes on to say.

A marker such as "ideal for" may be said of anything. These forms have the tool as their subject or
object, so what follows them is about the tool even when it shares no word with it.
"""

import re
from typing import Literal, NamedTuple

_TOOL = r"(?:it|this(?: tool| function| command| action)?|the tool)"
_OCCASION = r"(?:only )?(?:when(?:ever)?|if|before|after|once|to|for|as|at|first|while)\b"
_ADVERB = r"(?:(?:also|always|only|just|note:|you (?:must|should|can)(?: always)?) )*"
_USE = re.compile(
    rf"(?i){_ADVERB}(?:(?:do not |don't |never )?(?:use|call|run|choose|pick|invoke)(?: {_TOOL})?"
    rf"|(?:{_TOOL} )?(?:is |can be |should be )?(?:used|useful|called|meant|intended))"
    rf" {_OCCASION}"
)
_DENIAL = re.compile(
    rf"(?i){_ADVERB}(?:{_TOOL} )?(?:(?:does|will|can) ?not|doesn't|won't|can't|never|only|requires"
    r"|fails (?:if|when|for|on))\b"
)
_RESULT = re.compile(rf"(?i)(?:{_TOOL} )?returns\b")
# "when a plot is given up": the clause has a subject of its own, and is no bare wish to call.
_EVENT = re.compile(r"(?i)(?:when(?:ever)?|if|once|after|before) (?:an?|the|its|their) (?!user)\w")


class Claim(NamedTuple):
    role: Literal["usage", "limit", "returns"]
    rest: str
    is_event: bool = False


def claim_in(sentence: str) -> Claim | None:
    text = sentence.replace("*", "")
    if use := _USE.match(text):
        is_event = bool(_EVENT.match(text, text.rfind(" ", 0, use.end()) + 1))
        return Claim("usage", text[use.end() :], is_event)
    if denial := _DENIAL.match(text):
        return Claim("limit", text[denial.end() :])
    result = _RESULT.match(text)
    return Claim("returns", text[result.end() :]) if result else None
