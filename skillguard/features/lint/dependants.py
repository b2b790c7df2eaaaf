"""Which pages may rely on a path, a heading or a name that a commit takes away."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from skillguard.features.lint.directory import SOURCE, Directory
from skillguard.subjects.plugins.prompts import Shipped

if TYPE_CHECKING:
    from skillguard.workspace.commit import Commit
    from skillguard.workspace.workspace import Workspace

# Past this many words, linting every page is quicker than searching each.
_MOST_HINTS = 300
_DECLARED_NAME = r"""(?m)(?:^name|"name"):[ \t]*["']?([\w.-]+)"""
_TOOL_NAME = r"""(?:\bdef |\bfn |["'])(\w+[-_][\w-]+)["'(]"""


def dependants(workspace: Workspace, commit: Commit) -> set[str]:
    found = {owner for path in commit.deleted if (owner := workspace.owner(path))}
    if not (commit.deleted or commit.edited):
        return found
    directory = Directory(workspace, Shipped(workspace))
    hints = _hints(directory, commit)
    for path in directory.pages() if hints else ():
        if len(hints) > _MOST_HINTS or any(map(directory.text(path).__contains__, hints)):
            found.add(path)
    return found


def _hints(directory: Directory, commit: Commit) -> set[str]:
    """Words that any page which the commit breaks must hold."""
    hints = {part.removesuffix(".md") for path in commit.deleted for part in path.split("/")[-2:]}
    touched = commit.edited + commit.deleted
    declaring = [path for path in touched if path.endswith((".md", "plugin.json", "place.json"))]
    lost = commit.removed_text(declaring)
    if names := re.findall(_DECLARED_NAME, lost):
        hints.update(names, ["related-skills"])
    if re.search(r"(?m)^#", lost):
        hints.update(path.rpartition("/")[2] + "#" for path in declaring)
    sources = [path for path in commit.edited if path.endswith(SOURCE)]
    servers = [path for path in sources if "mcp" in (path + directory.text(path)).lower()]
    servers += [path for path in commit.deleted if path.endswith(SOURCE)]
    hints.update(re.findall(_TOOL_NAME, commit.removed_text(servers)))
    if servers or any(path.endswith((".mcp.json", "plugin.json")) for path in touched):
        hints.add("mcp__")
    for path in declaring:
        if path.endswith("SKILL.md") and "disable-model-invocation" in directory.text(path):
            hints.add(path.split("/")[-2:][0])
    return hints
