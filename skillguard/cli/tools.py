"""`skillguard tools`."""

import argparse

from skillguard.cli.common import add_common_flags, emit, workspace_from
from skillguard.cli.model_flags import add_model_flags, models_from
from skillguard.pipeline.run import run_stages
from skillguard.pipeline.stages import Stage
from skillguard.pipeline.stages.tools import ToolsStage


def add_stage_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--system-prompt",
        action="append",
        metavar="FILE",
        help="a system prompt to compare with the tools, in place of those found",
    )


def stage_from(arguments: argparse.Namespace) -> Stage:
    return ToolsStage(arguments.system_prompt or ())


def configure(parser: argparse.ArgumentParser) -> None:
    add_common_flags(parser)
    add_stage_flags(parser)
    add_model_flags(parser)
    parser.epilog = (
        "PATH is a folder, a tools/list result, an OpenAI or Anthropic tool array (JSON or YAML), "
        "or a server's Python, TypeScript or JavaScript source."
    )


def run(arguments: argparse.Namespace) -> int:
    workspace = workspace_from(arguments)
    with models_from(arguments) as models:
        stage = ToolsStage(arguments.system_prompt or (), models, asked=True)
        report = run_stages(workspace, [stage])
    return emit(report, arguments)
