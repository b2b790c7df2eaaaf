"""`skillguard explain`."""

import argparse

from skillguard.cli.console import write
from skillguard.pipeline.registry import all_rules, find_rule, require_rules
from skillguard.pipeline.request import Request
from skillguard.pipeline.workspace import open_workspace
from skillguard.report.reference import explain_rule
from skillguard.text.terminal import printable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rule", metavar="RULE", help="a rule id, as shown beside a finding")


def run(arguments: argparse.Namespace) -> int:
    rule = all_rules().get(arguments.rule)
    if rule is None:
        settings = open_workspace(Request()).settings
        require_rules([arguments.rule], settings, "explain")
        rule = find_rule(arguments.rule, settings)
        assert rule is not None
    write("\n".join(map(printable, explain_rule(rule).split("\n"))))
    return 0
