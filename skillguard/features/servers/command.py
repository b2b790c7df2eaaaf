"""`skillguard server`."""

import argparse
import os

from skillguard.clients.mcp.flags import add_server_flags, required_target, target_from
from skillguard.core.problems import CannotRun
from skillguard.features.servers.stage import ServersStage
from skillguard.workspace.flags import add_common_flags, request_from
from skillguard.workspace.gate import Gate
from skillguard.workspace.stage import Stage


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="snapshot|test")
    snapshot = actions.add_parser(
        "snapshot",
        help="save what the server offers, or compare it with what was saved",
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
    add_check_flags(test)
    test.add_argument("--update", action="store_true", help="rewrite golden files and the snapshot")


def add_check_flags(parser: argparse.ArgumentParser) -> None:
    add_server_flags(parser)
    parser.add_argument(
        "--probe",
        action="append",
        metavar="TOOL",
        help="allow bad calls to this tool (a name or a pattern); they may have effects",
    )


def check_stages(arguments: argparse.Namespace) -> list[Stage]:
    return [ServersStage(target_from(arguments), arguments.probe or ())]


def run(arguments: argparse.Namespace, gate: Gate) -> int:
    if arguments.action == "snapshot":
        return _snapshot(arguments, gate)
    stage = ServersStage(required_target(arguments), arguments.probe or (), arguments.update)
    return gate.report_on(arguments, stage)


def _snapshot(arguments: argparse.Namespace, gate: Gate) -> int:
    from skillguard.features.servers.model import SNAPSHOT_FILE
    from skillguard.features.servers.run.snapshots import SnapshotStage
    from skillguard.workspace.scope import relative_to

    target = required_target(arguments)
    if len(arguments.paths) > 1:
        raise CannotRun("a server has one snapshot", "Give one file, or its folder.")
    given = arguments.paths[0] if arguments.paths else "."
    folder, name = (given, SNAPSHOT_FILE) if os.path.isdir(given) else os.path.split(given)
    workspace = gate.open_workspace(request_from(arguments)._replace(paths=[folder or "."]))
    path = relative_to(workspace.tree.root, os.path.join(os.path.realpath(folder), name))
    return gate.emit(
        gate.run_stages(workspace, [SnapshotStage(target, path, arguments.update)]), arguments
    )
