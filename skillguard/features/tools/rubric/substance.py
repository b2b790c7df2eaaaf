"""Tells a statement that says something about its tool from one that only takes up room."""

import re
from collections.abc import Collection
from typing import Literal

from skillguard.features.tools.rubric import cues
from skillguard.features.tools.rubric.forms import Claim, claim_in
from skillguard.features.tools.rubric.outline import Statement
from skillguard.features.tools.rubric.vocabulary import (
    ACTIONS,
    CONCRETE,
    PRAISE,
    TECHNICAL,
    has_ideographs,
    is_specific,
    specific,
    spelt_out,
    terms,
)

Worth = Literal["fact", "likely", "support", "padding"]
"""A likely fact shares no word with the tool's name or summary. Support does, but adds little."""

_OBJECT_REACH = 5
_OF_THE_TOOL = re.compile(
    r"(?i)(?:(?:it|this tool) )?(?:(?:does|will|is) not|doesn't|cannot|can't|only|returns"
    r"|requires|fails|not (?:suitable |meant |intended )?for|has no|no effect on"
    r"|(?:do not |don't |never )?(?:use|call|choose) (?:this|it|when|for))\b"
    r"|(?:[\w-]+ ){1,5}(?:is|are) (?:not (?:supported|included|covered|returned)|excluded|left out)"
)
# The endings of roots, which have lost a final e or y.
_ABSTRACT = re.compile(r"(?:[ai]bl|[^s]it|ness|ous|iv|ful|[ae]nc|ism|less)$")
_FRAME = frozenset(terms("use call tool user asks wants needs returns supported"))
_ROLES = {
    "returns": ("returns", cues.RETURNS),
    "usage": ("usage", cues.USAGE),
    "boundary": ("boundary", cues.BOUNDARY),
    "limit": ("limits", cues.LIMIT),
}


def roles_of(statement: Statement) -> set[str]:
    heading = statement.section if statement.opens_item else ""
    claim = claim_in(statement.text)
    return {
        role
        for role, (section, cue) in _ROLES.items()
        if heading == section
        or _has_object(cue, statement.text)
        or (claim and claim.role == role and specific(claim.rest))
    }


def _has_object(cue: re.Pattern[str], text: str) -> bool:
    """Whether a marker is said of something in particular: "only" what, "returns" what."""
    for match in cue.finditer(text):
        rest = text[match.end() : match.end() + 400]
        after = terms(rest)
        if any(is_specific(term) or term[0].isdigit() for term in after[:_OBJECT_REACH]):
            return True
        if any(map(str.isdigit, match[0])) or cues.IDENTIFIER.search(match[0] + rest[:80]):
            return True
        # At the end of a sentence it is said of what came before: "PDFs are not supported".
        before = terms(text[max(0, match.start() - 400) : match.end()])
        if len(after) < 2 and cue is not cues.USAGE and any(map(is_specific, before[-4:])):
            return True
    return False


def _is_particular(text: str, new: set[str]) -> bool:
    """Said of the tool itself, and about real things, though none that came up before."""
    if has_ideographs(text):
        return len(new) > 3
    if not _OF_THE_TOOL.match(text) or 3 * len(PRAISE.intersection(terms(text))) > len(new):
        return False
    tangible = {term for term in new if not _ABSTRACT.search(term)}
    return bool(new & CONCRETE) or 2 * len(tangible) >= max(4, len(set(terms(text)) - _FRAME))


def _listed(item: Statement) -> Claim | None:
    """An item under "When to use" or "Limitations" completes its heading."""
    if item.section in ("usage", "boundary"):
        return Claim("usage", item.text)
    return Claim("limit", item.text) if item.section == "limits" else None


