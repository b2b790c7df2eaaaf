"""Drafts from a requirement's structure alone, for when no model is asked."""

import re
from collections.abc import Iterator

from skillguard.features.criteria.api_drafts import draft_operation
from skillguard.features.criteria.criterion import Criterion
from skillguard.features.criteria.proposal import Proposal, steps, title_from
from skillguard.features.criteria.requirement import Requirement
from skillguard.features.criteria.tool_calls import draft_tool
from skillguard.subjects.constraints.model import Constraint

_MODAL = r"(?:shall|must|should|will|needs? to|ha(?:s|ve) to|(?:is|are) required to)"
_OPENS = r"(?:when(?:ever)?|if|once|after|while)"
_GIVEN_WHEN_THEN = re.compile(r"given (.+?),? when (.+?),? then (.+)", re.I)
_CONDITION_FIRST = (
    re.compile(rf"{_OPENS} (.+?),? then,? (.+)", re.I),
    re.compile(rf"{_OPENS} (.+), ([^,]+? {_MODAL} .+)", re.I),
    re.compile(rf"{_OPENS} (.+) (the [\w-]+ {_MODAL} .+)", re.I),
    re.compile(rf"{_OPENS} ([^,]+), (.+)", re.I),
)
_CONDITION_LAST = re.compile(
    rf"(.+? {_MODAL} .+?),? (?:only )?(?:when(?:ever)?|if|once) (\S+ .+)", re.I
)
_AFTER = re.compile(rf"(.+? {_MODAL} .+?),? (?:after|upon) (\S+ .+)", re.I)
_STORY = re.compile(
    r"as (an? .+?),? (?:I|we)(?: want| need| can| would like|'d like)(?: to be able)?( to)? (.+?)"
    r"(?:,? so(?: that)? (.+))?",
    re.I,
)
_ABILITY = (
    re.compile(
        rf"((?:\S+ ){{0,4}}?\S+) (?:{_MODAL} (not )?be (?:able|allowed) to|can(not)?) (.+)", re.I
    ),
    re.compile(rf".+? {_MODAL} (not )?(?:allow|enable|permit) (.+?) to (.+)", re.I),
)
_FACILITY = re.compile(rf".+? {_MODAL} (allow|not allow|prevent|reject|block) (.+)", re.I)
_ACTOR = re.compile(
    r"\b(?:an?|the) (?:[\w-]+ ){0,2}?"
    r"(?:user|admin|administrator|customer|visitor|guest|client|member)\b",
    re.I,
)
_FIELD_NAME = re.compile(r"^[\w -]{1,30}: ")
_FORBIDS = re.compile(rf"\b{_MODAL} (?:not|never)\b", re.I)
_LIMIT = re.compile(r"^,? (?:without|before|until|except|while|after|unless) .*[^.]", re.I)
_PASSIVE = re.compile(r"be (\w+(?:ed|en|t)\b.*)")
_BOUND = re.compile(
    rf"((?:\S+ ){{0,4}}?\S+) (?:{_MODAL} be able to|may|can) (.+?) "
    r"(?:at most|up to|no more than|a maximum of) (\d{1,9}) (.+)",
    re.I,
)
_LONGEST = 600
_NO_SHAPE = (
    "It states no condition, story or ability to draft from. "
    "Write its criteria here, or generate them with --model."
)
SKILL_GIVEN = "the user has loaded the skill"


def draft(requirement: Requirement) -> Proposal:
    if requirement.operation:
        scenarios = tuple(draft_operation(requirement.operation))
    elif requirement.tool:
        scenarios = tuple(draft_tool(requirement.tool))
    elif requirement.constraint:
        scenarios = (_from_constraint(requirement.constraint, requirement.request),)
    else:
        text = _FIELD_NAME.sub("", requirement.text).rstrip(". ")
        scenarios = tuple(_from_sentence(text)) if len(text) <= _LONGEST else ()
    return Proposal(scenarios, failure="" if scenarios else _NO_SHAPE)


