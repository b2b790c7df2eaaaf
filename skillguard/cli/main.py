"""The `skillguard` command."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING

from skillguard.cli.console import exit_at_once, guarded, new_parser
from skillguard.features import features
from skillguard.version import VERSION

if TYPE_CHECKING:
    from skillguard.workspace.gate import Gate

# Each is the module of that name, with `configure(parser)` and `run(arguments) -> exit status`.
_OWN_COMMANDS = {
    "check": "run everything that works offline, then give the verdict",
    "lint": "run the static rules alone, as the hooks do",
    "log": "record an agent's run, as a hook of that agent",
    "scrub": "remove personal data from a trace and shrink it, for committing",
    "init": "set up the hooks, the workflow and draft tests",
    "lsp": "show findings in an editor, as a language server",
    "baseline": "accept today's findings, so that only new ones block",
    "rules": "list the rules",
    "explain": "explain one rule, with a bad and a good example",
    "comment": "post a saved report on its pull request",
    "merge": "join the reports of --shard runs",
    "action": "run as the GitHub Action",
}
_FEATURE_OF = {name: feature for feature in features() for name in feature.commands}
COMMANDS = {
    "check": "",
    "lint": "",
    **{name: feature.commands[name].summary for name, feature in _FEATURE_OF.items()},
    **_OWN_COMMANDS,
}


def program() -> int:
    status = main()
    return exit_at_once(status) if sys.argv[1:2] == ["lint"] else status


def main(arguments: Sequence[str] | None = None) -> int:
    return guarded(lambda: _dispatch(list(sys.argv[1:] if arguments is None else arguments)))


def _dispatch(arguments: list[str]) -> int:
    if not arguments or arguments[0] not in COMMANDS:
        return _without_a_command(arguments)
    name = arguments[0]
    feature = _FEATURE_OF.get(name)
    command = (
        feature.load(feature.commands[name].module)
        if feature
        else import_module(f"skillguard.cli.{name}")
    )
    summary = COMMANDS[name]
    parser = new_parser(f"skillguard {name}", f"{summary[0].upper()}{summary[1:]}.")
    parser.set_defaults(command=name)
    command.configure(parser)
    parsed, left_over = parser.parse_known_args(arguments[1:])
    if left_over:
        # Flags may stand among the paths, except in a command that has subcommands.
        parse = parser.parse_args if parser._subparsers else parser.parse_intermixed_args
        parsed = parse(arguments[1:])
    if feature is None:
        return int(command.run(parsed))
    from skillguard.cli import common

    gate: Gate = common
    return int(command.run(parsed, gate))


def _without_a_command(arguments: list[str]) -> int:
    from skillguard.text.words import nearest

    parser = argparse.ArgumentParser(
        prog="skillguard",
        description="The merge gate for agent skills and MCP tools.",
        epilog="Exit status: 0 go, 1 no-go, 2 could not run.",
    )
    parser.add_argument("--version", action="version", version=f"skillguard {VERSION}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    if arguments and (close := nearest(arguments[0], COMMANDS)) and arguments[0][0] != "-":
        parser.error(f"'{arguments[0]}' is not a command. Did you mean '{close}'?")
    parser.parse_args(arguments)
    parser.print_help(sys.stderr)
    return 2
