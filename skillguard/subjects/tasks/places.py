"""Where task files and their recordings lie. Cheap to import: most repositories have none."""

import posixpath
from collections.abc import Iterator

from skillguard.subjects.tasks.task import Format
from skillguard.workspace.workspace import Workspace

EVAL_FOLDERS = frozenset({"evals", "evaluations"})
RECORDINGS = "recordings/tasks"
_NOT_TASKS = ("trigger", "result", "grading", "benchmark", "schema", "package")


def candidates(workspace: Workspace) -> Iterator[tuple[str, Format]]:
    """By name alone. Other files share these names, so the readers go on to check the shape."""
    for path in workspace.all_files:
        lowered = path.lower()
        if "eval" not in lowered or "/iteration-" in lowered or "/recordings/" in lowered:
            continue
        *folders, name = lowered.split("/")
        if name.endswith("evals.json") and not name.startswith("trigger"):
            yield path, "evals.json"
        elif name in ("eval.yaml", "eval.yml"):
            yield path, "eval.yaml"
        elif name.endswith(".json") and folders and folders[-1] in EVAL_FOLDERS:
            if not any(word in name for word in _NOT_TASKS):
                yield path, "evals.json"
        elif name in ("case.yaml", "prompt.md") and any("eval" in part for part in folders):
            twin = posixpath.join(posixpath.dirname(path), "case.yaml")
            if name == "case.yaml" or not workspace.tree.lists(twin):
                yield path, "plugin-eval"


def recordings_folder(path: str, format: Format) -> str:
    """Under the `evals/` folder that holds the task file, or a new one beside it."""
    folders = path.split("/")[:-1]
    marked = [at for at, folder in enumerate(folders) if folder.lower() in EVAL_FOLDERS]
    if not marked:
        folders.append("evals")
    elif format == "plugin-eval":
        folders = folders[: marked[-1] + 1]
    return "/".join([*folders, RECORDINGS])
