"""`skillguard-hook`: what pre-commit runs."""

import argparse
import os
from collections.abc import Sequence
from typing import get_args

from skillguard.cli.common import exit_status, wants_colour
from skillguard.cli.console import formatter, guarded
from skillguard.core.skill import Profile
from skillguard.engine.commit import check_commit
from skillguard.engine.stages import hook_names
from skillguard.files.console import write
from skillguard.report.render import render
from skillguard.text.terminal import printable
from skillguard.workspace.request import Request


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        "skillguard-hook", description="Check a commit.", formatter_class=formatter
    )
    add = parser.add_argument
    add("hook", choices=hook_names())
    add("paths", nargs="*", metavar="FILE")
    add("--config", metavar="FILE", help="the settings file (default: skillguard.toml)")
    add("--profile", choices=get_args(Profile), help="the client whose rules apply")
    add("--strict", action="store_true", help="warnings that block under --strict do so")
    add("--no-cache", action="store_true", help="neither read nor write the cache")
    # pre-commit passes no "--", so a file whose name starts with a dash looks like a flag.
    known, dashed = parser.parse_known_intermixed_args(arguments)
    if unknown := [name for name in dashed if not os.path.lexists(name)]:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    known.paths += dashed
    return guarded(lambda: _run(known))


def _run(arguments: argparse.Namespace) -> int:
    request = Request(
        paths=arguments.paths,
        command="lint" if arguments.hook == "all" else "hook",
        config=arguments.config,
        profile=arguments.profile,
        strict=arguments.strict,
        cache=not arguments.no_cache,
    )
    reports = check_commit(arguments.hook, request)
    for folder, report in reports:
        if any(f["severity"] != "info" and f.get("new", True) for f in report["findings"]):
            report["command"] = "lint"
            heading = printable(f"In {folder}/:") + "\n" if folder else ""
            write(heading + render(report, colour=wants_colour()))
    return max(exit_status(report) for _, report in reports)
