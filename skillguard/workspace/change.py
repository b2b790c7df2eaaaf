"""A base revision beside the head, and what differs between them."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

from skillguard.core.problems import BadFile, CannotRun
from skillguard.core.settings import SETTINGS_FILE, Settings
from skillguard.core.skill import folder_prefix
from skillguard.files.git import GitFailed, git_fields
from skillguard.files.revision import Revision, fork_point
from skillguard.files.tree import Tree
from skillguard.workspace.skills import peek_name
from skillguard.workspace.workspace import Workspace

_MARKDOWN = (".md", ".markdown")
_TEST_DATA = re.compile(r"(?:^|/)(?:evals/|iteration-\d)")
_LINKED = re.compile(
    r"\]\(<?(?![a-z]+:)(?:[^()\s]{0,300}/)?([^()\s/]{1,200}\.(?:md|markdown))", re.I
)


class Change:
    def __init__(self, head: Workspace, ref: str, settings_of: Callable[[Tree], Settings]) -> None:
        self.head = head
        self.revision = _open_base(head.tree.root, ref)
        self.changed, self._moves = self.revision.differences(head.tree)
        """Paths on either side whose content differs, or that were added, deleted or moved."""
        self.changed.update(path for path in head.tree.files if not self.revision.lists(path))
        self.base = Workspace(self.revision, head.settings, head.request, sorted(head.scope))
        with suppress(CannotRun):  # Mending a broken settings file must be able to merge.
            self.base.settings = settings_of(self.revision)
        moves = (self._moves | self._moved_skills).items()
        if moved_in := {old for old, new in moves if head.in_scope(new) or new in head.skill_paths}:
            scope = sorted(head.scope | moved_in)
            self.base = Workspace(self.revision, self.base.settings, head.request, scope)
        for old in self.changed.intersection(self.base.all_skill_paths):
            if (new := self.head_path(old)) in head.all_skill_paths:
                head.former_names[_name(self.base, old) or _folder_name(self.base, old)] = new

    def head_path(self, base_path: str) -> str:
        """Where a file of the base is now, following renamed files and skill folders."""
        if self.head.tree.lists(base_path):
            return base_path
        owner = self.base.owner(base_path)
        if owner in self._moved_skills:
            inside = base_path.removeprefix(folder_prefix(owner))
            moved = folder_prefix(self._moved_skills[owner]) + inside
            if self.head.tree.lists(moved):
                return moved
        return self._moves.get(base_path, base_path)

    def base_path(self, head_path: str) -> str | None:
        """Where a file of the head was, or None if it is new."""
        return head_path if self.revision.lists(head_path) else self._origins.get(head_path)

    @cached_property
    def changed_skills(self) -> set[str]:
        """The head's SKILL.md paths with any change in their folder."""
        return {owner for path in self.changed if (owner := self.head.owner(path))}

    @cached_property
    def touches_skills(self) -> bool:
        """If not, what is measured from skills and their test data is the same on both sides."""
        head, base = self.head, self.base
        if head.settings.text != base.settings.text:
            return True
        for path in self.changed:
            if head.owner(path) or base.owner(path) or _TEST_DATA.search(path):
                return True
        # A skill also reaches outside its folder: by a link, or by naming a Markdown file.
        reachable = [p for p in base.all_files if base.owner(p) or _TEST_DATA.search(p)]
        if any(map(self.revision.is_link, reachable)):
            return True
        documents = {path for path in self.changed if path.lower().endswith(_MARKDOWN)}
        return bool(documents) and not documents.isdisjoint(_named_from(head, reachable, documents))

    def changed_lines(self, head_path: str) -> set[int]:
        """The lines of a head file that were added or edited."""
        from difflib import SequenceMatcher

        if head_path not in self.changed:
            return set()
        before = self.base_path(head_path)
        try:
            new = self.head.tree.read_text(head_path).split("\n")
            old = self.revision.read_text(before).split("\n") if before else []
        except BadFile:
            return set()
        edits = SequenceMatcher(None, old, new).get_opcodes()
        return {
            row + 1
            for tag, _, _, start, end in edits
            if tag != "equal"
            for row in range(start, end)
        }

    @cached_property
    def _moved_skills(self) -> dict[str, str]:
        """Git misses a move that is not staged or comes with a rewrite; the name may survive."""
        gone = [path for path in self.base.all_skill_paths if not self.head.tree.lists(path)]
        added = [path for path in self.head.all_skill_paths if not self.revision.lists(path)]
        moved = {path: self._moves[path] for path in gone if self._moves.get(path) in added}
        for identity in (_name, _folder_name, _body):
            old = {path: identity(self.base, path) for path in gone if path not in moved}
            taken = set(moved.values())
            new = {path: identity(self.head, path) for path in added if path not in taken}
            uses = Counter(old.values()) + Counter(new.values())
            by_identity = {value: path for path, value in new.items()}
            for path, value in old.items():
                if value and uses[value] == 2 and value in by_identity:
                    moved[path] = by_identity[value]
        return moved

    @cached_property
    def _origins(self) -> dict[str, str]:
        gone = (path for path in sorted(self.changed) if self.revision.lists(path))
        return {self.head_path(path): path for path in gone}


def _named_from(workspace: Workspace, starts: list[str], wanted: set[str]) -> set[str]:
    """The Markdown files whose names come up when following `starts` from one to the next."""
    from urllib.parse import unquote

    by_name: defaultdict[str, set[str]] = defaultdict(set)
    for path in (*workspace.tree.files, *wanted):
        by_name[path.rpartition("/")[2]].add(path)
    pending = [path for path in starts if path.lower().endswith(_MARKDOWN)]
    found = set(pending)
    while pending:
        with suppress(BadFile):
            for name in set(_LINKED.findall(workspace.tree.read_text(pending.pop()))):
                new = by_name[unquote(name)] - found
                pending += new
                found |= new
    return found


def _name(workspace: Workspace, path: str) -> str | None:
    return peek_name(workspace.tree, path)


def _folder_name(workspace: Workspace, path: str) -> str:
    return workspace.skill(path).folder.rpartition("/")[2]


def _body(workspace: Workspace, path: str) -> str:
    return workspace.skill(path).body


def _former_root(revision: Revision) -> str | None:
    """A new root was moved if it has a settings file, and just one such file is gone elsewhere."""
    if not os.path.exists(os.path.join(revision.root, SETTINGS_FILE)):
        return None
    listing = ("diff", "--no-relative", "--no-renames", "--name-only", "--diff-filter=D", "-z")
    with suppress(GitFailed):
        gone = git_fields(revision.root, *listing, revision.commit, "--", f":/*/{SETTINGS_FILE}")
        return gone[0].rpartition("/")[0] if len(gone) == 1 else None
    return None


def _open_base(root: str, ref: str) -> Revision:
    if ref.endswith((".tar", ".tar.gz", ".tgz")) and os.path.isfile(ref):
        from skillguard.files.archive import Archive

        return Archive(root, ref)
    revision = fork_point(root, ref)
    folder = None if revision.files else _former_root(revision)
    return revision.rooted_at(folder) if folder else revision
