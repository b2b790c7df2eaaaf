"""`skillguard triggers --suggest`, `--accept` and `--record`: the parts that write files."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from skillguard.clients.models.flags import add_model_flags, models_from, names_a_model
from skillguard.core.problems import CannotRun
from skillguard.files.console import tell, write
from skillguard.text.terminal import printable
from skillguard.text.words import plural
from skillguard.workspace.gate import Gate
from skillguard.workspace.workspace import Workspace

if TYPE_CHECKING:
    from skillguard.features.triggers.drafting.drafts import Edit
    from skillguard.features.triggers.run.recorder import SkillPlan


def add_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("drafts").add_argument
    add("--suggest", action="store_true", help="draft queries, with a model if one is named")
    add("--accept", action="store_true", help="make the drafts count in the gates")
    add_model_flags(parser)
    parser.add_argument(
        "--skills-folder",
        metavar="FOLDER",
        help="where the agent run by --command looks for a project's skills, as in .gemini/skills",
    )


def run(arguments: argparse.Namespace, workspace: Workspace, gate: Gate) -> int | None:
    """The exit status, or None when the usual report should follow."""
    _check(arguments)
    if arguments.suggest or arguments.accept:
        status = _suggest(arguments, workspace) if arguments.suggest else 0
        if arguments.accept and not status:
            status = _accept(arguments, workspace, gate)
        if status or not arguments.record:
            return status
    if arguments.record or arguments.dry_run:
        return _record(arguments, gate.open_workspace(workspace.request))
    return None


def _check(arguments: argparse.Namespace) -> None:
    uses_a_model = arguments.record or arguments.suggest or arguments.dry_run
    if (names_a_model(arguments) or arguments.base_url or arguments.runs) and not uses_a_model:
        raise CannotRun(
            "the model flags do nothing on their own",
            "Add --record or --suggest, or leave them out to replay what is recorded.",
        )
    if arguments.suggest and arguments.queries:
        raise CannotRun("drafts are written to each skill's evals/triggers.yaml", "Drop --queries.")
    folder = (arguments.skills_folder or "").replace("\\", "/")
    if folder.startswith(("/", "~")) or ":" in folder or ".." in folder.split("/"):
        raise CannotRun("--skills-folder leads out of the project", "Give a relative folder.")


def _suggest(arguments: argparse.Namespace, workspace: Workspace) -> int:
    from skillguard.clients.models.models import Models
    from skillguard.features.triggers.drafting.drafts import suggest

    if names_a_model(arguments) or arguments.base_url:
        with models_from(arguments, live=True) as models:
            edits = suggest(workspace, models, arguments.dry_run)
    else:
        edits = suggest(workspace, Models(), arguments.dry_run)
    if not edits:
        raise CannotRun("there is no skill to draft queries for", "Give a folder with a SKILL.md.")
    status = _show(edits, "would add" if arguments.dry_run else "added")
    if any(edit.queries for edit in edits) and not (arguments.accept or arguments.dry_run):
        write(
            "Drafts count in no gate. Correct or delete them, then: skillguard triggers --accept\n"
        )
    return status


def _accept(arguments: argparse.Namespace, workspace: Workspace, gate: Gate) -> int:
    from skillguard.features.triggers.drafting.drafts import accept

    edits = accept(gate.open_workspace(workspace.request), arguments.dry_run)
    if not edits:
        write("There are no drafts to accept. To write some: skillguard triggers --suggest\n")
    return _show(edits, "would accept" if arguments.dry_run else "accepted")


def _show(edits: list[Edit], done: str) -> int:
    for edit in edits:
        count = f"{done} {plural(edit.queries, 'draft')}" if edit.queries else ""
        line = f"{edit.path}: {' '.join(filter(None, [count, edit.remark]))}"
        if edit.failed:
            tell(f"skillguard: {line}")
        else:
            write(printable(line) + "\n")
    return 2 if any(edit.failed for edit in edits) else 0


def _record(arguments: argparse.Namespace, workspace: Workspace) -> int | None:
    from skillguard.features.triggers.run.recorder import Recorder

    with models_from(arguments) as models:
        recorder = Recorder(workspace, models)
        for reason, paths in recorder.skipped.items():
            which = paths[0] if len(paths) == 1 else plural(len(paths), "skill")
            tell(f"Not recorded: {which}, with {reason}")
        if not (recorder.plans or arguments.shard):
            raise CannotRun(
                "there is nothing to record",
                "Write labelled queries first: skillguard triggers --suggest",
            )
        for plan in recorder.plans:
            if plan.needed or plan.replaced_models:
                tell(_described(plan))
        if models.calls.planned:
            tell(f"Each call carries a catalogue of {recorder.catalogue_characters:,} characters.")
        if not models.dry_run:
            recorder.record(arguments.skills_folder)
    return 0 if models.dry_run else None


def _described(plan: SkillPlan) -> str:
    parts = [f"{plan.path}: {plan.needed} of {plural(plan.questions, 'query', 'queries')} to ask"]
    if plan.stale_because:
        parts.append(plan.stale_because)
    if plan.replaced_models:
        parts.append(f"the answers of {', '.join(plan.replaced_models)} will be dropped")
    return "; ".join(parts)
