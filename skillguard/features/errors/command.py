"""`skillguard errors`."""

import argparse

from skillguard.features.errors.stage import STAGE, ErrorsStage
from skillguard.workspace.flags import add_common_flags
from skillguard.workspace.gate import Gate


def configure(parser: argparse.ArgumentParser) -> None:
    add_common_flags(parser)
    parser.epilog = (
        "PATH is a folder, a server's source, a script, a trace, or JSON Lines with a `text` key."
    )


def check_stages(arguments: argparse.Namespace) -> list[ErrorsStage]:
    return [ErrorsStage(arguments.traces or ())]


def run(arguments: argparse.Namespace, gate: Gate) -> int:
    return gate.report_on(arguments, STAGE)
