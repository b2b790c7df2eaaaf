"""Checks one bundled script."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from skillguard.core.finding import Finding, quoted
from skillguard.core.fix import Edit, Fix
from skillguard.features.scripts import rules
from skillguard.features.scripts.homes import check_homes
from skillguard.features.scripts.imports import (
    check_imports,
    declarations,
    inline_metadata,
    is_module,
)
from skillguard.features.scripts.launch import check_direct_run, check_first_bytes

if TYPE_CHECKING:
    from skillguard.features.scripts.facts import Mark
    from skillguard.features.scripts.shelf import Script
    from skillguard.features.scripts.shipment import Shipment

_BLOCKING_EVENTS = ("PreToolUse", "UserPromptSubmit", "Stop", "SubagentStop")


def check_script(script: Script, shipment: Shipment) -> Iterator[Finding]:
    yield from check_first_bytes(script, shipment)
    for mark in shipment.facts(script).marks:
        if finding := _judge(mark, script, shipment):
            yield finding
    yield from check_imports(script, shipment)
    yield from check_homes(script.path, script.text)
    plugin = shipment.plugin_of(script.path)
    if plugin and script.shebang and posixpath.dirname(script.path) == f"{plugin}/bin":
        yield from check_direct_run(script, "bin/", shipment)


def _judge(mark: Mark, script: Script, shipment: Shipment) -> Finding | None:
    path, span, name = script.path, mark.span, quoted(posixpath.basename(script.path))
    match mark.kind:
        case "syntax" | "likely-syntax":
            is_template = re.search(r"\{\{ ?[\w.]+ ?\}\}|\{% |<%", script.text)
            blocks = mark.kind == "syntax" and not is_template and shipment.is_named(path)
            message = f"{name} cannot be parsed: {mark.text}"
            severity = rules.SYNTAX.severity if blocks else "warning"
            return rules.SYNTAX.at(path, None, message, severity=severity, key="", span=span)
        case "undefined-name":
            message = f"{quoted(mark.text)} is used, but never imported or defined"
            return rules.UNDEFINED_NAME.at(path, None, message, span=span)
        case "commonjs" if is_module(path, shipment):
            message = f"{name} is loaded as an ES module, which has no {mark.text}"
            return rules.MODULE_KIND.at(path, None, message, span=span)
        case "counts-from-zero" if mark.replacement:
            message = f"{mark.text} ends the script under `set -e` when the count is 0"
            fix = Fix(f"Write {mark.replacement}", (Edit(span, mark.replacement),))
            return rules.STOPS_EARLY.at(path, None, message, span=span, fix=fix)
        case "one-system":
            return rules.NOT_PORTABLE.at(path, None, mark.text, span=span)
        case "python-3.10" if _may_meet_old_python(script, shipment):
            message = f"the hint {mark.text} fails on Python 3.9, the `python3` of macOS"
            remedy = "Add `from __future__ import annotations`, or state the version that it needs."
            # A model that meets the error finds another Python. A hook cannot.
            severity = "warning" if "/hooks/" in f"/{path}" else "info"
            return rules.NOT_PORTABLE.at(
                path, None, message, help=remedy, severity=severity, key="3.10", span=span
            )
        case "exit-1" if _means_to_block(mark, script) and _is_blocking_hook(path, shipment):
            message = f"{name} exits with 1 to block, but only 2 blocks"
            fix = Fix("Exit with 2", (Edit(span, "2"),), safe=False)
            return rules.HOOK_STATUS.at(path, None, message, span=span, fix=fix)
    return None


def _may_meet_old_python(script: Script, shipment: Shipment) -> bool:
    said = (inline_metadata(script) or script.text + declarations(script, shipment)).lower()
    # Apart, each is searched for by its first letters, which is many times quicker.
    stated = (r"python\W{0,12}(?:version\W{0,6})?3\.1\d", r"uv run(?<!\wuv run)\b")
    return not any(re.search(pattern, said) for pattern in stated)


def _means_to_block(mark: Mark, script: Script) -> bool:
    if re.search(r"exit\W*2|return 2|[dD]ecision", script.text):
        return False
    near = script.text.split("\n")[max(0, mark.span.line - 6) : mark.span.line]
    return bool(
        re.search(r"(?i)(?<!non-)(?<!not )\b(?:block(?:ed|ing)?|deny|denied)\b", " ".join(near))
    )


def _is_blocking_hook(path: str, shipment: Shipment) -> bool:
    from skillguard.subjects.plugins.model import mapping, read_quietly

    files = (
        file for file in shipment.hook_files if shipment.plugin_of(file) == shipment.plugin_of(path)
    )
    tables = [
        mapping(mapping(read_quietly(shipment.tree, file).value).get("hooks")) for file in files
    ]
    name = posixpath.basename(path)
    return any(name in str(table.get(event)) for table in tables for event in _BLOCKING_EVENTS)
