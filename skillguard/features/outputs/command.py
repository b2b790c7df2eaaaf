"""`skillguard outputs`."""

import argparse

from skillguard.core.problems import CannotRun
from skillguard.features.outputs.stage import OutputsStage
from skillguard.files.console import tell
from skillguard.text.words import plural
from skillguard.workspace.flags import add_common_flags
from skillguard.workspace.gate import Gate


def configure(parser: argparse.ArgumentParser) -> None:
    from skillguard.clients.models.flags import add_model_flags

    add_common_flags(parser)
    for flag, value, meaning in (
        ("--responses", "FILE_OR_DIR", "responses to one skill, in place of the files found"),
        ("--traces", "FILE_OR_DIR", "traces whose answers to check, in place of those found"),
        ("--prompt", "TEXT", "a task to record (default: from evals.json, or trigger queries)"),
    ):
        parser.add_argument(flag, action="append", default=[], metavar=value, help=meaning)
    add_model_flags(parser)


def check_stages(arguments: argparse.Namespace) -> list[OutputsStage]:
    """For `check`, whose --traces also serves coverage."""
    return [OutputsStage(getattr(arguments, "traces", None) or ())]


def run(arguments: argparse.Namespace, gate: Gate) -> int:
    from skillguard.clients.models.flags import models_from

    if arguments.prompt and not (arguments.record or arguments.dry_run):
        raise CannotRun("--prompt is a task for a model", "Add --record and --model NAME.")
    workspace = gate.workspace_from(arguments)
    with models_from(arguments) as models:
        stage = OutputsStage(arguments.traces, arguments.responses, models, arguments.prompt)
        report = gate.run_stages(workspace, [stage])
    if models.dry_run:
        return 0
    untested = sum("total" not in skill.get("outputs", {}) for skill in report["skills"])
    if models.live and untested and not models.calls.unfinished:
        remedy = "Give --prompt TEXT, or add tasks to evals/evals.json."
        if untested == len(report["skills"]):
            raise CannotRun("there is no task to record a response to", remedy)
        tell(f"No task to record for {plural(untested, 'skill')}. {remedy}")
    return gate.emit(report, arguments)
