"""`skillguard check`."""

import argparse

from skillguard.cli.common import report_on
from skillguard.features import features
from skillguard.workspace.flags import add_common_flags


def configure(parser: argparse.ArgumentParser) -> None:
    add_common_flags(parser)
    for module in (each.load(each.check_flags) for each in features() if each.check_flags):
        if hasattr(module, "add_check_flags"):
            module.add_check_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    stages = []
    for feature in features():
        if feature.check_flags:
            stages += feature.load(feature.check_flags).check_stages(arguments)
        else:
            stages += map(feature.load, feature.stages)
    return report_on(arguments, *stages)
