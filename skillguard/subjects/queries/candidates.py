"""Which files could hold queries, by their paths alone. Light enough for every hook run."""

from skillguard.workspace.workspace import Workspace

SPREADSHEETS = (".csv", ".tsv")
_SUFFIXES = (
    ".json",
    ".yaml",
    ".yml",
    ".jsonl",
    *SPREADSHEETS,
    "triggers.test.ts",
    "triggers.test.js",
)


def may_hold_queries(path: str) -> bool:
    """Stored answers and runs repeat the labels, and are not query files."""
    lowered = f"/{path.lower()}"
    return lowered.endswith(_SUFFIXES) and not any(
        folder in lowered for folder in ("/recordings/", "/traces/", "/evals/outputs/")
    )


def is_worth_a_look(workspace: Workspace, path: str) -> bool:
    """Linting a few files must not open every data file of a large repository."""
    if workspace.request.command not in ("lint", "hook") or workspace.in_scope(path):
        return True
    return any(hint in path.lower() for hint in ("trigger", "eval", "quer"))


def fixtures_worth_a_look(workspace: Workspace) -> list[str]:
    """Queries are kept among fixtures too. The static checks leave those folders alone."""
    if workspace.request.command in ("lint", "hook"):
        return []
    paths = filter(may_hold_queries, filter(workspace.is_fixture, workspace.tree.files))
    excludes = workspace.settings.excludes
    return [path for path in paths if not (excludes and excludes(path))]


def may_have_queries(workspace: Workspace) -> bool:
    if workspace.request.queries or fixtures_worth_a_look(workspace):
        return True
    skills = set(workspace.skill_paths)
    return any(
        is_worth_a_look(workspace, path) or workspace.owner(path) in skills
        for path in filter(may_hold_queries, workspace.all_files)
    )
