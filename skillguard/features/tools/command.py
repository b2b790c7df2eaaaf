"""`skillguard tools`."""

import argparse

from skillguard.clients.models.flags import add_model_flags, models_from
from skillguard.features.tools.stage import ToolsStage
from skillguard.workspace.flags import add_common_flags
from skillguard.workspace.gate import Gate
from skillguard.workspace.stage import Stage


def add_check_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--system-prompt",
        action="append",
        metavar="FILE",
        help="a system prompt to compare with the tools, in place of those found",
    )


def check_stages(arguments: argparse.Namespace) -> list[Stage]:
    return [ToolsStage(arguments.system_prompt or ())]


def configure(parser: argparse.ArgumentParser) -> None:
    add_common_flags(parser)
    add_check_flags(parser)
    add_model_flags(parser)
    parser.epilog = (
        "PATH is a folder, a tools/list result, an OpenAI or Anthropic tool array (JSON or YAML), "
        "or a server's Python, TypeScript or JavaScript source."
    )


def run(arguments: argparse.Namespace, gate: Gate) -> int:
    workspace = gate.workspace_from(arguments)
    with models_from(arguments) as models:
        stage = ToolsStage(arguments.system_prompt or (), models, asked=True)
        report = gate.run_stages(workspace, [stage])
    return gate.emit(report, arguments)
