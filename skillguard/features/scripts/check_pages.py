"""Checks the commands that a page gives the model."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from skillguard.core.finding import Finding, quoted
from skillguard.core.fix import Edit, Fix, Span
from skillguard.core.limits import MAX_MATCHES
from skillguard.features.scripts import rules
from skillguard.features.scripts.arguments import Refusal, refused_by_parser, refused_by_text
from skillguard.features.scripts.calls import SHELL_FENCES, Call, calls_in
from skillguard.features.scripts.imports import local_file
from skillguard.features.scripts.launch import check_direct_run
from skillguard.features.scripts.shelf import Script, language_run_by
from skillguard.text.markdown import Outline, line_around

if TYPE_CHECKING:
    from skillguard.features.scripts.shipment import Shipment

_IN_A_CLIENT = r"(?:~|\$HOME|\$\{HOME\})/\.\w+/(?:skills|plugins)/"


def check_calls(page: str, outline: Outline, shipment: Shipment) -> Iterator[Finding]:
    for call in islice(calls_in(page, outline, shipment), MAX_MATCHES):
        script = shipment.script(call.script)
        if call.runner is None or script is None:
            continue
        found = [
            *_check_place(page, outline, call, shipment),
            *_check_runner(page, outline, call, script, shipment),
            *(_refused(page, outline, call, each) for each in _refusals(call, script, shipment)),
        ]
        if found and not _is_shown_as_wrong(outline, call.offset):
            yield from found


def _is_shown_as_wrong(outline: Outline, offset: int) -> bool:
    from skillguard.text.counter_examples import is_counter_example

    return is_counter_example(outline, offset)


def _check_place(page: str, outline: Outline, call: Call, shipment: Shipment) -> Iterator[Finding]:
    """Once installed, commands start in the user's project."""
    skill, plugin = shipment.skill_of(page), shipment.plugin_of(page)
    written = call.written.replace('"', "").removeprefix("./")
    is_in_project = plugin is None and "/." in f"/{page}"
    is_installer = posixpath.basename(written).startswith("install.")
    is_from_skill = bool(skill) and call.script == f"{skill}/{written}"
    fails_load = is_from_skill and page.endswith("SKILL.md") and _is_run_on_load(outline, call)
    if not fails_load and (is_in_project or is_installer or (plugin is None and skill is None)):
        return
    is_in_a_package = shipment.home_of(page) and (shipment.home_of(written) or plugin == "")
    if fails_load:
        where = "only from the skill's folder, and a load-time command starts in the user's project"
    elif re.match(_IN_A_CLIENT, written):
        where = "only where it was installed in that very folder"
    elif re.match(r"\.\w+/skills/", written):
        where = "only where it was copied into the project"
    elif written == call.script and is_in_a_package:
        where = "only from the root of this repository"
    elif plugin is not None and skill is None and call.script == f"{plugin}/{written}".lstrip("/"):
        where = "only from the plugin's own folder"
    else:
        return
    if re.search(r"\bcd\s", outline.text[max(0, call.offset - 300) : call.offset]):
        return
    if skill is not None and shipment.skill_of(call.script) == skill:
        right = posixpath.relpath(call.script, skill or ".")
        right = right if plugin is None and not fails_load else "${CLAUDE_SKILL_DIR}/" + right
    elif plugin is not None and shipment.plugin_of(call.script) == plugin:
        right = "${CLAUDE_PLUGIN_ROOT}/" + posixpath.relpath(call.script, plugin or ".")
    else:
        right = ""
    # Other clients set neither variable, so the author has to choose.
    can_fix = right and '"' not in call.written
    yield rules.PATH_NOT_INSTALLED.at(
        page,
        None,
        f"{quoted(written, 120)} is found {where}",
        help=f"Write {quoted(right, 120)}." if right else None,
        key=posixpath.basename(written),
        span=call.span,
        fix=Fix(f"Write {right}", (Edit(call.span, right),), safe=False) if can_fix else None,
    )


