"""Finds the tests that name a criterion: scenarios, tasks, server cases, Gherkin tags and code."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress

from skillguard.core.problems import BadFile
from skillguard.features.criteria.run.linting import read_feature
from skillguard.features.criteria.section import LinkedTest
from skillguard.features.servers.stage import SUITE_NAMES
from skillguard.subjects.tasks.catalogue import Catalogue
from skillguard.subjects.tasks.files import ScenarioFile, scenario_files
from skillguard.subjects.tasks.yaml_file import read_scenario_file
from skillguard.workspace.workspace import Workspace

GENERATED_ID = re.compile(r"AC-[0-9a-f]{8}")
_TEST_CODE = re.compile(r"(?:^|[/._-])(?:(?i:tests?|specs?|e2e|cy)[/._-])|Tests?\.")
_CODE_SUFFIXES = (
    *(".py", ".js", ".jsx", ".mjs", ".ts", ".tsx", ".go", ".rs", ".rb", ".java", ".kt", ".cs"),
    *(".php", ".swift", ".sh", ".bats", ".robot"),
)
# An id with no digit or no separator could be any word of the code.
_ID_IN_CODE = re.compile(r"(?<![\w-])[A-Za-z]++(?:[-_.][A-Za-z0-9]++)++")


def find_tests(workspace: Workspace, ids: Collection[str]) -> dict[str, list[LinkedTest]]:
    """By id: those given, and any other that looks generated. Other stages report broken files."""
    found: dict[str, list[LinkedTest]] = {}
    for name, test in _mentions(workspace):
        if name in ids or GENERATED_ID.fullmatch(name):
            found.setdefault(name, []).append(test)
    return found


def _mentions(workspace: Workspace) -> Iterator[tuple[str, LinkedTest]]:
    for file in scenario_files(workspace, workspace.all_files):
        with suppress(BadFile):
            yield from () if file.is_foreign else _in_scenarios(workspace, file)
    for task in (task for file in Catalogue(workspace).all_files for task in file.tasks):
        for name in task.covers:
            yield name, LinkedTest(kind="eval", path=task.path, line=task.line, name=task.id)
    for path in workspace.all_files:
        with suppress(BadFile):
            if path.lower().endswith(".feature"):
                yield from _in_feature(workspace, path)
            elif path.lower().endswith(SUITE_NAMES):
                yield from _in_server_cases(workspace, path)
            elif path.endswith(_CODE_SUFFIXES) and _TEST_CODE.search(path):
                yield from _in_code(workspace.tree.read_text(path), path)


def _in_scenarios(workspace: Workspace, file: ScenarioFile) -> Iterator[tuple[str, LinkedTest]]:
    for one in read_scenario_file(workspace.tree, file.path, file.skill):
        for name in one.covers:
            yield name, LinkedTest(kind="eval", path=file.path, line=one.line, name=one.name)


def _in_server_cases(workspace: Workspace, path: str) -> Iterator[tuple[str, LinkedTest]]:
    from skillguard.features.servers.read_suite import read_suite

    for case in read_suite(workspace.tree, path).cases:
        for name in case.covers:
            yield name, LinkedTest(kind="server", path=path, line=case.line, name=case.name)
    comments = (line.partition("# ")[2] for line in workspace.tree.read_text(path).split("\n"))
    yield from _in_code("\n".join(comments), path)


def _in_feature(workspace: Workspace, path: str) -> Iterator[tuple[str, LinkedTest]]:
    feature = read_feature(workspace, path) if "@" in workspace.tree.read_text(path) else None
    for one in feature.scenarios if feature else ():
        for tag in dict.fromkeys(one.tags):
            yield tag, LinkedTest(kind="gherkin", path=path, line=one.line, name=one.title)


def _in_code(text: str, path: str) -> Iterator[tuple[str, LinkedTest]]:
    for number, line in enumerate(text.split("\n"), 1):
        for name in dict.fromkeys(_ID_IN_CODE.findall(line)):
            if any(map(str.isdigit, name)) or GENERATED_ID.fullmatch(name):
                yield name, LinkedTest(kind="code", path=path, line=number, name="")
