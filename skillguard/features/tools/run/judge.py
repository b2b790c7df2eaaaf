"""The optional judges: recorded models that score the rubric and look for subtler conflicts."""

from collections.abc import Sequence
from functools import partial
from statistics import mean
from typing import Any

from skillguard.clients.models.chat import ChatRequest, prompt
from skillguard.clients.models.jury import Jury, Poll, majority
from skillguard.clients.models.models import Asker
from skillguard.core.finding import Finding
from skillguard.features.tools.model import COMPONENTS, JudgedScores
from skillguard.features.tools.rules.conflicts import Conflict
from skillguard.features.tools.rules.prompt import CONFLICT_RULES, conflict_finding
from skillguard.features.tools.run.prompts import SystemPrompt
from skillguard.subjects.tools.model import Tool
from skillguard.text.templating import render_template

_SCORES = {
    "type": "object",
    "properties": {name: {"type": "integer", "enum": [1, 2, 3, 4, 5]} for name in COMPONENTS},
    "required": list(COMPONENTS),
    "additionalProperties": False,
}
_SHORTEST_QUOTE = 8


class Judges:
    def __init__(self, askers: Sequence[Asker], runs: int | None = None) -> None:
        self._jury = Jury(askers, runs)

    def juries(self, tools: Sequence[Tool]) -> list[JudgedScores | None]:
        """None for a tool that no judge has a usable answer for."""
        polls = self._jury.ask_all([_rubric_request(tool) for tool in tools], _scores)
        return [_mean_scores(poll) if poll.by_judge else None for poll in polls]

    def conflicts(self, system: SystemPrompt, tools: Sequence[Tool]) -> list[Finding] | None:
        """Those that most judges see, and whose quotations are real. None if not recorded."""
        text = render_template("prompts/prompt_conflicts.j2", system=system.text, tools=tools)
        request = _request(text, {"json": True, "max_tokens": 1500}, {"prompt": system.path})
        ballots = self._jury.ask(request, partial(_conflicts, system, tools)).ballots
        if not ballots:
            return None
        seen = {place: each for ballot in reversed(ballots) for place, each in ballot.items()}
        return [
            conflict_finding(system.path, seen[place], "by the recorded judges, ")
            for place in sorted(seen)
            if majority(place in ballot for ballot in ballots)
        ]


def _mean_scores(poll: Poll[dict[str, float]]) -> JudgedScores:
    """Each judge weighs the same, however many runs it has."""
    judges = poll.by_judge.values()
    means = {
        name: round(float(mean(mean(each[name] for each in runs) for runs in judges)), 2)
        for name in COMPONENTS
    }
    return JudgedScores(tuple(poll.by_judge), means, poll.scripted)


def _request(text: str, parameters: dict[str, Any], about: dict[str, str]) -> ChatRequest:
    return ChatRequest(prompt(text), parameters=parameters, about=about)


def _rubric_request(tool: Tool) -> ChatRequest:
    text = render_template("prompts/tool_rubric.j2", tool=tool)
    return _request(text, {"json": _SCORES, "max_tokens": 1000}, {"tool": tool.name})


def _lower_keys(answer: dict[str, Any]) -> dict[str, Any]:
    return {key.lower(): value for key, value in answer.items()}


def _scores(answer: dict[str, Any]) -> dict[str, float] | None:
    answer = _lower_keys(answer)
    scores = {name: answer.get(name, 0) for name in COMPONENTS}
    usable = all(type(score) in (int, float) and 1 <= score <= 5 for score in scores.values())
    return scores if usable else None


def _conflicts(
    system: SystemPrompt, tools: Sequence[Tool], answer: dict[str, Any]
) -> dict[tuple[int, str], Conflict] | None:
    claims = _lower_keys(answer).get("conflicts")
    if not isinstance(claims, list):
        return None
    by_name = {tool.name: tool for tool in tools}
    found = {}
    for claim in filter(lambda claim: isinstance(claim, dict), claims):
        kind, name, ours, theirs = (
            str(claim.get(key)) for key in ("kind", "tool", "prompt_quote", "tool_quote")
        )
        tool, line = by_name.get(name), _line_of(ours, system.text)
        if tool and line and kind in CONFLICT_RULES:
            texts = [tool.description, *(parameter.description for parameter in tool.parameters)]
            if _line_of(theirs, "\n".join(texts)):
                found[line, name] = Conflict(kind, ours, line, tool, theirs)
    return found


def _line_of(quotation: str, text: str) -> int | None:
    """Where it starts, however the text is wrapped."""
    wanted = "".join(quotation.split())
    lines = ["".join(line.split()) for line in text.split("\n")]
    start = "".join(lines).find(wanted) if len(wanted) >= _SHORTEST_QUOTE else -1
    for number, line in enumerate(lines if start >= 0 else (), 1):
        if (start := start - len(line)) < 0:
            return number
    return None
