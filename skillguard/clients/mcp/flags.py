"""The flags that name an MCP server. Nothing in a repository's settings can stand in for them."""

import argparse
import os
from typing import get_args

from skillguard.clients.mcp.model import (
    DEFAULT_TIMEOUT,
    Capability,
    ClientProfile,
    Revision,
    ServerTarget,
)
from skillguard.core.problems import CannotRun


def add_server_flags(parser: argparse.ArgumentParser) -> None:
    """Safe to call twice, since several stages of one command may need a server."""
    if parser.get_default("server_timeout") is not None:
        return
    add = parser.add_argument_group("MCP server").add_argument
    add("--server", metavar="COMMAND", help="start this stdio server (no shell is used)")
    add("--server-url", metavar="URL", help="use this running HTTP server")
    add(
        "--server-timeout",
        type=_seconds,
        default=DEFAULT_TIMEOUT,
        metavar="SECONDS",
        help="for starting, listing and each call (default: %(default)g)",
    )
    add(
        "--server-env",
        action="append",
        metavar="NAME[=VALUE]",
        help="set or pass on a variable; the server otherwise gets only PATH, HOME and the like",
    )
    add(
        "--server-header",
        action="append",
        metavar="HEADER=VARIABLE",
        help="send an HTTP header whose value is in this environment variable",
    )
    add(
        "--server-protocol",
        choices=get_args(Revision),
        metavar="REVISION",
        help="speak this revision, such as 2025-11-25 (default: the newest that the server does)",
    )
    add(
        "--server-capability",
        action="append",
        choices=get_args(Capability),
        help="declare this client capability; may be repeated",
    )


def target_from(arguments: argparse.Namespace) -> ServerTarget | None:
    """None when no server was named."""
    if arguments.server and arguments.server_url:
        raise CannotRun("both --server and --server-url were given", "Keep one of them.")
    if arguments.server_header and not arguments.server_url:
        raise CannotRun(
            "--server-header needs --server-url", "For a stdio server use --server-env."
        )
    capabilities = tuple(sorted(set(arguments.server_capability or ())))
    target = ServerTarget(
        timeout=arguments.server_timeout,
        client=ClientProfile(arguments.server_protocol, capabilities),
    )
    if arguments.server_url:
        headers = dict(map(_header, arguments.server_header or ()))
        return target._replace(url=_url(arguments.server_url), headers=headers)
    if arguments.server:
        env = dict(map(_variable, arguments.server_env or ()))
        return target._replace(command=_command(arguments.server), env=env)
    return None


def required_target(arguments: argparse.Namespace) -> ServerTarget:
    target = target_from(arguments)
    if target is None:
        raise CannotRun("no server was named", 'Give --server "COMMAND" or --server-url URL.')
    return target


def _command(text: str) -> tuple[str, ...]:
    from skillguard.clients.processes import split_command

    words = split_command(text, "--server")
    if words[0].startswith(("http://", "https://")):
        raise CannotRun("--server was given a URL", "Use --server-url for a running server.")
    if "=" in words[0]:
        raise CannotRun(
            "--server holds shell syntax, and no shell is used",
            "Set variables with --server-env.",
        )
    return tuple(words)


def _url(text: str) -> str:
    if not text.lower().startswith(("http://", "https://")):
        raise CannotRun(
            "--server-url does not start with http:// or https://",
            "Give the whole endpoint, such as http://127.0.0.1:8000/mcp.",
        )
    return text


def _variable(text: str) -> tuple[str, str]:
    name, has_value, value = text.partition("=")
    if not has_value and name not in os.environ:
        raise CannotRun(f"--server-env names {name}, which is not set", "Set it, or add =VALUE.")
    return name, value if has_value else os.environ[name]


def _header(text: str) -> tuple[str, str]:
    name, _, variable = text.partition("=")
    if not os.environ.get(variable):
        # The text is not repeated: it may be the token itself.
        raise CannotRun(
            "--server-header does not name an environment variable that is set",
            "Write it as Authorization=MCP_AUTH, with the header's value in MCP_AUTH.",
        )
    value = os.environ[variable].strip()
    if not (name.isascii() and name.replace("-", "").replace("_", "").isalnum()):
        raise CannotRun(
            "--server-header has a name that HTTP does not allow",
            "Use letters, digits and hyphens, as in X-Api-Key=MCP_KEY.",
        )
    if not (value.isascii() and value.isprintable()):
        raise CannotRun(
            f"the value of {variable} cannot be sent as a header",
            "Keep it to one line of ASCII.",
        )
    return name, value


def _seconds(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal() or not 0 < float(text) <= 86_400:
        raise argparse.ArgumentTypeError(f"'{text}' is not a number of seconds, such as 30")
    return float(text)
