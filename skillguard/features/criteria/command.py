"""`skillguard criteria`."""

from __future__ import annotations

import argparse
import os
from typing import TYPE_CHECKING

from skillguard.clients.models.flags import add_model_flags, models_from, names_a_model
from skillguard.core.problems import BadFile, CannotRun
from skillguard.features.criteria import lint_stage as criteria_lint
from skillguard.features.criteria import stage as criteria
from skillguard.files.console import tell, write
from skillguard.text.words import plural
from skillguard.workspace.flags import add_common_flags
from skillguard.workspace.gate import Gate
from skillguard.workspace.request import Request
from skillguard.workspace.workspace import Workspace

if TYPE_CHECKING:
    from skillguard.features.criteria.run.jobs import Job

_TYPES = ("requirement", "user_story", "prd", "api_spec")


def configure(parser: argparse.ArgumentParser) -> None:
    metavar = "generate|lint|trace|export"
    add_action = parser.add_subparsers(dest="action", required=True, metavar=metavar).add_parser
    _configure_generate(
        add_action(
            "generate",
            help="write criteria for a document or skill",
            epilog="PATH is a Markdown, text or OpenAPI file, a tool list, a skill, or a folder to "
            "search. With no model, drafts are derived from structure alone.",
            conflict_handler="resolve",
        )
    )
    add_common_flags(add_action("lint", help="check criteria files and Gherkin features"))
    add_common_flags(add_action("trace", help="show requirement → criterion → test, and the gaps"))
    add = add_action("export", help="write approved criteria as tests").add_argument
    add("paths", nargs="*", metavar="PATH", help="criteria, their source, or a folder (default: .)")
    add(
        "--to",
        choices=("gherkin", "eval", "tasks", "server"),
        default="gherkin",
        help="default: gherkin",
    )
    add("--output", "-o", metavar="FILE", help="default: beside the criteria; - prints it")
    add("--drafts", action="store_true", help="export drafts too")
    add("--config", metavar="FILE", help="the settings file (default: skillguard.toml)")


def _configure_generate(parser: argparse.ArgumentParser) -> None:
    add_common_flags(parser)
    add = parser.add_argument_group("which requirements").add_argument
    add("--requirement", action="append", metavar="ID", help="only this one; may be repeated")
    add("--type", action="append", choices=_TYPES, help="only those of this type")
    add("--tag", action="append", help="only those with this tag")
    add("--persona", action="append", help="only those about this persona")
    add("--search", default="", metavar="QUERY", help="only the best matches")
    add("--top", type=int, default=10, metavar="N", help="how many matches (default: 10)")
    add("--embedding-model", metavar="NAME", help="also search by meaning, with this model")
    add("--uncovered", action="store_true", help="only a skill's constraints that no run covers")
    add("--regenerate", action="store_true", help="also those that have criteria; edits are kept")
    add("--changed", action="store_true", help="only those reworded since their criteria")
    add = parser.add_argument_group("asking a model").add_argument
    add("--prompt", metavar="FILE", help="a Jinja template in place of the bundled one")
    add("--again", action="store_true", help="regenerate, and ask afresh what is recorded")
    add("--max-tokens", type=int, default=2000, metavar="N", help="per reply (default: 2000)")
    add_model_flags(parser)
    for flag in ("--base", "--shard"):
        parser.add_argument(flag, help=argparse.SUPPRESS)  # Accepted, and of no use here.
    parser.add_argument("--runs", type=int, help=argparse.SUPPRESS)  # Only to explain its absence.


def run(arguments: argparse.Namespace, gate: Gate) -> int:
    if arguments.action == "generate":
        return _generate(arguments, gate)
    if arguments.action == "export":
        return _export(arguments, gate)
    return gate.report_on(
        arguments, (criteria_lint if arguments.action == "lint" else criteria).STAGE
    )


