"""Which files may hold criteria."""

from collections.abc import Iterable

from skillguard.workspace.workspace import Workspace

CRITERIA_NAMES = ("criteria.yaml", "criteria.yml", "criteria.json")


def with_ending(paths: Iterable[str], endings: tuple[str, ...]) -> list[str]:
    return [path for path in paths if path.lower().endswith(endings)]


def named_data_files(workspace: Workspace) -> list[str]:
    """Handed to `criteria` by name, a criteria file may be called anything."""
    named = sorted(workspace.scope) if workspace.request.command == "criteria" else ()
    return list(filter(workspace.tree.lists, with_ending(named, (".yaml", ".yml", ".json"))))
