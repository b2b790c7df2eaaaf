"""`skillguard server`."""

import argparse
import os

from skillguard.cli.common import add_common_flags, emit, report_on, request_from
from skillguard.cli.server_flags import add_server_flags, required_target, target_from
from skillguard.model.problems import CannotRun
from skillguard.pipeline.stages import Stage
from skillguard.pipeline.stages.servers import ServersStage


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="snapshot|test")
    snapshot = actions.add_parser(
        "snapshot",
        help="save the tool list, or compare the server with the saved one",
        epilog="PATH is the snapshot, or its folder (default: tools.json).",
    )
    add_common_flags(snapshot)
    add_server_flags(snapshot)
    snapshot.add_argument("--update", action="store_true", help="replace an existing snapshot")
    test = actions.add_parser(
        "test",
        help="run the cases in server-tests.yaml",
        epilog="PATH is a file of cases, or a folder to search for server-tests.yaml.",
    )
    add_common_flags(test)
    add_stage_flags(test)
    test.add_argument("--update", action="store_true", help="rewrite golden files and the snapshot")


def add_stage_flags(parser: argparse.ArgumentParser) -> None:
    add_server_flags(parser)
    parser.add_argument(
        "--probe",
        action="append",
        metavar="TOOL",
        help="allow bad calls to this tool (a name or a pattern); they may have effects",
    )


def stage_from(arguments: argparse.Namespace) -> Stage:
    return ServersStage(target_from(arguments), arguments.probe or ())


def run(arguments: argparse.Namespace) -> int:
    if arguments.action == "snapshot":
        return _snapshot(arguments)
    stage = ServersStage(required_target(arguments), arguments.probe or (), arguments.update)
    return report_on(arguments, stage)


def _snapshot(arguments: argparse.Namespace) -> int:
    from skillguard.model.server_suite import SNAPSHOT_FILE
    from skillguard.pipeline.run import run_stages
    from skillguard.pipeline.scope import relative_to
    from skillguard.pipeline.servers.snapshots import SnapshotStage
    from skillguard.pipeline.workspace import open_workspace

    target = required_target(arguments)
    if len(arguments.paths) > 1:
        raise CannotRun("a server has one snapshot", "Give one file, or its folder.")
    given = arguments.paths[0] if arguments.paths else "."
    folder, name = (given, SNAPSHOT_FILE) if os.path.isdir(given) else os.path.split(given)
    workspace = open_workspace(request_from(arguments)._replace(paths=[folder or "."]))
    path = relative_to(workspace.tree.root, os.path.join(os.path.realpath(folder), name))
    return emit(run_stages(workspace, [SnapshotStage(target, path, arguments.update)]), arguments)
