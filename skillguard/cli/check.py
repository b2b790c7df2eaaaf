"""`skillguard check`."""

import argparse

from skillguard.cli.common import add_common_flags, report_on
from skillguard.pipeline.stages import default_stages


def configure(parser: argparse.ArgumentParser) -> None:
    add_common_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    return report_on(arguments, *default_stages().values())
