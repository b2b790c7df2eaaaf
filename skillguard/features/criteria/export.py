"""Criteria as a Gherkin feature, scenarios for `eval`, tasks for `test`, or a server's cases."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from skillguard.features.criteria.criterion import Criterion
from skillguard.features.criteria.drafts import SKILL_GIVEN
from skillguard.features.criteria.entries import answer_checks, as_list_item
from skillguard.features.criteria.rules.wording import is_negative
from skillguard.features.criteria.tool_calls import call_in
from skillguard.features.servers.model import SUITE_FORMAT
from skillguard.files.edit import as_yaml
from skillguard.files.storage import stable_json
from skillguard.subjects.checks.text import as_text
from skillguard.subjects.tasks.model import SCENARIO_FORMAT, SCENARIO_MARKER
from skillguard.text.terminal import printable

NOTICE = "# Exported by `skillguard criteria export`. Edit the criteria, not this file."
_REQUEST = re.compile(r'\b(?:asks?|says?|writes?|requests?)[:,]? ["“](.+)["”]')


def as_gherkin(name: str, criteria: Sequence[Criterion]) -> str:
    lines = [NOTICE, f"Feature: {_one_line(name)}"]
    for criterion in criteria:
        lines += ["", *(f"  {line}".rstrip() for line in _scenario(criterion))]
    return "\n".join(lines) + "\n"


def as_scenarios(subject: Mapping[str, str], criteria: Sequence[Criterion]) -> str:
    """`subject` is the `skill` or the `tools` that they test, from the exported file's folder."""
    lines = [NOTICE, as_yaml({SCENARIO_MARKER: SCENARIO_FORMAT, **subject}) + "scenarios:"]
    for criterion in criteria:
        call = None if "skill" in subject else call_in(criterion)
        judged = call.unread if call else [step.text for step in criterion.then]
        fields: dict[str, Any] = {
            "name": criterion.id,
            "description": criterion.title,
            "covers": _covered(criterion),
            "query": _query(criterion),
        }
        if call:
            arguments = {name: {"equals": value} for name, value in call.arguments.items()}
            expected = {"arguments": arguments, "error": bool(call.error), "result": call.checks}
            fields["query"] = f"Call {call.tool} with exactly {as_text(call.arguments)}."
            fields["calls"] = [{"tool": call.tool, **{k: v for k, v in expected.items() if v}}]
        fields |= {"answer": answer_checks(criterion), "expectations": list(map(_sentence, judged))}
        lines += as_list_item(fields, 2)
    return "\n".join(lines) + "\n"


def is_server_case(criterion: Criterion) -> bool:
    """A case must check all that the criterion says, or it would count as a test of it unfairly."""
    return (call := call_in(criterion)) is not None and not call.unread


def as_server_cases(criteria: Sequence[Criterion]) -> str:
    lines = [NOTICE, as_yaml({"version": SUITE_FORMAT}) + "cases:"]
    for criterion in criteria:
        if call := call_in(criterion):
            checks = answer_checks(criterion)
            for kind, phrases in call.checks.items():
                checks.setdefault(kind, []).extend(phrases)
            expect = {"error": call.error, "text": checks}
            fields = {
                "name": f"{criterion.id} {_one_line(criterion.title)}".strip(),
                "covers": [criterion.id],
                "tool": call.tool,
                "arguments": dict(call.arguments),
                "expect": {key: value for key, value in expect.items() if value},
            }
            lines += as_list_item(fields, 2)
    return "\n".join(lines) + "\n"


def _covered(criterion: Criterion) -> list[str]:
    return [criterion.id, *([criterion.source.id] if criterion.source else [])]


def as_tasks(skill: str, criteria: Sequence[Criterion]) -> str:
    """An evals.json. `skill` is its name."""
    cases = [
        {
            "id": criterion.id,
            "description": criterion.title,
            "covers": _covered(criterion),
            "prompt": _query(criterion),
            "assertions": [
                *({"type": "contains", "value": text} for text in criterion.answer_contains),
                *({"type": "not_contains", "value": text} for text in criterion.answer_excludes),
                *(_sentence(step.text) for step in criterion.then),
            ],
            **({} if criterion.status == "approved" else {"draft": True}),
        }
        for criterion in criteria
    ]
    return stable_json({"comment": NOTICE, "skill_name": skill, "evals": cases})


def _scenario(criterion: Criterion) -> Iterator[str]:
    kind = ["negative"] if is_negative(criterion) else []
    tags = (criterion.id, criterion.priority, criterion.test_type, *kind, *criterion.tags)
    names = (re.sub(r"[^\w.:-]+", "-", tag) for tag in tags)
    if criterion.source:
        yield f"# Requirement: {_one_line(criterion.source.id)}"
    for need in criterion.data_requirements:
        yield f"# Data: {_one_line(need)}"
    yield " ".join(f"@{name}" for name in dict.fromkeys(names))
    yield f"Scenario: {_one_line(criterion.title)}"
    for keyword, texts in (
        ("Given", _situation(criterion)),
        ("When", [step.text for step in criterion.when]),
        ("Then", [step.text for step in criterion.then]),
    ):
        for index, text in enumerate(texts):
            yield f"  {'And' if index else keyword} {_one_line(text)}"


def _situation(criterion: Criterion) -> list[str]:
    return [*criterion.preconditions, *(step.text for step in criterion.given)]


def _query(criterion: Criterion) -> str:
    """The situation and the request. The outcome stays out: it must come from the skill."""
    asked = " ".join(
        match[1] if (match := _REQUEST.search(step.text)) else _sentence(step.text)
        for step in criterion.when
    )
    facts = [text for text in _situation(criterion) if text != SKILL_GIVEN and text not in asked]
    return f"The situation: {'; '.join(facts).rstrip('.')}. {asked}" if facts else asked


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!")) else ".")


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))
