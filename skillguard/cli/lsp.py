"""`skillguard lsp`."""

import argparse
from importlib.util import find_spec

from skillguard.core.problems import MissingExtra


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "An editor starts it, and talks to it on standard input and output."
    parser.add_argument("--stdio", action="store_true", help="the default; some editors add it")


def run(arguments: argparse.Namespace) -> int:
    if find_spec("pygls") is None:
        raise MissingExtra("the language server", "lsp")
    from skillguard.lsp.server import server

    server.start_io()
    return 0
