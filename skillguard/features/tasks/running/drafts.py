"""Has the agent draft tasks for a skill, aimed at the instructions that no run has covered."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Any

from skillguard.core.skill import Skill
from skillguard.features.coverage.options import CoverageOptions
from skillguard.features.coverage.run.run import CoverageRun
from skillguard.features.coverage.section import ConstraintEntry
from skillguard.features.tasks.statistics import FEWEST_TASKS
from skillguard.files.storage import stable_json, write_atomically
from skillguard.files.worktree import WorkTree
from skillguard.subjects.tasks.recorded import recorded_in
from skillguard.text.templating import render_template
from skillguard.workspace.workspace import Workspace

DRAFTS = FEWEST_TASKS
_MOST_INSTRUCTIONS, _SKILL_CHARACTERS = 80, 60_000


def uncovered(workspace: Workspace) -> dict[str, list[ConstraintEntry]]:
    run = CoverageRun(workspace, CoverageOptions(list_untested=True))
    run.measurement()
    return {
        path: [
            entry
            for entry in section["constraints"]
            if entry["evidence"] == "estimated" or not (entry["covered"] or entry["violated"])
        ]
        for path, section in run.sections.items()
    }


def question(workspace: Workspace, skill: Skill, aims: Sequence[ConstraintEntry]) -> str:
    tasks = recorded_in(workspace).catalogue.tasks
    return render_template(
        "prompts/task_drafts.j2",
        count=DRAFTS,
        skill=skill.text[:_SKILL_CHARACTERS],
        aims=aims[:_MOST_INSTRUCTIONS],
        existing=[task.prompt[:300] for task in tasks if task.skill == skill.path][:30],
    )


def save(
    workspace: Workspace, skill: Skill, reply: Mapping[str, Any], aims: Sequence[ConstraintEntry]
) -> tuple[str, int] | None:
    """The new file and how many tasks it has. None if the reply holds no usable task."""
    cases = list(_cases(reply.get("evals"), {entry["id"] for entry in aims}))[:DRAFTS]
    if not cases:
        return None
    tree = WorkTree(workspace.tree.root)
    names = ("evals.json" if n == 1 else f"drafts-{n}.evals.json" for n in count(1))
    path = next(p for name in names if not tree.exists(p := skill.file(f"evals/{name}")))
    evals = [{"id": number, **case} for number, case in enumerate(cases, 1)]
    write_atomically(tree.writable(path), stable_json({"skill_name": skill.name, "evals": evals}))
    return path, len(cases)


def _cases(items: object, aims: set[str]) -> Iterator[dict[str, Any]]:
    for item in _listed(items, dict):
        assertions = _listed(item.get("assertions") or item.get("expectations"), str)
        prompt, name = item.get("prompt"), item.get("name")
        if isinstance(prompt, str) and prompt.strip() and assertions:
            yield {
                **({"name": name} if isinstance(name, str) and name else {}),
                "draft": True,
                "prompt": prompt,
                "files": [
                    {"path": file["path"], "content": file["content"]}
                    for file in _listed(item.get("files"), dict)
                    if isinstance(file.get("path"), str) and isinstance(file.get("content"), str)
                ],
                "assertions": assertions,
                "covers": [id for id in _listed(item.get("covers"), str) if id in aims],
            }


def _listed(value: object, kind: type) -> list[Any]:
    return (
        [item for item in value if item and isinstance(item, kind)]
        if isinstance(value, list)
        else []
    )
