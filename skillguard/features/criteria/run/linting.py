"""Lints criteria and .feature files."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from skillguard.core.finding import Finding, invalid_file
from skillguard.core.problems import BadFile
from skillguard.features.criteria.criterion import Feature
from skillguard.features.criteria.rules.quality import (
    FEW_NEGATIVES,
    GHERKIN_SYNTAX,
    check_feature,
    check_file,
    check_suite_negatives,
)
from skillguard.features.criteria.settings import CriteriaSettings
from skillguard.workspace.workspace import Workspace

# SharePoint, Eclipse and others use the suffix too.
_GHERKIN = re.compile(r"^[ \t]*+(?:Feature:|Scenario[ \w]{0,9}:|#[ \t]*+language)", re.I | re.M)
# `criteria lint` and the hook skillguard-criteria: whoever runs these has asked about Gherkin.
_ASKING_COMMANDS = ("criteria", "hook")


class Linted(NamedTuple):
    findings: list[Finding]
    feature: Feature | None = None
    """Set when its share of negatives is left to be judged with the rest of its suite."""


def lint_file(workspace: Workspace, path: str) -> Linted:
    settings = workspace.settings.table(CriteriaSettings, path)
    if path.lower().endswith(".feature"):
        return _lint_feature(workspace, path, settings)
    from skillguard.features.criteria.run.files import read_criteria

    try:
        file = read_criteria(workspace, path)
    except BadFile as problem:
        return Linted([invalid_file(problem)])
    return Linted(list(check_file(file, settings.min_negative_ratio)) if file else [])


def findings_in(workspace: Workspace, results: Sequence[Linted]) -> list[Finding]:
    """Those of each file, and of the features as one suite."""
    findings = [finding for result in results for finding in result.findings]
    if suite := sorted((one.feature for one in results if one.feature), key=lambda one: one.path):
        least = workspace.settings.table(CriteriaSettings, suite[0].path).min_negative_ratio
        findings += check_suite_negatives(suite, least)
    return findings


def read_feature(workspace: Workspace, path: str) -> Feature | None:
    """None when it is not Gherkin at all. Raises BadFile."""
    text = workspace.tree.read_text(path)
    is_named = workspace.request.command == "criteria" and path in workspace.scope
    if not (is_named or _GHERKIN.search(text)):
        return None
    from skillguard.features.criteria.read.gherkin import parse_feature

    return parse_feature(text, path)


def _lint_feature(workspace: Workspace, path: str, settings: CriteriaSettings) -> Linted:
    request = workspace.request
    is_asked_for = request.command in _ASKING_COMMANDS
    strict = settings.strict_gherkin or (request.strict and is_asked_for)
    try:
        feature = read_feature(workspace, path)
        found = list(check_feature(feature, strict, settings.min_negative_ratio)) if feature else []
    except BadFile as problem:
        feature = None
        found = [GHERKIN_SYNTAX.at(path, problem.line, problem.cause, help=problem.remedy)]
    if is_asked_for:
        # Negatives are told by their wording, which is too rough a count to block on.
        found = [f if f.rule is FEW_NEGATIVES else f._replace(severity="error") for f in found]
    # A commit, like a shard, holds too little of a suite to judge it by.
    is_suite = request.command == "criteria" and not (strict or request.shard)
    return Linted(found, feature if is_suite else None)
