"""`skillguard-hook`: what pre-commit runs."""

import os
import sys
from collections.abc import Sequence
from typing import get_args

from skillguard.cli.console import formatter, guarded
from skillguard.core.skill import Profile
from skillguard.engine.commit import check_commit
from skillguard.engine.stages import hook_names
from skillguard.files.console import wants_colour, write
from skillguard.text.terminal import printable
from skillguard.workspace.request import Request


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    # With no flag to read, loading argparse would be a tenth of the run.
    is_plain = words and words[0] in hook_names() and not any(w.startswith("-") for w in words)
    hook, request = (words[0], Request(words[1:])) if is_plain else _parsed(words)
    return guarded(lambda: _run(hook, request))


def _parsed(words: list[str]) -> tuple[str, Request]:
    from argparse import ArgumentParser

    about = "Check a commit."
    parser = ArgumentParser("skillguard-hook", description=about, formatter_class=formatter)
    add = parser.add_argument
    add("hook", choices=hook_names())
    add("paths", nargs="*", metavar="FILE")
    add("--config", metavar="FILE", help="the settings file (default: skillguard.toml)")
    add("--profile", choices=get_args(Profile), help="the client whose rules apply")
    add("--strict", action="store_true", help="warnings that block under --strict do so")
    add("--no-cache", action="store_true", help="neither read nor write the cache")
    # pre-commit passes no "--", so a file whose name starts with a dash looks like a flag.
    known, dashed = parser.parse_known_intermixed_args(words)
    if unknown := [name for name in dashed if not os.path.lexists(name)]:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    return known.hook, Request(
        paths=[*known.paths, *dashed],
        config=known.config,
        profile=known.profile,
        strict=known.strict,
        cache=not known.no_cache,
    )


def _run(hook: str, request: Request) -> int:
    reports = check_commit(hook, request._replace(command="lint" if hook == "all" else "hook"))
    for folder, report in reports:
        if any(f["severity"] != "info" and f.get("new", True) for f in report["findings"]):
            from skillguard.report.text import render_text

            report["command"] = "lint"
            heading = printable(f"In {folder}/:") + "\n" if folder else ""
            write(heading + render_text(report, wants_colour()))
    return int(any(report["verdict"] != "go" for _, report in reports))
