"""`skillguard check`."""

import argparse

from skillguard.cli.common import emit, open_workspace, run_stages
from skillguard.features import features
from skillguard.workspace.flags import add_common_flags, request_from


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
    request = request_from(arguments)._replace(other_flags=_features_flags(arguments))
    return emit(run_stages(open_workspace(request), stages), arguments)


def _features_flags(arguments: argparse.Namespace) -> str:
    if not arguments.shard:
        return ""
    common = argparse.ArgumentParser()
    add_common_flags(common)
    names = vars(arguments).keys() - vars(common.parse_args([])).keys()
    return repr([(name, getattr(arguments, name)) for name in sorted(names)])
