"""Finds the documents that state requirements, and reads them."""

import posixpath
import re
from collections.abc import Iterable

from skillguard.core.finding import quoted
from skillguard.core.problems import BadFile
from skillguard.features.criteria.criterion import CriteriaFile
from skillguard.features.criteria.read.identity import hash_of
from skillguard.features.criteria.requirement import Requirement
from skillguard.workspace.workspace import Workspace

_DATA = (".json", ".yaml", ".yml")
_PROSE = (".md", ".markdown", ".mdx", ".txt", ".text", ".rst", "")
# Not requirements.txt, which is pip's.
_LIKELY = re.compile(
    r"(?:^|[/._-])(?:(?:requirements|prd|srs|user[-_]stories)\.(?:md|markdown)"
    r"|(?:prd|srs|user[-_]stories)\.txt"
    r"|(?:openapi|swagger)\.(?:json|ya?ml))$|(?:^|/)(?:requirements|prds?)/[^/]+\.md$",
    re.IGNORECASE,
)


def likely_documents(workspace: Workspace) -> list[str]:
    """Going by their names. A skill's own files are its reference material."""
    return [path for path in workspace.files if _LIKELY.search(path) and not workspace.owner(path)]


def named_documents(workspace: Workspace, besides: Iterable[str]) -> list[str]:
    """The files that the user named, other than `besides`."""
    return sorted(filter(workspace.tree.lists, workspace.scope.difference(besides)))


def is_skill(workspace: Workspace, path: str) -> bool:
    return workspace.owner(path) == path


def read_requirements(workspace: Workspace, path: str) -> list[Requirement]:
    """Raises BadFile."""
    if is_skill(workspace, path):
        return _of_skill(workspace, path)
    suffix = posixpath.splitext(path)[1].lower()
    if suffix in _DATA:
        return _of_data(workspace, path)
    if suffix not in _PROSE:
        raise BadFile(
            path,
            "requirements cannot be read from this kind of file",
            "Save it as Markdown or plain text, or give OpenAPI, a tool list or a SKILL.md.",
        )
    from skillguard.features.criteria.read.prose import read_prose

    return read_prose(workspace.tree.read_text(path), path)


def require_source(workspace: Workspace, file: CriteriaFile) -> None:
    if file.source and not workspace.tree.exists(file.source):
        cause = f"its source {quoted(file.source)} does not exist, so its criteria are orphans"
        remedy = "Correct `source`, which starts from this file's folder, or delete the file."
        raise BadFile(file.path, cause, remedy, file.source_line)


def states_nothing(path: str) -> BadFile:
    return BadFile(
        path,
        "no requirement was found in it",
        'State each with "must" or "shall", a label such as FR-1, "As a …, I want …", '
        'or as a list under a heading such as "Requirements".',
    )


def _of_data(workspace: Workspace, path: str) -> list[Requirement]:
    from skillguard.features.criteria.read.openapi import is_openapi, read_openapi
    from skillguard.features.criteria.read.tool_list import read_tool_list
    from skillguard.files.documents import read_document
    from skillguard.subjects.tools.listing import tools_in_document

    document = read_document(workspace.tree, path)
    tools, problems = ([], []) if is_openapi(document) else tools_in_document(document, False)
    for problem in problems:
        raise problem
    return read_tool_list(tools) if tools else read_openapi(document)


def _of_skill(workspace: Workspace, path: str) -> list[Requirement]:
    from skillguard.features.coverage.targeted_cases import targeted_case
    from skillguard.subjects.constraints.extract import extract_constraints

    workspace.tree.read_text(path)  # An unreadable skill must not look like one that asks nothing.
    skill = workspace.skill(path)
    return [
        Requirement(
            id=constraint.id,
            document=path,
            path=constraint.path,
            line=constraint.line,
            text=(text := _stated(constraint.text, constraint.kind, constraint.behaviour)),
            hash=hash_of(text),
            type="requirement",
            confidence=0.8 if constraint.kind == "prose" else 1.0,
            version=str(skill.metadata.get("version") or "").strip(),
            heading=skill.name,
            context=f"The skill {skill.name}: {skill.description}",
            constraint=constraint,
            request=" ".join(targeted_case(skill, constraint, ())["prompt"].split()),
        )
        for constraint in extract_constraints(workspace.tree, skill).constraints
    ]


def _stated(text: str, kind: str, behaviour: str) -> str:
    """Out of its list, a MUST NOT item would read as an order, and a section as a bare title."""
    if kind == "output":
        return behaviour[:1].upper() + behaviour[1:]
    return f"MUST NOT: {text}" if kind == "must-not" else text
