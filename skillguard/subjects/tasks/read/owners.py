"""Which skill a task file tests."""

import posixpath

from skillguard.core.skill import ancestry
from skillguard.subjects.plugins.model import holds
from skillguard.workspace.workspace import Workspace


def skill_of(workspace: Workspace, path: str, name: str = "") -> str | None:
    """The one that holds the file, or that it names, or its path names, or the only one near."""
    owner = workspace.owner(path)
    named = skill_named(workspace, name, path) if name else None
    # A skill at the root holds every file, even those of the skills below it.
    if owner and ("/" in owner or not named):
        return owner
    stem = posixpath.basename(path).partition(".")[0]
    by_path = (skill_named(workspace, part, path) for part in [stem, *path.split("/")[-2::-1]])
    near = skills_near(workspace, path)
    return named or next(filter(None, by_path), near[0] if len(near) == 1 else None)


def skill_named(workspace: Workspace, name: str, near: str) -> str | None:
    """Of namesakes, the one whose path has most in common with `near`."""
    name = name.rpartition(":")[2].rstrip("/").rpartition("/")[2].casefold()
    paths = workspace.all_skill_paths
    found = [path for path in paths if f"/{path.casefold()}".endswith(f"/{name}/skill.md")]
    found = found or [path for path in paths if workspace.skill(path).name.casefold() == name]
    parts = set(near.split("/"))
    return max(found, key=lambda path: len(parts.intersection(path.split("/"))), default=None)


def skills_near(workspace: Workspace, path: str) -> list[str]:
    """Those under the closest folder above `path` that has any."""
    for folder in ancestry(path)[1:]:
        if found := [skill for skill in workspace.all_skill_paths if holds(folder, skill)]:
            return found
        if folder in workspace.plugins:
            break
    return []
