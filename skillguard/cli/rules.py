"""`skillguard rules`."""

import argparse

from skillguard.engine.registry import all_rules
from skillguard.files.console import write
from skillguard.files.storage import stable_json
from skillguard.report.reference import list_rules, rule_reference


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=("text", "json", "markdown"), default="text")


def run(arguments: argparse.Namespace) -> int:
    rules = all_rules().values()
    if arguments.format == "json":
        write(stable_json({"schema": 1, "rules": [rule._asdict() for rule in rules]}))
    else:
        write(rule_reference(rules) if arguments.format == "markdown" else list_rules(rules))
    return 0
