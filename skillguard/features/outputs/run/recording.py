"""Responses from a model that is given the skill: recorded on request, otherwise replayed."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from skillguard.clients.models.chat import ChatRequest, NotRecorded, Reply, prompt
from skillguard.clients.models.models import Asker, Models
from skillguard.core.skill import Skill
from skillguard.features.outputs.model import Part, Response
from skillguard.features.outputs.run.places import RECORDING
from skillguard.subjects.constraints.model import Extraction
from skillguard.text.templating import render_template
from skillguard.workspace.workspace import Workspace

_MOST_TRIGGER_QUERIES = 5
_MAX_TOKENS = 8192


class Replayed(NamedTuple):
    responses: list[Response]
    stale: int
    """Recorded answers to an earlier text of the skill."""
    unfinished: int
    """Replies that were cut off or refused."""


def recorded_responses(
    workspace: Workspace,
    skill: Skill,
    extraction: Extraction,
    models: Models,
    prompts: Sequence[str] = (),
) -> Replayed:
    """`prompts` are asked as well as those in the recording. Raises BadFile."""
    path = skill.file(RECORDING)
    system = _system_prompt(skill, extraction)
    responses, stale, unfinished = [], 0, 0
    with models.open(workspace.tree, path, prune=True) as askers:
        for asker in askers:
            wanted = _asked_before(asker)
            if models.live:
                tasks = [*prompts, *(task for task, _ in wanted)] or _tasks(workspace, skill)
                runs = models.runs or max((run for _, run in wanted), default=1)
                wanted = sorted({(task, run + 1) for task in tasks for run in range(runs)})
            requests = [_request(system, task, run) for task, run in wanted]
            with suppress(NotRecorded):
                asker.ask_all(requests)
            for number, request in enumerate(requests, 1):
                if reply := asker.recorded(request):
                    responses.append(
                        _response(path, f"{asker.model} reply {number}", request, reply)
                    )
                elif asker.last_reply(request):
                    unfinished += 1
                else:
                    stale += 1
    return Replayed(responses, stale, unfinished)


def _asked_before(asker: Asker) -> list[tuple[str, int]]:
    entries = (entry for entry in asker.entries if "prompt" in entry.about)
    return sorted({(str(entry.about["prompt"]), entry.run) for entry in entries})


def _tasks(workspace: Workspace, skill: Skill) -> list[str]:
    """The skill's own tasks; failing those, requests that should trigger it."""
    from skillguard.subjects.queries.sets import load_queries
    from skillguard.subjects.tasks.evals_json import read_evals_json

    if workspace.tree.lists(path := skill.file("evals/evals.json")):
        scenarios = read_evals_json(workspace.tree, path, skill.path)
        if tasks := [one.turns[0].query for one in scenarios if not one.attachments]:
            return tasks
    queries = load_queries(workspace, [skill.path]).sets.get(skill.path)
    return [query.text for query in queries.positives[:_MOST_TRIGGER_QUERIES]] if queries else []


def _system_prompt(skill: Skill, extraction: Extraction) -> str:
    references = {
        path.removeprefix(skill.file("")): text
        for path, text in extraction.sources.items()
        if path != skill.path
    }
    return render_template(
        "prompts/outputs.txt.j2", name=skill.name, body=skill.body.strip(), references=references
    )


def _request(system: str, task: str, run: int) -> ChatRequest:
    return ChatRequest(
        prompt(task, system),
        parameters={"max_tokens": _MAX_TOKENS},
        run=run,
        about={"prompt": task},
    )


def _response(path: str, label: str, request: ChatRequest, reply: Reply) -> Response:
    return Response(
        "recording",
        (Part(path, reply.text, 1),),
        label,
        request.about["prompt"],
        scripted=reply.scripted,
    )
