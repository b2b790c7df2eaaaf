"""`skillguard route`."""

import argparse

from skillguard.cli.common import add_common_flags, deliver, emit, wants_colour, workspace_from
from skillguard.model.problems import CannotRun
from skillguard.pipeline.routing.query import RouteStage
from skillguard.pipeline.run import run_stages
from skillguard.report.panels.route import route_panel
from skillguard.report.text_blocks import TextWriter


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", metavar="QUERY", help="what a user might ask, in quotes")
    add_common_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    workspace = workspace_from(arguments)
    if not workspace.skill_paths:
        raise CannotRun("there is no skill to route to", "Give a folder that holds a SKILL.md.")
    report = run_stages(workspace, [RouteStage(arguments.query)])
    if arguments.format != "text" or report["verdict"] != "go":
        return emit(report, arguments)
    # This is a question and not a gate, so the terminal gets the answer with no verdict.
    writer = TextWriter(not arguments.output and wants_colour(), arguments.verbose)
    deliver("\n".join(writer.panel(route_panel(report["route"]))) + "\n", arguments.output)
    return 0
