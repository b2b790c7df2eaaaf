"""Every command, and the parser of its flags."""

import argparse
from importlib import import_module
from typing import Any

from skillguard.cli.console import formatter
from skillguard.core.feature import Command
from skillguard.features import features

# Each is the module of that name, with `configure(parser)` and `run(arguments) -> exit status`.
OWN_COMMANDS = {
    "check": Command(
        "run everything that works offline, then give the verdict",
        "gate",
        ("check --base main", "check --format html -o report.html"),
        idle_flags="",
    ),
    "lint": Command(
        "run the static rules alone, as the hooks do",
        "gate",
        ("lint skills/release-notes", "lint --fix"),
        idle_flags="--router --queries",
    ),
    "explain": Command(
        "explain one rule, with a bad and a good example", "gate", ("explain name-mismatch",)
    ),
    "rules": Command("list the rules", "gate", ("rules --format json",)),
    "log": Command("record an agent's run, as a hook of that agent", "evidence", ("log --list",)),
    "scrub": Command(
        "remove personal data from a trace and shrink it, for committing",
        "evidence",
        ("scrub run.jsonl -o skills/release-notes/evals/traces/run.jsonl",),
    ),
    "init": Command(
        "set up the hook and the workflow", "set-up", ("init --dry-run", "init --drafts")
    ),
    "baseline": Command(
        "accept today's findings, so that only new ones block", "set-up", ("baseline --prune",)
    ),
    "lsp": Command("show findings in an editor, as a language server", "set-up", ("lsp",)),
    "comment": Command(
        "post a saved report on its pull request", "ci", ("comment report.json --pr 42",)
    ),
    "merge": Command(
        "join the reports of --shard runs", "ci", ("merge shards/ --format markdown",)
    ),
    "action": Command("run as the GitHub Action", "ci", ("action",)),
}
_FEATURE_OF = {name: feature for feature in features() for name in feature.commands}
COMMANDS = {name: feature.commands[name] for name, feature in _FEATURE_OF.items()} | OWN_COMMANDS


class _Parser(argparse.ArgumentParser):
    """Also the class of its subcommands' parsers. The wording is loaded only to be shown."""

    def format_usage(self) -> str:
        from skillguard.cli.help import usage

        return usage(self)

    def format_help(self) -> str:
        from skillguard.cli.help import command_help

        return command_help(self, COMMANDS[self.prog.split()[1]])


def module_of(name: str) -> Any:
    if name in OWN_COMMANDS:
        return import_module(f"skillguard.cli.{name}")
    return _FEATURE_OF[name].load(COMMANDS[name].module)


def parser_of(name: str) -> argparse.ArgumentParser:
    summary = COMMANDS[name].summary
    description = f"{summary[0].upper()}{summary[1:]}."
    parser = _Parser(f"skillguard {name}", description=description, formatter_class=formatter)
    parser.set_defaults(command=name)
    module_of(name).configure(parser)
    return parser
