"""`skillguard baseline`."""

import argparse

from skillguard.engine.baseline import write_baseline
from skillguard.engine.opening import open_workspace
from skillguard.files.console import write
from skillguard.text.terminal import printable
from skillguard.text.words import plural
from skillguard.workspace.request import Request


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", default=".", help="the repository (default: .)")
    parser.add_argument("--config", metavar="FILE", help="the settings file")
    parser.add_argument("--strict", action="store_true", help="accept missing evidence too")
    parser.add_argument("--prune", action="store_true", help="only drop what has been mended")


def run(arguments: argparse.Namespace) -> int:
    request = Request([arguments.path], config=arguments.config, strict=arguments.strict)
    workspace = open_workspace(request._replace(baseline=arguments.prune))
    count = write_baseline(workspace, arguments.prune)
    path = printable(workspace.settings.baseline)
    write(f"{path} accepts {plural(count, 'finding')}. Commit it, and only new ones block.\n")
    return 0
