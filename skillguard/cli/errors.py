"""`skillguard errors`."""

import argparse

from skillguard.cli.common import add_common_flags, report_on
from skillguard.pipeline.stages.errors import STAGE


def configure(parser: argparse.ArgumentParser) -> None:
    add_common_flags(parser)
    parser.epilog = (
        "PATH is a folder, a server's source, a script, a trace, or JSON Lines with a `text` key."
    )


def run(arguments: argparse.Namespace) -> int:
    return report_on(arguments, STAGE)
