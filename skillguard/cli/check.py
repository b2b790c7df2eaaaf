"""`skillguard check`."""

import argparse

from skillguard.cli import coverage, outputs, server, tools
from skillguard.cli import eval as evals
from skillguard.cli.common import add_common_flags, report_on
from skillguard.pipeline.stages import default_stages
from skillguard.pipeline.stages.errors import ErrorsStage


def configure(parser: argparse.ArgumentParser) -> None:
    add_common_flags(parser)
    for command in (coverage, tools, server, evals):
        command.add_stage_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    commands = {
        "coverage": coverage,
        "outputs": outputs,
        "tools": tools,
        "servers": server,
        "evals": evals,
    }
    flagged = {name: command.stage_from(arguments) for name, command in commands.items()}
    flagged["errors"] = ErrorsStage(arguments.traces or ())
    return report_on(arguments, *(default_stages() | flagged).values())
