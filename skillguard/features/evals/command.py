"""`skillguard eval`."""

import argparse

from skillguard.clients.mcp.flags import add_server_flags, required_target, target_from
from skillguard.core.problems import CannotRun
from skillguard.features.evals.stage import EvalsStage
from skillguard.files.console import tell
from skillguard.workspace.flags import add_common_flags
from skillguard.workspace.gate import Gate


def configure(parser: argparse.ArgumentParser) -> None:
    from skillguard.clients.models.flags import add_model_flags

    parser.epilog = (
        "With --record, the first --model plays the agent and any others judge. "
        "Without it, --server replays the recorded calls against the real server."
    )
    add_common_flags(parser)
    add = parser.add_argument_group("scenarios").add_argument
    add("--scenario", action="append", metavar="NAME", help="only these; * matches anything")
    add("--without-skill", action="store_true", help="also record with the skill withheld")
    add("--again", action="store_true", help="record afresh even what is not stale")
    add("--max-tokens", type=int, metavar="N", help="the longest reply to ask of the agent")
    add_model_flags(parser)
    add_server_flags(parser)


def run(arguments: argparse.Namespace, gate: Gate) -> int:
    names = arguments.scenario or ()
    recording = arguments.record or arguments.dry_run
    if recording:
        _record(arguments, EvalsStage(names=names), gate)
    else:
        _refuse_recording_flags(arguments)
    if arguments.dry_run:
        return 0
    stage = EvalsStage(None if recording else target_from(arguments), names)
    report = gate.run_stages(gate.workspace_from(arguments), [stage])
    if names and not report.get("scenarios") and not report["findings"] and not arguments.shard:
        raise CannotRun("no scenario has that name", "Leave out --scenario to see them all.")
    return gate.emit(report, arguments)


def add_check_flags(parser: argparse.ArgumentParser) -> None:
    add_server_flags(parser)
    parser.add_argument(
        "--replay-on-server",
        action="store_true",
        help="make the scenarios' recorded calls, writes included, on the real server",
    )


def check_stages(arguments: argparse.Namespace) -> list[EvalsStage]:
    return [EvalsStage(required_target(arguments) if arguments.replay_on_server else None)]


def _record(arguments: argparse.Namespace, stage: EvalsStage, gate: Gate) -> None:
    from skillguard.clients.models.flags import models_from
    from skillguard.features.evals.running.live_server import LiveServer
    from skillguard.features.evals.running.recorder import Plan, Recorder

    if arguments.max_tokens is not None and arguments.max_tokens < 1:
        raise CannotRun("--max-tokens is below 1", "Give a whole number from 1 up.")
    target = target_from(arguments)
    server = LiveServer(target) if target else None
    plan = Plan(
        stage.wanted, server, arguments.without_skill, arguments.again, arguments.max_tokens
    )
    with models_from(arguments) as models:
        Recorder(gate.workspace_from(arguments), models, plan, tell).record()


def _refuse_recording_flags(arguments: argparse.Namespace) -> None:
    for name in ("model", "runs", "without_skill", "again", "max_tokens"):
        if getattr(arguments, name):
            flag = "--" + name.replace("_", "-")
            raise CannotRun(f"{flag} has no effect on a replay", "Add --record, or leave it out.")
