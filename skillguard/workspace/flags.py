"""The flags that commands share."""

import argparse
from collections.abc import Iterable
from typing import get_args

from skillguard.core.skill import Profile
from skillguard.workspace.request import FORMATS, ROUTERS, Request


def add_common_flags(parser: argparse.ArgumentParser, extra_formats: Iterable[str] = ()) -> None:
    place = "a repository, folder or file (default: .)"
    parser.add_argument("paths", nargs="*", metavar="PATH", help=place)
    add_output_flags(parser, extra_formats)
    add = parser.add_argument_group("what counts").add_argument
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
    add = parser.add_argument_group("the report").add_argument
    formats = (*FORMATS, *extra_formats)
    add("--format", choices=formats, default="text", metavar="NAME", help=", ".join(formats))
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


def _names(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _shard(text: str) -> tuple[int, int]:
    index, _, count = text.partition("/")
    if not (index.isdecimal() and count.isdecimal() and 1 <= int(index) <= int(count)):
        raise argparse.ArgumentTypeError(f"'{text}' is not I/N with I from 1 to N, such as 2/4")
    return int(index), int(count)