def _is_run_on_load(outline: Outline, call: Call) -> bool:
    if fence := outline.fence_at(call.offset):
        return fence.info == "!"
    start, _ = line_around(outline.text, call.offset)
    return bool(re.search(r"(?<!\S)!`[^`]*\Z", outline.text[start : call.offset]))


def _check_runner(
    page: str, outline: Outline, call: Call, script: Script, shipment: Shipment
) -> Iterator[Finding]:
    name = quoted(posixpath.basename(script.path))
    if not call.runner:
        # In running text, `scripts/fill.py --all` is shorthand, and the model adds `python`.
        is_literal = call.written[0] in '.$"' or bool(outline.fence_at(call.offset))
        is_literal = is_literal or script.language == "shell" or _is_run_on_load(outline, call)
        if is_literal and "/" in call.written and "chmod " not in outline.text:
            yield from check_direct_run(script, page, shipment)
        return
    expected = language_run_by(call.runner)
    if expected and script.language and expected != script.language:
        complaint = f"is a {script.language} script"
    elif call.runner == "sh" and (mark := shipment.facts(script).first("bash-only")):
        complaint = f"needs bash for {mark.text}"
    elif expected == "python" and any(i.name[0] == "." for i in shipment.facts(script).imports):
        complaint = "has a relative import, which works only under `python -m`"
    else:
        return
    message = f"{name} is run with {quoted(call.runner)}, but {complaint}"
    yield rules.INTERPRETER.at(page, None, message, span=call.span)


def _refusals(call: Call, script: Script, shipment: Shipment) -> Iterator[Refusal]:
    if not call.words:
        return
    facts = shipment.facts(script)
    if facts.usage:
        yield from refused_by_parser(call, facts.usage)
    elif facts.spells_flags:
        helpers = filter(None, (local_file(script, each, shipment) for each in facts.imports))
        yield from refused_by_text(call, script.text + shipment.read_all(helpers))


def _refused(page: str, outline: Outline, call: Call, refusal: Refusal) -> Finding:
    from skillguard.text.words import nearest

    word, known = refusal.word, refusal.known
    span = Span.of(outline.text, word.start, word.start + len(word.text)) if word else call.span
    close = nearest(word.text, known, 0.75) if word else None
    listed = f"It takes {quoted(', '.join(known), 200)}." if known else None
    return (rules.UNKNOWN_FLAG if refusal.is_flag else rules.BAD_ARGUMENT).at(
        page,
        None,
        f"{quoted(posixpath.basename(call.script))} {refusal.complaint}",
        help=f"Did you mean {quoted(close)}?" if close else listed,
        span=span,
        fix=Fix(f"Write {close}", (Edit(span, close),), safe=False) if close else None,
    )


def check_heredocs(page: str, outline: Outline) -> Iterator[Finding]:
    text = outline.text
    for opening in islice(re.finditer(r"""<<-? ?['"](\w+)['"]""", text), 100):
        fence = outline.fence_at(opening.start())
        start, end = line_around(text, opening.start())
        # Text for a file or an interpreter is meant to be expanded later.
        is_code = re.search(r">|\b(?:tee|ssh|(?:ba|z)?sh|python3?|node|docker)\b", text[start:end])
        if is_code or not fence or fence.info not in SHELL_FENCES:
            continue
        closing = re.compile(rf"\n\s*{opening[1]}\b").search(text, end, fence.end)
        wanted = closing and re.compile(r"(?m)^\s*(\$\(.+\))$").search(text, end, closing.start())
        if wanted and not _is_shown_as_wrong(outline, opening.start()):
            message = f"{quoted(wanted[1])} is not run, because {quoted(opening[0])} is quoted"
            yield rules.QUOTED_HEREDOC.at(page, None, message, span=Span.of(text, *wanted.span(1)))
