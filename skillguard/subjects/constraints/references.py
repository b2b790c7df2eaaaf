"""The Markdown files that a skill sends the agent to."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from skillguard.core.skill import Skill
from skillguard.files.tree import Tree

_MENTION = re.compile(r"(?<![\w./%-])[\w./%-]{1,300}\.(?:md|markdown)\b", re.I)
_ABOUT_THE_PROJECT = re.compile(
    r"(?:readme|changelog|licen[cs]e|contributing|agents|claude)\.", re.I
)
_NOT_INSTRUCTIONS = re.compile(r"(?:^|/)(?:evals|assets|templates?|examples?|samples?)[/.]", re.I)


def referenced_files(tree: Tree, skill: Skill, path: str, text: str) -> Iterator[str]:
    """Files that `text` links to anywhere in the repository, or names within the skill."""
    inside = skill.file("")
    for mention in _MENTION.finditer(text):
        linked = text[max(mention.start() - 3, 0) : mention.start()].endswith(("](", "](<"))
        # "${SKILL_DIR}/references/a.md" leaves a leading slash.
        name = unquote(mention[0]).lstrip("/")
        for folder in (posixpath.dirname(path), skill.folder):
            target = posixpath.normpath(posixpath.join(folder, name))
            base = posixpath.basename(target)
            if not tree.lists(target) or base.lower() == "skill.md":
                continue
            named = target.startswith(inside) and not _ABOUT_THE_PROJECT.match(base)
            if (linked or named) and not _NOT_INSTRUCTIONS.search(target.removeprefix(inside)):
                yield target
            break