def _generate(arguments: argparse.Namespace, gate: Gate) -> int:
    from skillguard.features.criteria.run.generated import GeneratedStage
    from skillguard.features.criteria.run.generation import Options, generate

    _check_flags(arguments)
    workspace = gate.workspace_from(arguments)
    jobs, problems = _plan(workspace, arguments)
    options = Options(*(getattr(arguments, name) for name in Options._fields))
    live = names_a_model(arguments) or arguments.record or _has_own_endpoint(arguments)
    entries = []
    with models_from(_with(arguments, dry_run=live and arguments.dry_run), live=live) as models:
        for job in jobs:
            try:
                entries.append(generate(workspace, job, models, options))
            except BadFile as problem:
                problems.append(problem)
    return gate.report_on(
        _with(arguments, base=None, shard=None), GeneratedStage(entries, problems)
    )


def _has_own_endpoint(arguments: argparse.Namespace) -> bool:
    """Then a missing --model is a slip, and drafting without one would hide it."""
    return bool(arguments.base_url and not arguments.embedding_model)


def _check_flags(arguments: argparse.Namespace) -> None:
    if len(arguments.model or ()) > 1:
        raise CannotRun("criteria come from one model", "Give --model once.")
    if arguments.runs not in (None, 1):
        raise CannotRun(
            "--runs does not apply: each requirement is asked about once",
            "Leave it out. For a fresh answer, use --again.",
        )
    if min(arguments.top, arguments.max_tokens) < 1:
        raise CannotRun("--top and --max-tokens count from 1", "Give a larger number.")
    if arguments.embedding_model and not arguments.search:
        raise CannotRun("--embedding-model has nothing to search for", "Add --search QUERY.")
    if arguments.again and not names_a_model(arguments):
        raise CannotRun("--again has no model to ask", "Add --model NAME, or use --regenerate.")


def _plan(workspace: Workspace, arguments: argparse.Namespace) -> tuple[list[Job], list[BadFile]]:
    from skillguard.features.criteria.run.jobs import plan, searched
    from skillguard.features.criteria.selection import Selection

    lists = (arguments.requirement, arguments.type, arguments.tag, arguments.persona)
    ids, types, tags, personas = (values or () for values in lists)
    selection = Selection(
        ids, types, tags, personas, arguments.search, arguments.top, arguments.uncovered
    )
    jobs, problems = plan(workspace, selection, only_traced=arguments.changed)
    if arguments.embedding_model and not arguments.dry_run:
        flags = _with(
            arguments, model=[arguments.embedding_model], provider=None, model_command=None
        )
        with models_from(flags, live=True) as embedder:
            jobs = searched(workspace, jobs, selection, embedder)
    elif selection.search:
        jobs = searched(workspace, jobs, selection, None)
    if jobs and (any(lists) or selection.search) and not any(job.selected for job in jobs):
        raise CannotRun(
            "no requirement matches the filters",
            "List the ids, types and tags with `skillguard criteria trace FILE --format json`.",
        )
    return jobs, problems


def _export(arguments: argparse.Namespace, gate: Gate) -> int:
    from skillguard.features.criteria.run.exporting import plan_exports
    from skillguard.files.storage import write_atomically

    request = Request(arguments.paths or (".",), command="criteria", config=arguments.config)
    workspace = gate.open_workspace(request)
    for export in plan_exports(workspace, arguments.to, arguments.drafts, arguments.output):
        if arguments.output == "-":
            write(export.text)
        else:
            verb = "Wrote" if write_atomically(export.place, export.text) else "Unchanged:"
            tell(f"{verb} {os.path.relpath(export.place)}, {plural(export.scenarios, 'scenario')}.")
        if export.left_out:
            uncheckable = "not one call that code can check, " * (arguments.to == "server")
            why = f"{uncheckable}incomplete, orphaned or out of date"
            tell(f"Left out as {why}: {', '.join(export.left_out)}.")
    return 0


def _with(arguments: argparse.Namespace, **changes: object) -> argparse.Namespace:
    return argparse.Namespace(**{**vars(arguments), **changes})
