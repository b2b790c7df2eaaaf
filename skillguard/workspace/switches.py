"""The ways in which a skill asks not to be listed. Each client knows only some."""

from contextlib import suppress

from skillguard.core.problems import BadFile
from skillguard.core.skill import CODEX_POLICY, IMPLICIT, MANUAL, Skill
from skillguard.files.tree import Tree


def switches_of(tree: Tree, skill: Skill) -> set[str]:
    is_on = {
        MANUAL: skill.is_manual,
        "paths": bool(skill.fields.get("paths")),
        IMPLICIT: forbids_implicit_use(tree, skill),
    }
    return {switch for switch, on in is_on.items() if on}


def forbids_implicit_use(tree: Tree, skill: Skill) -> bool:
    """Codex lists the skill if it can make nothing of the file."""
    if tree.lists(path := skill.file(CODEX_POLICY)):
        from skillguard.files.documents import read_document

        with suppress(BadFile, KeyError, TypeError):
            return read_document(tree, path).value["policy"][IMPLICIT] is False
    return False
