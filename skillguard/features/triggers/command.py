"""`skillguard triggers`."""

import argparse

from skillguard.features.triggers import authoring
from skillguard.features.triggers import queries_stage as queries
from skillguard.features.triggers import recordings_stage as recordings
from skillguard.features.triggers import stage as triggers
from skillguard.workspace.flags import add_common_flags
from skillguard.workspace.gate import Gate


def configure(parser: argparse.ArgumentParser) -> None:
    add_common_flags(parser)
    authoring.add_flags(parser)


def run(arguments: argparse.Namespace, gate: Gate) -> int:
    status = authoring.run(arguments, gate.workspace_from(arguments), gate)
    if status is not None:
        return status
    return gate.report_on(arguments, queries.STAGE, triggers.STAGE, recordings.STAGE)
