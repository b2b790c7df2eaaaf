"""The `skillguard` command."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from skillguard.cli.commands import COMMANDS, OWN_COMMANDS, module_of, parser_of
from skillguard.cli.console import exit_at_once, guarded
from skillguard.core.problems import CannotRun
from skillguard.files.console import write
from skillguard.version import VERSION

if TYPE_CHECKING:
    from skillguard.workspace.gate import Gate


def program() -> int:
    status = main()
    return exit_at_once(status) if sys.argv[1:2] == ["lint"] else status


def main(arguments: Sequence[str] | None = None) -> int:
    return guarded(lambda: _dispatch(list(sys.argv[1:] if arguments is None else arguments)))


def _dispatch(arguments: list[str]) -> int:
    if not arguments or arguments[0] not in COMMANDS:
        return _without_a_command(arguments[0] if arguments else "")
    name = arguments[0]
    parser = parser_of(name)
    parsed, left_over = parser.parse_known_args(arguments[1:])
    if left_over:
        # Flags may stand among the paths, except in a command that has subcommands.
        parse = parser.parse_args if parser._subparsers else parser.parse_intermixed_args
        parsed = parse(arguments[1:])
    if name in OWN_COMMANDS:
        return int(module_of(name).run(parsed))
    from skillguard.cli import common

    gate: Gate = common
    return int(module_of(name).run(parsed, gate))


def _without_a_command(word: str) -> int:
    from skillguard.cli.help import overview
    from skillguard.text.terminal import printable
    from skillguard.text.words import nearest

    if not word:
        sys.stderr.write(overview(COMMANDS))
        return 2
    if word in ("-h", "help") or (word[2:] and "--help".startswith(word)):
        write(overview(COMMANDS))
        return 0
    if word[2:] and "--version".startswith(word):
        write(f"skillguard {VERSION}\n")
        return 0
    close = nearest(word, COMMANDS)
    remedy = f"Did you mean '{close}'?" if close else "`skillguard --help` lists them."
    raise CannotRun(f"'{printable(word)}' is not a command", remedy)
