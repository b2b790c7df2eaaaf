"""The flags that commands share, and the way from them to a printed report."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, get_args

from skillguard.cli.console import write
from skillguard.model.skill import Profile
from skillguard.pipeline.request import ROUTERS, Request
from skillguard.pipeline.run import run_stages
from skillguard.pipeline.workspace import Workspace, open_workspace
from skillguard.report.render import FORMATS, render
from skillguard.storage import stable_json_parts, write_atomically

if TYPE_CHECKING:
    from skillguard.model.report import Report
    from skillguard.pipeline.stages import Stage


def add_common_flags(parser: argparse.ArgumentParser, extra_formats: Iterable[str] = ()) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="a repository, folder or file (default: .)")
    add_output_flags(parser, extra_formats)
    add("--config", metavar="FILE", help="the settings file (default: skillguard.toml)")
    add("--profile", choices=get_args(Profile), help="the client whose rules apply")
    add("--strict", action="store_true", help="missing evidence blocks too")
    add("--base", metavar="REF", help="block only on what is new or worse since this revision")
    add(
        "--router",
        choices=ROUTERS,
        default="auto",
        help="what decides whether a skill fires",
    )
    add("--queries", metavar="FILE", help="labelled queries, in place of those found")
    add("--select", type=_names, action="extend", metavar="RULES", help="only these ids or groups")
    add("--ignore", type=_names, action="extend", metavar="RULES", help="not these ids or groups")
    add("--shard", type=_shard, metavar="I/N", help="do part I of N; see `skillguard merge`")
    add("--no-baseline", action="store_true", help="do not excuse the baseline's findings")
    add("--no-cache", action="store_true", help="neither read nor write the cache")


def add_output_flags(parser: argparse.ArgumentParser, extra_formats: Iterable[str] = ()) -> None:
    add = parser.add_argument
    add("--format", choices=(*FORMATS, *extra_formats), default="text")
    add("--output", "-o", metavar="FILE", help="write the report here, not to standard output")
    add("--template", metavar="FILE", help="a Jinja template for --format markdown")
    add("--verbose", "-v", action="store_true", help="show every detail in text output")


def request_from(arguments: argparse.Namespace) -> Request:
    return Request(
        paths=arguments.paths or (".",),
        command=arguments.command,
        config=arguments.config,
        profile=arguments.profile,
        strict=arguments.strict,
        base=arguments.base,
        router=arguments.router,
        queries=arguments.queries,
        cache=not arguments.no_cache,
        shard=arguments.shard,
        select=arguments.select or (),
        ignore=arguments.ignore or (),
        baseline=not arguments.no_baseline,
    )


def workspace_from(arguments: argparse.Namespace) -> Workspace:
    return open_workspace(request_from(arguments))


def report_on(arguments: argparse.Namespace, *stages: Stage) -> int:
    """Run the stages, print the report, and give the exit status."""
    return emit(run_stages(workspace_from(arguments), stages), arguments)


def emit(report: Report, arguments: argparse.Namespace) -> int:
    if arguments.format == "json":
        deliver(stable_json_parts(report), arguments.output)
    else:
        colour = not arguments.output and wants_colour()
        options = {"colour": colour, "verbose": arguments.verbose, "template": arguments.template}
        deliver(render(report, arguments.format, **options), arguments.output)
    return exit_status(report)


def deliver(text: str | Iterable[str], output: str | None) -> None:
    parts = [text] if isinstance(text, str) else text
    if output and output != "-":
        write_atomically(output, b"".join(p.encode(errors="backslashreplace") for p in parts))
    else:
        for part in parts:
            write(part)


def exit_status(report: Report) -> int:
    return 0 if report["verdict"] == "go" else 1


def wants_colour() -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    forced = os.environ.get("FORCE_COLOR") not in (None, "", "0")
    return forced or (sys.stdout.isatty() and os.environ.get("TERM") != "dumb")


def _names(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _shard(text: str) -> tuple[int, int]:
    index, _, count = text.partition("/")
    if not (index.isdecimal() and count.isdecimal() and 1 <= int(index) <= int(count)):
        raise argparse.ArgumentTypeError(f"'{text}' is not I/N with I from 1 to N, such as 2/4")
    return int(index), int(count)
