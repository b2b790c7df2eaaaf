"""Whether the system can start a script: its run bit, its line ends and its first line."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from skillguard.core.finding import Finding, quoted
from skillguard.core.fix import Edit, Fix, Span
from skillguard.features.scripts import rules
from skillguard.files.git import GitFailed, git_fields
from skillguard.files.worktree import WorkTree

if TYPE_CHECKING:
    from skillguard.features.scripts.shelf import Script
    from skillguard.features.scripts.shipment import Shipment
    from skillguard.files.tree import Tree

_TOP = Span(1, 1, 1, 1)
_USUAL_PROGRAM = {"python": "python3", "javascript": "node"}


def check_direct_run(script: Script, caller: str, shipment: Shipment) -> Iterator[Finding]:
    path, name = script.path, quoted(posixpath.basename(script.path))
    if not shipment.tree.is_executable(path):
        yield rules.NOT_EXECUTABLE.at(
            path,
            None,
            f"{name} has no run bit, but {quoted(caller, 120)} runs it directly",
            key="",
            span=_first_line(script),
            fix=Fix("Set the run bit", action="make-executable"),
        )
    if not script.shebang and (program := _USUAL_PROGRAM.get(script.language or "")):
        line = f"#!/usr/bin/env {program}"
        yield rules.INTERPRETER.at(
            path,
            None,
            f"{name} does not start with `#!`, but {quoted(caller, 120)} runs it directly",
            key="no first line",
            span=_first_line(script),
            fix=Fix(f"Add {line}", (Edit(_TOP, line + "\n"),), safe=path.endswith(".py")),
        )


def check_first_bytes(script: Script, shipment: Shipment) -> Iterator[Finding]:
    path, name = script.path, quoted(posixpath.basename(script.path))
    is_shell, top = script.language == "shell", _first_line(script)
    if b"\r\n" in script.data and (
        is_shell or (script.shebang and shipment.tree.is_executable(path))
    ):
        breaks = script.data.partition(b"\n")[0].endswith(b"\r")
        if (breaks or is_shell) and _clones_get_crlf(shipment.tree, path):
            yield rules.LINE_ENDS.at(
                path,
                None,
                f"{name} has CRLF line ends, so it does not start on Linux or macOS",
                severity=None if is_shell and breaks and shipment.is_named(path) else "warning",
                span=top,
                fix=Fix("Use LF line ends", action="unix-line-ends"),
            )
    if script.shebang and script.data.startswith(b"\xef\xbb\xbf"):
        message = f"a byte order mark hides the `#!` of {name}"
        fix = Fix("Drop the byte order mark", action="drop-bom")
        yield rules.INTERPRETER.at(path, None, message, span=top, fix=fix)
    if local := re.fullmatch(r"#! ?/(?:opt|usr/local)/\S*/(\w[\w.]*)", script.shebang):
        line = f"#!/usr/bin/env {local[1]}"
        message = f"{quoted(script.shebang)} names a program that few machines have there"
        fix = Fix(f"Write {line}", (Edit(top, line),), safe=False)
        yield rules.INTERPRETER.at(path, None, message, span=top, fix=fix)
    if re.search(r"[/ ]sh$", script.shebang) and (
        mark := shipment.facts(script).first("bash-only")
    ):
        message = f"{name} asks for `sh`, but needs bash for {mark.text}"
        fix = Fix("Ask for bash", (Edit(top, "#!/usr/bin/env bash"),))
        yield rules.INTERPRETER.at(path, None, message, key="sh", span=mark.span, fix=fix)


def _first_line(script: Script) -> Span:
    return Span(1, 1, 1, len(script.text.partition("\n")[0]) + 1)


def _clones_get_crlf(tree: Tree, path: str) -> bool:
    """A checkout on Windows has CRLF on disk where git stores LF."""
    if not isinstance(tree, WorkTree):
        return True
    try:
        listing = ("ls-files", "-zco", "--eol", "--", f":(literal){path}")
        state = "".join(git_fields(tree.root, *listing)).partition("\t")[0]
        if "i/crlf" in state or "i/mixed" in state or "eol=crlf" in state:
            return True
        setting = git_fields(tree.root, "config", "-z", "--default=false", "core.autocrlf")
    except GitFailed:
        return True
    return "attr/text" not in state and setting[0].lower() not in ("true", "input")
