"""`skillguard comment`."""

import argparse
import os
import re
import sys
from dataclasses import replace

from skillguard.cli.common import exit_status
from skillguard.core.problems import CannotRun
from skillguard.engine.shards import saved_report
from skillguard.files.console import write
from skillguard.github.context import Context, read_context
from skillguard.github.notice import cause_of, publish_failure
from skillguard.github.publish import Publisher
from skillguard.github.runner import Runner
from skillguard.github.sticky import marker


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The token is GITHUB_TOKEN or GH_TOKEN. The exit status is the verdict's."
    add = parser.add_argument
    add("reports", nargs="+", metavar="REPORT", help="a JSON report, shards, or a folder of them")
    add("--pr", type=int, metavar="NUMBER", help="default: the workflow event's pull request")
    add("--repo", metavar="OWNER/NAME", help="default: GITHUB_REPOSITORY")
    add("--commit", metavar="SHA", help="the full id of the checked commit, for links")
    add("--root", default="", metavar="FOLDER", help="the checked root within the repository")
    add("--id", default="", help="keeps this comment apart from another job's")
    add("--template", metavar="FILE", help="a Jinja template for the comment")
    add("--dry-run", action="store_true", help="print the comment, and post nothing")


def run(arguments: argparse.Namespace) -> int:
    context = _context(arguments)
    runner = Runner(sys.stderr.write, os.environ)
    root = os.path.normpath(arguments.root).replace(os.sep, "/")
    publisher = Publisher(context, runner, "" if root == "." else root + "/", arguments.template)
    if arguments.dry_run:
        with saved_report(arguments.reports) as report:
            write(f"{marker(arguments.id)}\n{publisher.markdown(report)}")
        return exit_status(report)
    _require_a_destination(context)
    try:
        with saved_report(arguments.reports) as report:
            publisher.comment(report, arguments.id)
        if not (context.pull_request or context.head_branch):
            runner.say(f"No comment was posted: a {context.event} event has no pull request.")
    except Exception as error:
        if not context.event:
            raise
        # In a workflow, a missing report means that the check crashed.
        publish_failure(context, runner, arguments.id, cause_of(error, runner))
        return 2
    return exit_status(report)


def _context(arguments: argparse.Namespace) -> Context:
    token = os.environ.get("GITHUB_TOKEN") or os.environ.get("GH_TOKEN") or ""
    context = read_context(os.environ, token.strip())
    if arguments.pr and arguments.pr != context.pull_request:
        context = replace(context, pull_request=arguments.pr, head="")
    if arguments.commit and not re.fullmatch("[0-9a-f]{40,64}", arguments.commit):
        raise CannotRun(f"'{arguments.commit}' is not a full commit id", "Use: git rev-parse HEAD")
    return replace(
        context,
        repository=arguments.repo or context.repository,
        head=arguments.commit or context.head,
    )


def _require_a_destination(context: Context) -> None:
    if not re.fullmatch(r"[\w.-]+/[\w.-]+", context.repository, re.ASCII):
        raise CannotRun("the repository is not known", "Give --repo OWNER/NAME.")
    if not (context.pull_request or context.event):
        raise CannotRun("the pull request is not known", "Give --pr NUMBER.")
    if not context.token:
        raise CannotRun("there is no token", "Set GITHUB_TOKEN to one that can write comments.")
