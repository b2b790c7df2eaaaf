"""Which files may rely on a path or a name that a commit takes away."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import TYPE_CHECKING

from skillguard.core.problems import BadFile

if TYPE_CHECKING:
    from skillguard.workspace.commit import Commit
    from skillguard.workspace.workspace import Workspace

# Past this many names, linting every skill is quicker than searching each.
_MOST_HINTS = 300


def dependants(workspace: Workspace, commit: Commit) -> set[str]:
    words = {part for path in commit.deleted for part in path.split("/")[-2:]}
    entries = [path for path in commit.edited + commit.deleted if path.endswith("SKILL.md")]
    if re.search(r"(?m)^name:", commit.removed_text(entries)):
        words.add("related-skills")
    hints = {word.encode(errors="replace") for word in words}
    found = {owner for path in commit.deleted if (owner := workspace.owner(path))}
    for path in workspace.all_skill_paths if hints else ():
        with suppress(BadFile):
            data = workspace.tree.read_bytes(path)
            if len(hints) > _MOST_HINTS or any(map(data.__contains__, hints)):
                found.add(path)
    return found
