"""`skillguard load`, and `check --agent`."""

import argparse

from skillguard.clients.agents.flags import add_agent_flag
from skillguard.workspace.flags import add_common_flags
from skillguard.workspace.gate import Gate
from skillguard.workspace.stage import Stage


def configure(parser: argparse.ArgumentParser) -> None:
    add_common_flags(parser)
    add_agent_flag(parser)
    _add_client_flags(parser)
    parser.epilog = "It needs no key and no network, and runs none of the repository's programs."


def add_check_flags(parser: argparse.ArgumentParser) -> None:
    add_agent_flag(parser, "also load the skills in this client")
    _add_client_flags(parser)


def check_stages(arguments: argparse.Namespace) -> list[Stage]:
    return [_stage(arguments)] if arguments.agent else []


def run(arguments: argparse.Namespace, gate: Gate) -> int:
    return gate.report_on(arguments, _stage(arguments))


def _add_client_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--agent-model", default="", metavar="NAME", help="list as for this model; it is not called"
    )
    add("--agent-timeout", type=_seconds, default=60, metavar="SECONDS", help="default: 60")


def _seconds(text: str) -> int:
    if not (text.isdecimal() and int(text) > 0):
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 1 up")
    return int(text)


def _stage(arguments: argparse.Namespace) -> Stage:
    from skillguard.features.loading.stage import LoadingStage

    return LoadingStage(arguments.agent, arguments.agent_model, arguments.agent_timeout)
