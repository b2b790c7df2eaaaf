"""The optional judges: recorded models that score the rubric and look for subtler conflicts."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from statistics import mean
from typing import Any

from skillguard.clients.models.chat import ChatRequest, NotRecorded, Reply, prompt
from skillguard.clients.models.json_reply import extract_json
from skillguard.clients.models.models import Asker
from skillguard.core.finding import Finding
from skillguard.features.tools.model import COMPONENTS, Jury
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
        self._askers = askers
        self._runs = runs

    def juries(self, tools: Sequence[Tool]) -> list[Jury | None]:
        """None for a tool that any judge has no usable answer for."""
        votes = self._ask([_rubric_request(tool) for tool in tools])
        return [self._jury(replies) for replies in votes]

    def conflicts(self, system: SystemPrompt, tools: Sequence[Tool]) -> list[Finding] | None:
        """Those that most judges see, and whose quotations are real. None if not recorded."""
        text = render_template("prompts/prompt_conflicts.j2", system=system.text, tools=tools)
        request = _request(text, {"json": True, "max_tokens": 1500}, {"prompt": system.path})
        answers = [
            [found for reply in replies if (found := _conflicts(reply, system, tools)) is not None]
            for replies in self._ask([request])[0]
        ]
        if not all(answers):
            return None
        ballots = [ballot for judge in answers for ballot in judge]
        support = Counter(place for ballot in ballots for place in ballot)
        agreed = {place: each for ballot in reversed(ballots) for place, each in ballot.items()}
        return [
            conflict_finding(system.path, agreed[place], "by the recorded judges, ")
            for place in sorted(agreed)
            if 2 * support[place] > len(ballots)
        ]

    def _ask(self, requests: list[ChatRequest]) -> list[list[list[Reply]]]:
        """For each request and each judge, the reply of every run."""
        runs = range(1, (self._runs or 1) + 1)
        for asker in self._askers:
            with suppress(NotRecorded):
                asker.ask_all(each._replace(run=run) for each in requests for run in runs)
        return [[self._replies(asker, each) for asker in self._askers] for each in requests]

    def _replies(self, asker: Asker, request: ChatRequest) -> list[Reply]:
        replies: list[Reply] = []
        while reply := asker.recorded(request._replace(run=len(replies) + 1)):
            replies.append(reply)
        return replies[: self._runs]

    def _jury(self, by_judge: list[list[Reply]]) -> Jury | None:
        ballots = [list(filter(None, map(_scores, replies))) for replies in by_judge]
        if not all(ballots):
            return None
        means = {
            name: round(float(mean(mean(each[name] for each in runs) for runs in ballots)), 2)
            for name in COMPONENTS
        }
        scripted = any(reply.scripted for replies in by_judge for reply in replies)
        return Jury(tuple(sorted(asker.model for asker in self._askers)), means, scripted)


def _request(text: str, parameters: dict[str, Any], about: dict[str, str]) -> ChatRequest:
    return ChatRequest(prompt(text), parameters=parameters, about=about)


def _rubric_request(tool: Tool) -> ChatRequest:
    text = render_template("prompts/tool_rubric.j2", tool=tool)
    return _request(text, {"json": _SCORES, "max_tokens": 1000}, {"tool": tool.name})


def _answer(reply: Reply) -> dict[str, Any]:
    # The hooks have no extras, and a replay must read the same with and without them.
    found = extract_json(reply.text, repair=False)
    return {str(key).lower(): value for key, value in found.value.items()} if found else {}


def _scores(reply: Reply) -> dict[str, float] | None:
    answer = _answer(reply)
    scores = {name: answer.get(name, 0) for name in COMPONENTS}
    usable = all(type(score) in (int, float) and 1 <= score <= 5 for score in scores.values())
    return scores if usable else None


def _conflicts(
    reply: Reply, system: SystemPrompt, tools: Sequence[Tool]
) -> dict[tuple[int, str], Conflict] | None:
    claims = _answer(reply).get("conflicts")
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
