"""Bundled scripts and documented commands. The hooks run this, so imports wait for a hit."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from skillguard.core.finding import Finding, Gap, invalid_file
from skillguard.core.measurement import Checked, Evidence, Measurement
from skillguard.core.problems import BadFile
from skillguard.features.scripts.shelf import Shelf
from skillguard.features.scripts.shipment import Shipment, may_be_script
from skillguard.files.encoding import decode
from skillguard.workspace.stage import Stage

if TYPE_CHECKING:
    from skillguard.workspace.change import Change
    from skillguard.workspace.commit import Commit
    from skillguard.workspace.workspace import Workspace


class ScriptsStage(Stage):
    def measure(self, workspace: Workspace) -> Measurement:
        shelf = Shelf(workspace)
        measurement = _measure(Shipment(workspace, shelf))
        shelf.save()
        return measurement

    def measure_change(self, change: Change) -> Measurement:
        shelf = Shelf(change.head)
        head = _measure(Shipment(change.head, shelf))
        shelf.save()  # Before the base's scripts take the place of the head's.
        return head.against(_measure(Shipment(change.base, shelf)))

    def dependants(self, workspace: Workspace, commit: Commit) -> Iterable[str]:
        """The pages and scripts of the same skill or plugin that name a changed script."""
        changed = [path for path in (*commit.edited, *commit.deleted) if may_be_script(path)]
        if not changed:
            return
        shipment = Shipment(workspace)
        stems: dict[str | None, set[bytes]] = {}
        for path in changed:
            plugin = shipment.plugin_of(path)
            home = shipment.skill_of(path) if plugin is None else plugin
            stem = posixpath.basename(path).partition(".")[0]
            stems.setdefault(home, set()).add(stem.encode(errors="replace"))
        for home, names in stems.items():
            for path in () if home is None else workspace.tree.under(home):
                if may_be_script(path) or shipment.is_page(path):
                    data = shipment.read_bytes(path)
                    if workspace.includes(path) and any(name in data for name in names):
                        yield path


def _measure(shipment: Shipment) -> Measurement:
    workspace = shipment.workspace
    findings: list[Finding] = []
    evidence, unparsed = [], []
    paths, pages = shipment.scripts(), shipment.pages()
    for path in paths:
        script = shipment.load(path)
        if isinstance(script, BadFile):
            # It may well run all the same, and a program without a suffix may be compiled.
            if "." in posixpath.basename(path):
                findings.append(invalid_file(script)._replace(severity="warning"))
        elif script.language or script.shebang:
            from skillguard.features.scripts.check_scripts import check_script

            findings += check_script(script, shipment)
            if shipment.facts(script).first("unparsed"):
                unparsed.append(path)
            else:
                skill = workspace.owner(path)
                evidence.append(
                    Evidence("script", path, skill=skill, digest=script.digest, is_test=False)
                )
    for page in pages:
        if (found := list(_check_page(page, shipment))) and shipment.is_read(page):
            findings += found
    distinct = {_cause(finding, shipment): finding for finding in reversed(findings)}
    return Measurement(
        list(reversed(distinct.values())),
        gaps=[_gap(unparsed)] if unparsed else [],
        evidence=evidence,
        checked=[Checked({"scripts"}, {*paths, *pages})],
    )


def _cause(finding: Finding, shipment: Shipment) -> tuple[str, str | None, str]:
    """A wrong command is often repeated, and one line in SKILL.md declares a package for all."""
    is_shared = finding.rule.id == "script-dependency-undeclared" or finding.key == "3.10"
    place = shipment.home_of(finding.path) if is_shared else finding.path
    return finding.rule.id, place, finding.key


def _check_page(page: str, shipment: Shipment) -> Iterator[Finding]:
    data = shipment.read_bytes(page)
    names_home = re.search(b"/home/", data) or re.search(rb"Users[/\\]", data)
    has_heredoc = re.search(rb"<<-? ?['\"]", data) and b"$(" in data
    has_inline = re.search(rb'""(?<=[\w/]"")\r?\n', data) or (
        re.search(b"-c ", data) and re.search(rb"python[\d.]* -c ", data)
    )
    home = shipment.home_of(page)
    may_call = shipment.has_scripts(shipment.plugin_of(page)) or shipment.has_scripts(home or "")
    if not (names_home or has_heredoc or has_inline or may_call):
        return
    try:
        text = decode(data, page)
    except BadFile:
        return
    if names_home:
        from skillguard.features.scripts.homes import check_homes

        yield from check_homes(page, text)
    if has_heredoc or has_inline or may_call:
        from skillguard.features.scripts.check_pages import check_calls, check_heredocs
        from skillguard.features.scripts.inline import check_inline
        from skillguard.text.markdown import scan

        outline = scan(text)
        yield from check_heredocs(page, outline) if has_heredoc else ()
        yield from check_inline(page, outline) if has_inline else ()
        yield from check_calls(page, outline, shipment) if may_call else ()


def _gap(paths: list[str]) -> Gap:
    return Gap(
        "scripts",
        "code that the parser does not know",
        "",
        tuple(paths),
        subject="script",
        blocks_when_strict=False,
        advice="Check them with their own interpreter. For Python, run skillguard on a newer one.",
    )


STAGE = ScriptsStage()
