"""`skillguard log`. An agent acts on a hook's output and exit status, so it gives neither."""

import argparse
import json
import os
import sys
from typing import NoReturn

from skillguard.files.console import tell, write
from skillguard.text.terminal import printable


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--dir", metavar="FOLDER", help="where logs go (default: .skillguard/logs)")
    add(
        "--print-hooks",
        choices=("claude-code", "codex", "gemini"),
        help="print the settings that make this agent call the logger",
    )
    add("--list", nargs="?", const="", metavar="SKILL", help="list the logs, or those of a skill")
    parser.error = _give_up  # type: ignore[method-assign]


def run(arguments: argparse.Namespace) -> int:
    try:
        _run(arguments)
    except Exception as failure:
        tell(f"skillguard log: nothing was logged: {failure}")
    return 0


def _give_up(message: str) -> NoReturn:
    """argparse would exit with 2, which tells an agent to block the tool call."""
    tell(f"skillguard log: {message}")
    raise SystemExit(0)


def _run(arguments: argparse.Namespace) -> None:
    from skillguard.files.encoding import detect_encoding
    from skillguard.logger.agent_hook import hook_settings, log_payload

    if arguments.print_hooks:
        write(json.dumps(hook_settings(arguments.print_hooks), indent=2) + "\n")
    elif arguments.list is not None:
        _list(arguments.dir, arguments.list)
    elif sys.stdin.isatty():
        tell("skillguard log reads a hook's JSON from standard input. See --print-hooks.")
    else:
        data = sys.stdin.buffer.read()
        try:
            payload = json.loads(data.decode(detect_encoding(data[:4]), errors="replace"))
        except ValueError:
            payload = None
        if not (isinstance(payload, dict) and "hook_event_name" in payload):
            raise ValueError("standard input is not a JSON object with `hook_event_name`")
        log_payload(payload, arguments.dir)


def _list(folder: str | None, wanted: str) -> None:
    from skillguard.logger.session_log import default_folder, logs_by_skill

    rows = [
        ("" if wanted else f"{printable(skill)}\t") + printable(os.path.relpath(path)) + "\n"
        for skill, paths in logs_by_skill(folder or default_folder(".")).items()
        if wanted in ("", skill, skill.rpartition(":")[2])
        for path in paths
    ]
    write("".join(dict.fromkeys(rows)))
    if not rows:
        tell(f"No logged session has loaded {wanted or 'a skill'}.")
