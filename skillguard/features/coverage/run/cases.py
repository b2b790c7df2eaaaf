"""Targeted test cases for what is uncovered, printed or added to each skill's evals.json."""

from typing import Any

from skillguard.core.problems import BadFile
from skillguard.features.coverage.run.run import CoverageRun
from skillguard.features.coverage.targeted_cases import targeted_case
from skillguard.files.documents import read_document
from skillguard.files.storage import stable_json, write_atomically
from skillguard.files.worktree import WorkTree
from skillguard.subjects.queries.sets import load_queries

EVALS_FILE = "evals/evals.json"


def evals_text(run: CoverageRun) -> str:
    """An evals.json; for several skills, a list with one for each."""
    documents = [
        {"skill_name": run.workspace.skill(path).name, "evals": _numbered(_cases(run, path), 1)}
        for path in run.sections
    ]
    return stable_json(documents[0] if len(documents) == 1 else documents)


def add_to_evals_files(run: CoverageRun) -> dict[str, int]:
    """How many cases each file gained. What it held stays, and no constraint gets a second."""
    tree = WorkTree(run.workspace.tree.root)
    updates = {}
    for path in run.sections:
        skill = run.workspace.skill(path)
        target = skill.file(EVALS_FILE)
        document = _existing(tree, target) or {"skill_name": skill.name, "evals": []}
        known = [case for case in document["evals"] if isinstance(case, dict)]
        names = {str(case.get("name")) for case in known}
        new = [case for case in _cases(run, path) if case["name"] not in names]
        ids = [int(str(case.get("id"))) for case in known if str(case.get("id")).isdecimal()]
        if new:
            document["evals"] += _numbered(new, max(ids, default=0) + 1)
            updates[target] = (document, len(new))
    for target, (document, _) in updates.items():
        write_atomically(tree.writable(target), stable_json(document))
    return {target: added for target, (_, added) in updates.items()}


def _existing(tree: WorkTree, path: str) -> dict[str, Any] | None:
    if not tree.exists(path):
        return None
    value = read_document(tree, path).value
    if not (isinstance(value, dict) and isinstance(value.get("evals"), list)):
        remedy = "Add that list, or print the cases with --format evals."
        raise BadFile(path, "it has no `evals` list to add to, so nothing was written", remedy)
    return value


def _cases(run: CoverageRun, path: str) -> list[dict[str, Any]]:
    entries = run.sections[path]["constraints"]
    wanted = {entry["id"] for entry in entries if not (entry["covered"] or entry["violated"])}
    queries = load_queries(run.workspace, [path]).sets.get(path)
    requests = [query.text for query in queries.positives] if queries else []
    skill, constraints = run.workspace.skill(path), run.extraction(path).constraints
    return [targeted_case(skill, c, requests) for c in constraints if c.id in wanted]


def _numbered(cases: list[dict[str, Any]], first: int) -> list[dict[str, Any]]:
    return [{"id": number, **case} for number, case in enumerate(cases, first)]
