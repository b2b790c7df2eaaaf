"""What the commit in front of a hook changes, for stages to tell which other files it may break."""

import os
from collections.abc import Sequence
from contextlib import suppress

from skillguard.files.git import GitFailed, git_fields, git_in_hook

_MOST_PATHS = 200


class Commit:
    """The staged changes, or the range that pre-commit names. Paths are from the root."""

    def __init__(self, root: str) -> None:
        self._root = root
        self.before = os.environ.get("PRE_COMMIT_FROM_REF") or "HEAD"
        after = os.environ.get("PRE_COMMIT_TO_REF")
        revisions = f"{self.before}...{after}" if after else "--cached"
        self._diff = ("diff", revisions, "--relative", "--no-renames")
        rows: list[tuple[str, str]] = []
        with suppress(GitFailed):
            fields = git_fields(root, *self._diff, "-z", "--name-status")
            rows = list(zip(fields[::2], fields[1::2], strict=True))
        self.changed = [path for _, path in rows]
        """Added, edited or deleted. A rename is a deletion and an addition."""
        self.deleted = [path for status, path in rows if status == "D"]
        self.edited = [path for status, path in rows if status not in "AD"]

    def removed_text(self, paths: Sequence[str]) -> str:
        """The lines that these files lose, and maybe those of others."""
        if not paths:
            return ""
        plain = ("-U0", "--no-color", "--no-ext-diff", "--no-textconv", "--diff-filter=DM")
        chosen = [f":(literal){path}" for path in paths] if len(paths) <= _MOST_PATHS else []
        try:
            patch = git_in_hook(self._root, *self._diff, *plain, "--", *chosen)
        except GitFailed:
            return ""
        rows = patch.decode(errors="replace").split("\n")
        return "\n".join(row[1:] for row in rows if row[:1] == "-" and row[:4] != "--- ")