def _from_constraint(constraint: Constraint, request: str) -> Criterion:
    phrases = tuple(one.value for one in constraint.signals if one.kind in ("phrase", "heading"))
    situation = re.sub(r"^(?:only )?(?:if|when|whenever) ", "", constraint.condition, flags=re.I)
    verb = "must not" if constraint.forbids else "must"
    limit = _LIMIT.search(constraint.text.partition(constraint.behaviour)[2])
    behaviour = constraint.behaviour + (f" {limit[0].strip(' ,')}" if limit else "")
    # With a limit, the phrase is not always wrong, so only a judge can tell.
    phrases = () if limit and constraint.forbids else phrases
    return Criterion(
        title_from(f"never {behaviour}" if constraint.forbids else constraint.text),
        steps([SKILL_GIVEN, situation if situation != constraint.condition else ""]),
        steps([f'the user asks "{request}"']),
        steps([f"the agent {verb} {behaviour}"]),
        negative=constraint.forbids,
        priority="P1" if constraint.kind in ("must-do", "must-not") else "P2",
        test_type="e2e",
        answer_contains=() if constraint.forbids or len(phrases) > 1 else phrases,
        answer_excludes=phrases if constraint.forbids else (),
    )


def _from_sentence(text: str) -> Iterator[Criterion]:
    if match := _GIVEN_WHEN_THEN.fullmatch(text):
        yield _scenario(match[3], match[1], match[2], match[3])
    elif match := _STORY.fullmatch(text):
        role, wish = match[1], _third_person(match[3])
        action = f"they {wish}" if match[2] else f"they use {wish}"
        outcome = _third_person(match[4] or f"they can {wish}")
        yield _scenario(wish, role, action, outcome, unknown="What is shown on success")
    elif match := next(filter(None, (shape.fullmatch(text) for shape in _CONDITION_FIRST)), None):
        yield from _conditional(match[1], match[2])
    elif match := _CONDITION_LAST.fullmatch(text):
        yield from _conditional(match[2], match[1])
    elif match := _AFTER.fullmatch(text):
        yield from _conditional(f"this has happened: {match[2]}", match[1], f"after {match[2]}")
    elif match := _BOUND.fullmatch(text):
        for extra in (0, 1):
            yield _ability(match[1], f"{match[2]} {int(match[3]) + extra} {match[4]}", bool(extra))
    elif match := _ABILITY[0].fullmatch(text):
        yield _ability(match[1], match[4], bool(match[2] or match[3]))
    elif match := _ABILITY[1].fullmatch(text):
        yield _ability(match[2], match[3], bool(match[1]))
    elif match := _FACILITY.fullmatch(text):
        yield _ability("a user", f"carry out {match[2]}", match[1].lower() != "allow")


def _conditional(condition: str, outcome: str, title: str = "") -> Iterator[Criterion]:
    """The case that it states, and the opposite one, which it only implies."""
    opposite = f"it is not yet {title}" if title else f"it is not the case that {condition}"
    title = title or f"when {condition}"
    actor = _ACTOR.search(condition) or _ACTOR.search(outcome)
    given = _lower_first(actor[0]) if actor else "a user"
    stated = _scenario(title, given, condition, outcome, "The state to start from")
    if _FORBIDS.search(outcome):
        yield stated._replace(negative=True)
        return
    yield stated
    yield _scenario(
        f"only {title}",
        given,
        opposite,
        f"this does not happen: {_lower_first(outcome)}",
        "What should happen instead",
    )._replace(negative=True)


def _ability(actor: str, action: str, is_refused: bool) -> Criterion:
    actor, action = "a user" if actor == "I" else actor, _third_person(action)
    outcome = "the attempt is refused" if is_refused else f"they are allowed to {action}"
    title = f"{actor} {'cannot' if is_refused else 'can'} {action}"
    shown = f"What is shown on {'refusal' if is_refused else 'success'}"
    attempt = f"they try to {action}"
    if passive := _PASSIVE.fullmatch(action):
        attempt = f"someone tries to have it {passive[1]}"
        outcome = outcome if is_refused else f"it is {passive[1]}"
    scenario = _scenario(title, _lower_first(actor), attempt, outcome, shown)
    return scenario._replace(negative=is_refused)


def _scenario(title: str, given: str, when: str, then: str, unknown: str = "") -> Criterion:
    return Criterion(
        title_from(title),
        steps([given]),
        steps([when]),
        steps([_lower_first(then)]),
        test_type="e2e",
        unknowns=(unknown,) if unknown else (),
    )


def _third_person(text: str) -> str:
    swaps = {"I am": "they are", "I'm": "they are", "I": "they", "my": "their", "me": "them"}
    return re.sub(r"\b(?:I am|I'm|I|my|me)\b", lambda match: swaps[match[0]], text)


def _lower_first(text: str) -> str:
    return text[:1].lower() + text[1:] if text[1:2].islower() or text[1:2] == " " else text
