"""`skillguard route`."""

import argparse

from skillguard.core.problems import CannotRun
from skillguard.features.triggers.route_panel import route_panel
from skillguard.features.triggers.run.query import RouteStage
from skillguard.workspace.flags import add_common_flags
from skillguard.workspace.gate import Gate


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", metavar="QUERY", help="what a user might ask, in quotes")
    add_common_flags(parser)


def run(arguments: argparse.Namespace, gate: Gate) -> int:
    workspace = gate.workspace_from(arguments)
    if not workspace.skill_paths:
        raise CannotRun("there is no skill to route to", "Give a folder that holds a SKILL.md.")
    report = gate.run_stages(workspace, [RouteStage(arguments.query)])
    if arguments.format != "text" or report["verdict"] != "go":
        return gate.emit(report, arguments)
    # This is a question and not a gate, so the terminal gets the answer with no verdict.
    gate.show(route_panel(report["route"]), arguments)
    return 0
