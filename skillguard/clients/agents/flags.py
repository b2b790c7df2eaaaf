"""The flag that chooses clients."""

import argparse

from skillguard.clients.agents.known import CLIENTS


def add_agent_flag(
    parser: argparse.ArgumentParser, purpose: str = "a client to use (default: all installed)"
) -> None:
    parser.add_argument(
        "--agent",
        action="append",
        choices=list(CLIENTS),
        metavar="NAME",
        help=f"{purpose}: {', '.join(CLIENTS)}; give it again for several",
    )
