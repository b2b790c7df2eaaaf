"""`skillguard explain`."""

import argparse

from skillguard.engine.opening import open_workspace
from skillguard.engine.registry import all_rules, find_rule, require_rules
from skillguard.files.console import write
from skillguard.report.reference import explain_rule
from skillguard.text.terminal import printable
from skillguard.workspace.request import Request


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
