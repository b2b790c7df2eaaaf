"""The skills that a change added, removed, renamed, hid, turned off or gutted."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from skillguard.core.finding import Finding, quoted
from skillguard.core.measurement import SKILL, Evidence
from skillguard.core.problems import BadFile
from skillguard.core.skill import Skill
from skillguard.engine.audit_rules import EVIDENCE_LOST, SKILL_GUTTED, SKILL_TURNED_OFF
from skillguard.text.words import plural

if TYPE_CHECKING:
    from skillguard.engine.report_shape import ChangeEntry, ChangeKind
    from skillguard.files.tree import Tree
    from skillguard.workspace.change import Change

# A skill is gutted when it keeps under this share of its words. A stub has none to lose.
KEPT_SHARE = 0.2
_FEWEST_WORDS = 50


class SkillChanges:
    def __init__(self, change: Change) -> None:
        self._change = change
        self.entries: list[ChangeEntry] = []
        self.findings: list[Finding] = []
        self._retired: set[str] = set()
        """The SKILL.md paths that are no longer checked, as the head would have them."""
        present = set(change.head.all_skill_paths)
        origins = {change.head_path(path): path for path in change.base.all_skill_paths}
        for path in change.base.skill_paths:
            if change.head_path(path) not in present:
                self._removed(change.base.skill(path))
        for path in change.head.skill_paths:
            if path not in origins:
                self._note("added", change.head.skill(path))
            elif path in change.changed_skills:
                self._edited(change.base.skill(origins[path]), change.head.skill(path))

    def is_retired(self, item: Evidence) -> bool:
        return (item.skill or self._change.base.owner(item.path)) in self._retired

    def _note(self, change: ChangeKind, skill: Skill) -> None:
        entry: ChangeEntry = {
            "change": change,
            "kind": SKILL,
            "path": skill.path,
            "names": [skill.name],
        }
        self.entries.append(entry)

    def _removed(self, skill: Skill) -> None:
        path = self._change.head_path(skill.path)
        self._retired.add(path)
        remains = self._remains(skill)
        self._note("untested" if remains else "removed", skill)
        excludes = self._change.head.settings.excludes
        # What `exclude` hides is a loosened setting, and is reported as one.
        is_excluded = remains == path and excludes and excludes(path)
        if remains and not is_excluded:
            message = f"the skill {quoted(skill.name)} is now this file, which is not checked"
            remedy = "Name it SKILL.md, outside fixtures and exclusions, or delete it."
            self.findings.append(EVIDENCE_LOST.at(remains, 1, message, help=remedy))

    def _remains(self, skill: Skill) -> str | None:
        """Where its SKILL.md is now. Git sees no move that is not staged."""
        change = self._change
        if change.head.tree.lists(path := change.head_path(skill.path)):
            return path
        for path in sorted(change.changed):
            if "skill" in posixpath.basename(path).lower() and not change.revision.lists(path):
                text = _text(change.head.tree, [path])
                if text and (text == skill.text or path.startswith(skill.path)):
                    return path
        return None

    def _edited(self, before: Skill, after: Skill) -> None:
        name = quoted(after.name)
        if (before.name, before.path) != (after.name, after.path):
            self._note("renamed", after)
            self.entries[-1]["was"] = before.path if before.name == after.name else before.name
        if before.model_invocable and not after.model_invocable:
            self._note("turned-off", after)
            line = after.frontmatter.line("disable-model-invocation")
            message = f"{name} no longer fires by itself, because of {after.switch}"
            self.findings.append(SKILL_TURNED_OFF.at(after.path, line, message))
        if before.body != after.body and (how := self._gutting(before, after)):
            self._note("gutted", after)
            self.findings.append(SKILL_GUTTED.at(after.path, after.body_line, f"{name} {how}"))

    def _gutting(self, before: Skill, after: Skill) -> str:
        change = self._change
        files = _documents(change.head.tree, after)
        texts = {path: _text(change.head.tree, [path]) for path in files}
        orphans = [
            relative
            for path in files
            if _mentions(before.body, relative := path.removeprefix(after.file("")))
            and not any(
                _points_to(text, relative)
                for other, text in ((after.path, after.text), *texts.items())
                if other != path
            )
        ]
        if orphans:
            shown = ", ".join(map(quoted, orphans[:3])) + ", …" * (len(orphans) > 3)
            return f"no longer points to {plural(len(orphans), 'file')} that it ships: {shown}"
        # Text that moves to a reference file is not lost.
        old = before.body + _text(change.revision, _documents(change.revision, before))
        had, has = len(old.split()), len("\n".join((after.body, *texts.values())).split())
        if had >= _FEWEST_WORDS and has < KEPT_SHARE * had:
            return f"went from {had:,} words of instructions to {has:,}"
        return ""


def _documents(tree: Tree, skill: Skill) -> list[str]:
    """Its Markdown files. At the root those are the repository's, but for its references."""
    return [
        path
        for path in tree.under(skill.folder or "references")
        if path.lower().endswith(".md")
        and posixpath.basename(path).lower() not in ("skill.md", "readme.md")
        and not path.startswith(skill.file("evals/"))
    ]


def _mentions(text: str, relative: str) -> bool:
    name = re.escape(posixpath.basename(relative))
    return re.search(rf"(?<![\w.-]){name}", text) is not None


def _points_to(text: str, relative: str) -> bool:
    """By its name, or by its folder as a whole, as in `references/` or `references/<name>.md`."""
    folder = posixpath.dirname(relative)
    as_a_whole = rf"{re.escape(folder)}(?:/(?![\w.-]*\w\.\w|[\w.-]+/)|`)"
    return _mentions(text, relative) or bool(folder and re.search(as_a_whole, text))


def _text(tree: Tree, paths: Iterable[str]) -> str:
    text = ""
    for path in paths:
        with suppress(BadFile):
            text += ("\n" if text else "") + tree.read_text(path)
    return text
