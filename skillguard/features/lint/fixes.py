"""Plans and writes the fixes of `lint --fix`, leaving every other byte as it was."""

import codecs
import difflib
import os
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from skillguard.core.finding import Finding
from skillguard.core.problems import CannotRun
from skillguard.core.skill import Skill
from skillguard.features.lint.edits import Edit, edit_for
from skillguard.features.lint.rules.catalogue import collection_of
from skillguard.features.lint.rules.fields import check_fields
from skillguard.features.lint.rules.keywords import check_keywords
from skillguard.features.lint.rules.loading import check_loading
from skillguard.features.lint.rules.names import check_name
from skillguard.features.lint.settings import LintSettings
from skillguard.files.git import GitFailed, git
from skillguard.files.storage import write_atomically
from skillguard.workspace.router_settings import RouterSettings
from skillguard.workspace.skills import parse_skill
from skillguard.workspace.workspace import Workspace

_MOST_EDITS = 200


class Fix(NamedTuple):
    path: str
    new_path: str
    before: bytes
    after: bytes
    rules: list[str]


def plan_fixes(
    workspace: Workspace, counted: Callable[[list[Finding]], list[Finding]]
) -> list[Fix]:
    planner = _Planner(workspace, counted)
    fixes = [
        Fix(skill.path, skill.path, data, data, [])
        for skill in workspace.skills
        if not workspace.tree.is_link(skill.path)
        and all(fault.kind not in ("unreadable", "encoding") for fault in skill.faults)
        and (data := workspace.tree.read_bytes(skill.path))
    ]
    # One fix can uncover the next, or free a name that another skill needs.
    for _ in range(_MOST_EDITS):
        improved = list(map(planner.improve, fixes))
        if improved == fixes:
            break
        fixes = improved
    return [fix for fix in fixes if fix.rules]


class _Planner:
    def __init__(
        self, workspace: Workspace, counted: Callable[[list[Finding]], list[Finding]]
    ) -> None:
        self._workspace = workspace
        self._counted = counted
        self._skills = {skill.path: skill for skill in workspace.catalogue}
        self._taken = Counter((collection_of(s.path), s.name) for s in workspace.catalogue)
        self._referred_to = {name for skill in workspace.catalogue for name in skill.related_skills}

    def improve(self, fix: Fix) -> Fix:
        """The fix with one more step, if there is one."""
        skill = self._skills[fix.path]
        for finding in self._findings(skill):
            rule, improved = finding.rule.id, fix
            if rule == "file-name-case":
                improved = fix._replace(new_path=skill.file("SKILL.md"))
            elif rule == "file-encoding":
                improved = fix._replace(after=fix.after.removeprefix(codecs.BOM_UTF8))
            elif edit := edit_for(finding, skill, partial(self._is_free, skill)):
                improved = fix._replace(after=_edited(fix.after, edit))
            if improved != fix:
                self._reread(skill, improved.after)
                return improved._replace(rules=sorted({*fix.rules, rule}))
        return fix

    def _reread(self, old: Skill, data: bytes) -> None:
        new = self._skills[old.path] = parse_skill(
            self._workspace.tree, old.path, data, old.profile
        )
        self._taken[collection_of(old.path), old.name] -= 1
        self._taken[collection_of(old.path), new.name] += 1

    def _is_free(self, skill: Skill, name: str) -> bool:
        """Renaming must not create a duplicate, or strand the skills that refer to this one."""
        domain = skill.folder.rpartition("/")[0].rpartition("/")[2]
        strands = skill.name in self._referred_to and skill.name != f"{domain}-{name}"
        return not self._taken[collection_of(skill.path), name] and not strands

    def _findings(self, skill: Skill) -> list[Finding]:
        settings = self._workspace.settings
        router = settings.table(RouterSettings, skill.path)
        findings = [
            *check_loading(skill, is_link=False),
            *check_fields(skill, settings.table(LintSettings, skill.path)),
            *check_name(skill, self._workspace.tree.lists),
        ]
        # Dropping a repeat must not turn a warning into a trigger-count error.
        if skill.profile != "router" or len(skill.triggers) > router.min_triggers:
            findings += check_keywords(skill, router)
        return self._counted(findings)


def _edited(data: bytes, edit: Edit) -> bytes:
    lines = data.splitlines(keepends=True)
    old = lines[edit.first - 1 : edit.last]
    endings = (line[len(line.rstrip(b"\r\n")) :] for line in old)
    lines[edit.first - 1 : edit.last] = [
        text.encode() + ending for text, ending in zip(edit.lines, endings, strict=False)
    ]
    return b"".join(lines)


def apply_fix(workspace: Workspace, fix: Fix) -> None:
    root = workspace.tree.root
    write_atomically(os.path.join(root, fix.path), fix.after)
    if fix.new_path == fix.path:
        return
    # Where the file system ignores case, git notices the new spelling only through `git mv`.
    with suppress(GitFailed):
        git(root, "mv", "--", fix.path, fix.new_path)
        return
    try:
        os.rename(os.path.join(root, fix.path), os.path.join(root, fix.new_path))
    except OSError as error:
        raise CannotRun(
            f"cannot rename {fix.path}: {error.strerror}", "Rename it by hand."
        ) from None


def as_patch(fix: Fix) -> str:
    """In the form that `git apply` takes."""
    header = f"diff --git a/{fix.path} b/{fix.new_path}\n"
    if fix.new_path != fix.path:
        header += f"rename from {fix.path}\nrename to {fix.new_path}\n"
    before, after = (
        [line.decode() for line in data.splitlines(True)] for data in (fix.before, fix.after)
    )
    lines = difflib.unified_diff(before, after, f"a/{fix.path}", f"b/{fix.new_path}")
    return header + "".join(
        line if line.endswith("\n") else line + "\n\\ No newline at end of file\n" for line in lines
    )
