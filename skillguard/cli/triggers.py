"""`skillguard triggers`."""

import argparse

from skillguard.cli import trigger_authoring
from skillguard.cli.common import add_common_flags, report_on, workspace_from
from skillguard.pipeline.stages import queries, recordings, triggers


def configure(parser: argparse.ArgumentParser) -> None:
    add_common_flags(parser)
    trigger_authoring.add_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    status = trigger_authoring.run(arguments, workspace_from(arguments))
    if status is not None:
        return status
    return report_on(arguments, queries.STAGE, triggers.STAGE, recordings.STAGE)
