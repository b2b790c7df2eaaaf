"""Who answers a question that needs a model: an agent with no tools, or an API."""

import threading
from typing import Any, NamedTuple

from skillguard.clients.agents.find import Agent, find_agent
from skillguard.clients.agents.job import Job, Limits
from skillguard.clients.agents.known import CLIENTS
from skillguard.clients.agents.runner import run_job
from skillguard.clients.models import calls
from skillguard.clients.models.chat import CallFailed, ChatRequest, prompt
from skillguard.clients.models.json_reply import extract_json
from skillguard.clients.models.providers import PROVIDERS, create
from skillguard.clients.models.providers import Options as ProviderOptions
from skillguard.features.tasks.running.options import Options

_SECONDS = 600


class Unanswered(Exception):
    """A fault of the harness: the question is asked again next time."""


class Answer(NamedTuple):
    value: dict[str, Any]
    """The JSON object in the reply; empty if there is none."""
    model: str
    cost: float | None = None


class Judge:
    def __init__(self, agent: Agent, model: str, options: Options, cancel: threading.Event) -> None:
        """`agent` and `model` are those of the runs, which --judge may replace."""
        kind, _, name = options.judge.partition(":")
        self._cancel, self._agent, self._url = cancel, agent, options.base_url
        self._model, self._provider = options.judge or model, None
        if kind in CLIENTS:
            is_same = kind == agent.name
            self._agent, self._url = find_agent(kind), options.base_url if is_same else None
            self._model = name or (model if is_same else "")
        elif kind in PROVIDERS and name:
            self._provider = create(ProviderOptions(kind, name, None, None, _SECONDS, {}))
            self._calls = calls.Calls(calls.Limits(concurrency=options.concurrency))

    def ask(self, question: str) -> Answer:
        text, model, cost = self._by_api(question) if self._provider else self._by_agent(question)
        found = extract_json(text, dict)
        return Answer(found.value if found else {}, model, cost)

    def _by_agent(self, question: str) -> tuple[str, str, float | None]:
        limits = Limits(turns=4, seconds=_SECONDS)
        job = Job(question, access="none", model=self._model, base_url=self._url, limits=limits)
        with run_job(self._agent, job, cancel=self._cancel) as run:
            if run.fault:
                raise Unanswered(f"{run.fault.kind}: {run.fault.cause}. {run.fault.remedy}")
            return run.answer, run.model or self._agent.name, run.dollars

    def _by_api(self, question: str) -> tuple[str, str, None]:
        provider = self._provider
        assert provider is not None
        request = ChatRequest(prompt(question), parameters={"max_tokens": 8000, "json": True})
        try:
            reply = self._calls.make(lambda: provider.chat(request))
        except CallFailed as failure:
            raise Unanswered(f"client: {failure}") from None
        if reply.finish in ("length", "refusal"):
            raise Unanswered("cut-off: the judge's reply was cut off or refused.")
        return reply.text, provider.model, None
