"""Finds the system prompts to hold against the tools."""

from collections.abc import Sequence
from typing import NamedTuple

from skillguard.core.finding import Finding, invalid_file
from skillguard.core.limits import MAX_SKILL_BYTES
from skillguard.core.problems import BadFile
from skillguard.features.tools.rubric.vocabulary import mentions
from skillguard.files.worktree import WorkTree
from skillguard.subjects.tools.model import Tool
from skillguard.workspace.scope import named_file
from skillguard.workspace.workspace import Workspace


class SystemPrompt(NamedTuple):
    path: str
    text: str


def read_prompts(
    workspace: Workspace, tools: Sequence[Tool], flagged: Sequence[str], guessed: Sequence[str]
) -> tuple[list[SystemPrompt], list[Finding]]:
    """One that is `guessed` from its file name counts only if it names one of the tools."""
    tree = workspace.tree
    if flagged:
        on_disk = tree if isinstance(tree, WorkTree) else WorkTree(tree.root)
        places = [named_file(on_disk, path) for path in flagged]
        chosen = [(tree if own.root == tree.root else own, path) for own, path in places]
    else:
        chosen = [(tree, path) for path in configured_prompts(workspace)]
    wanted = {path for _, path in chosen}
    chosen += [(tree, path) for path in guessed if path not in wanted and not flagged]
    names = {tool.name for tool in tools}
    prompts, faults = [], []
    for source, path in chosen:
        try:
            text = source.read_text(path, MAX_SKILL_BYTES)
        except BadFile as problem:
            faults += [invalid_file(problem)] if path in wanted else []
            continue
        if path in wanted or not names.isdisjoint(mentions(text)):
            prompts.append(SystemPrompt(path, text))
    return prompts, faults


def configured_prompts(workspace: Workspace) -> list[str]:
    from skillguard.features.tools.settings import ToolSettings

    paths = workspace.settings.table(ToolSettings).system_prompts
    return [path.replace("\\", "/").removeprefix("./") for path in paths]
