"""`skillguard merge`."""

import argparse

from skillguard.cli.common import emit
from skillguard.engine.shards import saved_report
from skillguard.workspace.flags import add_output_flags


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Given one whole report, it renders that in another format."
    parser.add_argument(
        "reports", nargs="+", metavar="REPORT", help="each shard's JSON report, or their folder"
    )
    add_output_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    with saved_report(arguments.reports) as report:
        return emit(report, arguments)