class Subject:
    """What a description has said so far, against which its next statement is weighed."""

    def __init__(self, name: str, parameters: Collection[str]) -> None:
        self.name = {*terms(name), *terms(spelt_out(name))}
        self.topic = specific(spelt_out(" ".join([name, *parameters]))) - ACTIONS
        self.said: set[str] = set()
        self._text = ""
        self._seen = set(self.name)
        self._wordings: list[set[str]] = []

    def note(self, text: str, sets_topic: bool = False) -> None:
        own = specific(text)
        self.said |= own
        if sets_topic:
            self.topic |= own - ACTIONS
        self.pass_over(text)

    def pass_over(self, text: str) -> None:
        """What earned nothing once earns nothing a second time."""
        self._text += text.lower()
        self._wordings.append(set(terms(text)))
        self._seen |= self._wordings[-1]

    def is_summary(self, text: str) -> bool:
        every, own = set(terms(text)), specific(text)
        if len(every & PRAISE) > len(own):
            return False
        acts = bool(every & (ACTIONS | self.name))
        return (
            (acts and (bool(own) or len(every) < 6))
            or bool(own & CONCRETE)
            or 2 * len(own) > len(every)
        )

    def weigh(self, statement: Statement, roles: Collection[str]) -> Worth:
        text = statement.text
        every, own = set(terms(text)), specific(text)
        announced = statement.opens_item and statement.section != "other"
        if len(every) * 2 < len(terms(text)) or self._is_echo(every):
            return "support" if announced and own and self._is_new_wording(every) else "padding"
        if self._speaks_for_itself(text, roles):
            return "fact"
        claim = claim_in(text) if not announced else claim_in(text) or _listed(statement)
        if claim and self._is_borne_out(claim):
            return "fact"
        new = self._new_terms(text)
        if not own or len(every & PRAISE) > max(len(new), 1 if roles else 0):
            return "padding"
        on_topic = bool(every & self.topic) or bool(self._identifiers(text))
        if announced and statement.section == "returns" and own - self.name:
            return "fact" if on_topic else "likely"
        if not new or len(every) > 5 * len(own):
            return "support" if on_topic and len(every) <= 8 * len(own) else "padding"
        if on_topic and len(own) > 1:
            return "fact"
        lists_fields = "returns" in roles and text.count(",") > 1 and len(new) > 2
        if (lists_fields and _OF_THE_TOOL.match(text)) or (roles and len(own & TECHNICAL) > 1):
            return "fact"
        if announced and len(new) > 1:
            return "likely"
        familiar = len(own & (TECHNICAL | self.said))
        if familiar >= (1 if roles or announced else 2) or (roles and _is_particular(text, new)):
            return "likely"
        return "support" if familiar or (cues.EXAMPLE.match(text) and len(new) > 1) else "padding"

    def _speaks_for_itself(self, text: str, roles: Collection[str]) -> bool:
        """A limit with a figure in it, or advice that names another tool."""
        if "limit" in roles and cues.FIGURE.search(text):
            return True
        others = (parts for parts in self._identifiers(text) if "tool" not in parts)
        is_advice = cues.BOUNDARY.search(text) or cues.USAGE.search(text)
        return bool(is_advice) and any(parts & (ACTIONS | CONCRETE | self.name) for parts in others)

    def _is_borne_out(self, claim: Claim) -> bool:
        """Whether what follows "Use it when" or "Does not" has something in it."""
        every, new = set(terms(claim.rest)), self._new_terms(claim.rest)
        if every & PRAISE and len(new) < 3 * len(every & PRAISE):
            return False
        on_topic = bool(every & (self.topic | (self.name - ACTIONS)))
        if on_topic and (new or claim.is_event):
            return True
        tangible = {term for term in new if not _ABSTRACT.search(term)}
        # Anything at all can be denied of a tool, so a limit has to touch on its subject.
        return claim.role != "limit" and len(tangible) > 1 and 3 * len(tangible) >= len(every)

    def _new_terms(self, text: str) -> set[str]:
        new = specific(text) - self.said - self.name
        # Pairs of ideographs fall differently each time that a phrase is used.
        return set() if has_ideographs(text) and all(term in self._text for term in new) else new

    def _is_new_wording(self, every: set[str]) -> bool:
        return every not in self._wordings[-200:]

    def _is_echo(self, every: set[str]) -> bool:
        unseen = every - self._seen
        if len(every) > 6:
            return 7 * len(unseen) <= len(every) and not any(map(is_specific, unseen))
        return not unseen and any(every - self.name <= old for old in self._wordings[-200:])

    def _identifiers(self, text: str) -> list[set[str]]:
        """The terms of each but the tool's own: a field, a setting, another tool."""
        found = (set(terms(match[0])) for match in cues.IDENTIFIER.finditer(text))
        return [parts for parts in found if parts - self.name]
