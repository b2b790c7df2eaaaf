"""Plans and writes the fixes of `lint --fix`, leaving every other byte as it was."""

import codecs
import difflib
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import accumulate
from typing import NamedTuple

from skillguard.core.finding import Finding
from skillguard.core.fix import Edit, Fix
from skillguard.core.problems import BadFile, CannotRun
from skillguard.engine.run import judge
from skillguard.engine.stages import static_stages
from skillguard.files.encoding import decode, saved_like
from skillguard.files.git import GitFailed, git
from skillguard.files.overlay import Overlay
from skillguard.files.storage import write_atomically
from skillguard.files.tree import Tree
from skillguard.workspace.workspace import Workspace

_MOST_ROUNDS = 200


class Rewrite(NamedTuple):
    path: str
    new_path: str
    before: bytes
    after: bytes
    rules: frozenset[str] = frozenset()
    gains_run_bit: bool = False


class Plan(NamedTuple):
    rewrites: list[Rewrite]
    left: list[Finding]
    """Those whose fix is not safe, and was not asked for."""


def plan_fixes(workspace: Workspace, unsafe: bool = False) -> Plan:
    rewrites: dict[str, Rewrite] = {}
    # One fix can uncover the next, or free a name that another skill needs.
    for _ in range(_MOST_ROUNDS):
        fixable = _fixable(workspace, rewrites.values())
        by_path: dict[str, list[Finding]] = {}
        for finding in fixable:
            if finding.fix and (unsafe or finding.fix.safe):
                by_path.setdefault(finding.path, []).append(finding)
        earlier = dict(rewrites)
        for path, findings in by_path.items():
            old = rewrites.get(path) or _untouched(workspace.tree, path)
            if old and (new := _improved(old, findings)) != old:
                rewrites.pop(path, None)
                rewrites[new.new_path] = new
        if rewrites == earlier:
            break
    left = [finding for finding in fixable if finding.path not in by_path]
    return Plan(sorted(rewrites.values(), key=lambda each: each.path), left)


def _fixable(workspace: Workspace, rewrites: Iterable[Rewrite]) -> list[Finding]:
    contents: dict[str, bytes | None] = {}
    executables, scope = [], set(workspace.scope)
    for each in rewrites:
        contents |= {each.path: None, each.new_path: each.after}
        executables += [each.new_path] * each.gains_run_bit
        scope.update([each.new_path] * (each.path in scope))
    tree = Overlay(workspace.tree, contents, executables)
    request = workspace.request._replace(fixes=True, base=None, cache=False)
    outcome = judge(Workspace(tree, workspace.settings, request, sorted(scope)), static_stages())
    return [finding for finding in outcome.findings if finding.fix and finding.severity != "info"]


def _untouched(tree: Tree, path: str) -> Rewrite | None:
    """None for a link, or a file that is not UTF-8 and so cannot go in a patch."""
    with suppress(BadFile, UnicodeDecodeError):
        data = tree.read_bytes(path)
        if not tree.is_link(path) and "\0" not in data.decode():
            return Rewrite(path, path, data, data)
    return None


def _improved(rewrite: Rewrite, findings: Sequence[Finding]) -> Rewrite:
    """Of fixes that touch the same line, the first; the next round has the rest."""
    edits: list[Edit] = []
    taken: set[int] = set()
    made: dict[Fix, str] = {}
    for finding in findings:
        assert finding.fix is not None
        spans = [edit.span for edit in finding.fix.edits]
        lines = {line for span in spans for line in range(span.line, span.end_line + 1)}
        if taken.isdisjoint(lines):
            taken |= lines
            edits += finding.fix.edits
            made[finding.fix] = finding.rule.id
    data = rewrite.after
    if edits:
        data = saved_like(data, _edited(decode(data, rewrite.path), edits))
    actions = {fix.action for fix in made}
    if "drop-bom" in actions:
        data = data.removeprefix(codecs.BOM_UTF8)
    if "unix-line-ends" in actions:
        data = data.replace(b"\r\n", b"\n")
    improved = rewrite._replace(
        new_path=next((fix.new_path for fix in made if fix.new_path), rewrite.new_path),
        after=data,
        gains_run_bit=rewrite.gains_run_bit or "make-executable" in actions,
    )
    rules = rewrite.rules.union(made.values())
    return rewrite if improved == rewrite else improved._replace(rules=rules)


def _edited(text: str, edits: Iterable[Edit]) -> str:
    starts = [0, 0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    for (line, column, end_line, end_column), replacement in sorted(edits, reverse=True):
        start, end = starts[line] + column - 1, starts[end_line] + end_column - 1
        text = text[:start] + replacement + text[end:]
    return text


def apply_rewrite(root: str, rewrite: Rewrite) -> None:
    place = os.path.join(root, rewrite.path)
    write_atomically(place, rewrite.after)
    try:
        if rewrite.gains_run_bit:
            _make_executable(root, rewrite.path)
        if rewrite.new_path != rewrite.path:
            _move(root, rewrite.path, rewrite.new_path)
    except OSError as error:
        raise CannotRun(
            f"cannot change {rewrite.path}: {error.strerror}", "Do it by hand."
        ) from None


def _make_executable(root: str, path: str) -> None:
    mode = os.stat(place := os.path.join(root, path)).st_mode
    os.chmod(place, mode | (mode & 0o444) >> 2)
    # Where the file system has no run bit, as on Windows, git keeps it in the index alone.
    with suppress(GitFailed):
        if git(root, "config", "--bool", "core.fileMode").strip() == b"false":
            git(root, "update-index", "--chmod=+x", "--", path)


def _move(root: str, path: str, new_path: str) -> None:
    os.makedirs(os.path.dirname(os.path.join(root, new_path)), exist_ok=True)
    try:
        # Where the file system ignores case, git notices the new spelling only through `git mv`.
        git(root, "mv", "--", path, new_path)
    except GitFailed:
        os.rename(os.path.join(root, path), os.path.join(root, new_path))


def as_patch(rewrite: Rewrite) -> str:
    """In the form that `git apply` takes."""
    path, new_path = rewrite.path, rewrite.new_path
    header = f"diff --git a/{path} b/{new_path}\n"
    if rewrite.gains_run_bit:
        header += "old mode 100644\nnew mode 100755\n"
    if new_path != path:
        header += f"rename from {path}\nrename to {new_path}\n"
    before, after = (
        [line.decode() for line in data.splitlines(True)]
        for data in (rewrite.before, rewrite.after)
    )
    lines = difflib.unified_diff(before, after, f"a/{path}", f"b/{new_path}")
    return header + "".join(
        line if line.endswith("\n") else line + "\n\\ No newline at end of file\n" for line in lines
    )
