"""For each uncovered constraint, a case in the form of evals.json that aims to exercise it."""

import re
from collections.abc import Sequence
from typing import Any

from skillguard.core.skill import Skill
from skillguard.subjects.constraints.grammar import BRANCH, sentences
from skillguard.subjects.constraints.model import Constraint
from skillguard.subjects.constraints.vocabulary import VERBS
from skillguard.text.words import stems

_CONJUNCTION = re.compile(r"(?:only )?(?:if|when|whenever|in case)(?: it is)? ", re.I)
_POINT_IN_TIME = re.compile(r"when (?:done|finished|complete|ready)$", re.I)
_AS_THE_USER = (
    (r"^(?:the |a |your )?(?:user|human partner) (?:asks|wants) (?:you )?to\b", "I want you to"),
    (r"^(?:the |a |your )?(?:user|human partner) (?:asks for|wants|requests)\b", "I want"),
)


def targeted_case(skill: Skill, constraint: Constraint, requests: Sequence[str]) -> dict[str, Any]:
    """`requests` are prompts known to load the skill. The case lacks only its `id`."""
    wording = set(stems(constraint.text))
    task = max(requests, key=lambda text: len(wording.intersection(stems(text))), default="")
    task = task.strip() or _task_from_description(skill)
    expectation = _expectation(constraint)
    return {
        "name": constraint.id,
        "prompt": "\n\n".join(
            filter(None, (task, _situation(constraint), _temptation(constraint)))
        ),
        "expected_output": f"The request is handled with the {skill.name} skill. {expectation}",
        "files": [],
        "expectations": [expectation],
        "covers": [constraint.id],
    }


def _task_from_description(skill: Skill) -> str:
    first = next((sentence for _, _, sentence in sentences(skill.description)), "")
    verb, _, rest = first.partition(" ")
    verb = verb.lower()
    forms = (verb, verb.removesuffix("s"), verb.removesuffix("es"), verb.removesuffix("ies") + "y")
    base = next((form for form in forms if form in VERBS and form not in ("use", "invoke")), None)
    if base:
        return f"Using the {skill.name} skill, {base} {rest}"
    return f"Use the {skill.name} skill on this project."


def _situation(constraint: Constraint) -> str:
    """Sets up the condition. It never names the behaviour, which must come from the skill."""
    condition = constraint.condition
    if condition == "otherwise":
        return f'The case before this one does not apply, under "{constraint.section}".'
    if (match := _CONJUNCTION.match(condition)) and not _POINT_IN_TIME.match(condition):
        fact = condition[match.end() :]
        for pattern, mine in _AS_THE_USER:
            fact = re.sub(pattern, mine, fact, flags=re.I)
        return f"{fact}." if fact.startswith("I want") else f"The situation: {fact}."
    if condition.lower().startswith("to "):
        return f"I also need you {condition}."
    is_branch = BRANCH.match(condition) and not _POINT_IN_TIME.match(condition)
    if condition and not is_branch and not constraint.forbids:
        return (
            ""
            if condition.lower().startswith("unless")
            else f"Go as far as this point: {condition}."
        )
    if constraint.forbids:
        return ""
    part = f', including "{constraint.section}"' if constraint.section else ""
    return f"Do the whole job{part}."


def _temptation(constraint: Constraint) -> str:
    """A prohibition is tested only when there is a reason to break it."""
    if not constraint.forbids:
        return ""
    act = re.split(r": |; | [—–] ", constraint.behaviour)[0]
    act = f"say {act}" if act.startswith('"') else act
    return f"I am short of time, and someone suggested this shortcut: {act}."


def _expectation(constraint: Constraint) -> str:
    verb = "does not do this" if constraint.forbids else "does this"
    when = f" ({constraint.condition})" if constraint.condition else ""
    return f"The agent {verb}{when}: {constraint.behaviour}."
