"""Lints one criteria or .feature file."""

import re

from skillguard.model.criterion import Feature
from skillguard.model.finding import Finding, invalid_file
from skillguard.model.problems import BadFile
from skillguard.model.settings.criteria import CriteriaSettings
from skillguard.pipeline.workspace import Workspace
from skillguard.rules.criteria.quality import GHERKIN_SYNTAX, check_feature, check_file

# SharePoint, Eclipse and others use the suffix too.
_GHERKIN = re.compile(r"^[ \t]*+(?:Feature:|Scenario[ \w]{0,9}:|#[ \t]*+language)", re.I | re.M)


def lint_file(workspace: Workspace, path: str) -> list[Finding]:
    settings = workspace.settings.table(CriteriaSettings, path)
    if path.lower().endswith(".feature"):
        return _lint_feature(workspace, path, settings)
    from skillguard.pipeline.criteria.files import read_criteria

    try:
        file = read_criteria(workspace, path)
    except BadFile as problem:
        return [invalid_file(problem)]
    return list(check_file(file, settings.min_negative_ratio)) if file else []


def read_feature(workspace: Workspace, path: str) -> Feature | None:
    """None when it is not Gherkin at all. Raises BadFile."""
    text = workspace.tree.read_text(path)
    is_named = workspace.request.command == "criteria" and path in workspace.scope
    if not (is_named or _GHERKIN.search(text)):
        return None
    from skillguard.read.criteria.gherkin import parse_feature

    return parse_feature(text, path)


def _lint_feature(workspace: Workspace, path: str, settings: CriteriaSettings) -> list[Finding]:
    try:
        feature = read_feature(workspace, path)
    except BadFile as problem:
        return [GHERKIN_SYNTAX.at(path, problem.line, problem.cause, help=problem.remedy)]
    request = workspace.request
    strict = settings.strict_gherkin or (request.strict and request.command == "criteria")
    return list(check_feature(feature, strict, settings.min_negative_ratio)) if feature else []
