"""`skillguard init`."""

import argparse
from collections.abc import Iterator, Sequence
from itertools import groupby

from skillguard.files.console import write
from skillguard.init.advice import next_steps
from skillguard.init.logger import SETTINGS
from skillguard.init.plan import DRAFT_PARTS, PARTS, Setup, Step
from skillguard.init.source import find_source
from skillguard.text.terminal import printable

_DONE = {"create": "Created", "update": "Updated", "keep": "Kept", "skip": "Skipped"}
_PLANNED = {"create": "Would create", "update": "Would update", "keep": "Would keep"}
_FILES_LISTED = 5


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = f"It overwrites nothing. The parts are: {', '.join(PARTS)}."
    add = parser.add_argument
    add("path", nargs="?", default=".", help="the repository (default: .)")
    add("--source", help="skillguard's git URL, OWNER/NAME or clone (default: this copy's)")
    add("--rev", help="the tag or commit of skillguard to pin (default: this copy's)")
    add("--only", type=_parts, action="extend", metavar="PARTS", help="set up only these")
    add("--skip", type=_parts, action="extend", metavar="PARTS", help="leave these out")
    add("--drafts", action="store_true", help="also draft queries and server cases, to review")
    add("--log", choices=SETTINGS, action="append", help="log this agent's runs, for coverage")
    add("--dry-run", action="store_true", help="show what would be written, and write nothing")


def run(arguments: argparse.Namespace) -> int:
    setup = Setup(arguments.path, find_source(arguments.source, arguments.rev), arguments.log or ())
    parts = set(arguments.only or set(PARTS) - set(DRAFT_PARTS))
    parts = parts.union(DRAFT_PARTS if arguments.drafts else ()) - set(arguments.skip or ())
    steps = setup.plan(parts)
    if not arguments.dry_run:
        setup.apply(steps)
    lines = list(_describe(steps, {**_DONE, **_PLANNED} if arguments.dry_run else _DONE))
    if advice := list(next_steps(setup, steps, parts)):
        lines += ["", "Next:", *(f"{number}. {text}" for number, text in enumerate(advice, 1))]
    write("".join(printable(line) + "\n" for line in lines or ["There is nothing to add."]))
    return 2 if any(step.action == "fail" for step in steps) else 0


def _describe(steps: Sequence[Step], verbs: dict[str, str]) -> Iterator[str]:
    for (action, note), group in groupby(steps, lambda step: (step.action, step.note)):
        verb, paths = verbs.get(action, "Could not add to"), [step.path for step in group]
        yield from (f"{verb} {path}: {note}" for path in paths[:_FILES_LISTED])
        if len(paths) > _FILES_LISTED:
            yield f"{verb} {len(paths) - _FILES_LISTED} more: {note}"


def _parts(text: str) -> list[str]:
    names = text.replace(",", " ").split()
    if unknown := [name for name in names if name not in PARTS]:
        raise argparse.ArgumentTypeError(f"'{unknown[0]}' is not one of: {', '.join(PARTS)}")
    return names
