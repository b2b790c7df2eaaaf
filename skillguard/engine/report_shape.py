"""The JSON report. Every renderer works from this shape, so a saved report renders the same."""

from typing import Literal, NotRequired, Required, TypedDict

from skillguard.core.finding import Grade, Severity
from skillguard.features.sections import FeatureSections, SkillSections

Verdict = Literal["go", "no-go"]
ChangeKind = Literal["untested", "removed", "turned-off", "gutted", "renamed", "added"]


class FindingEntry(TypedDict):
    rule: str
    severity: Severity
    path: str
    line: int
    message: str
    help: str
    fingerprint: str
    skill: NotRequired[str]
    new: NotRequired[bool]
    column: NotRequired[int]
    end_line: NotRequired[int]
    end_column: NotRequired[int]
    extent: NotRequired[float]
    """Among the findings of one rule, a greater one is worse."""
    fixable: NotRequired[bool]


class RuleEntry(TypedDict):
    group: str
    summary: str
    why: str
    help: str
    minutes: int


class GapEntry(TypedDict):
    kind: str
    missing: str
    command: str
    paths: list[str]
    subject: str
    advice: NotRequired[str]


class InventoryEntry(TypedDict):
    path: str
    kind: str
    evidence: Grade
    test: bool
    count: int


class ChangeEntry(TypedDict):
    change: ChangeKind
    kind: str
    path: str
    names: list[str]
    was: NotRequired[str]


class RunEntry(TypedDict):
    """Digests, by which `merge` knows the shards of one run."""

    commit: str
    files: str
    settings: str
    flags: str


class RemediationStep(TypedDict):
    priority: int
    severity: Severity
    rule: str
    path: str
    line: int
    message: str
    help: str
    count: int
    minutes: int


class BaseEntry(TypedDict):
    ref: str
    commit: str
    fixed: int


class SuiteSections(FeatureSections, total=False):
    base: BaseEntry
    changes: list[ChangeEntry]
    inventory: list[InventoryEntry]
    shard: tuple[int, int]
    run: RunEntry


class SkillEntry(SkillSections):
    name: str
    path: str
    profile: str
    verdict: Verdict
    change: NotRequired[Literal["added", "changed", "unchanged"]]


class Report(SuiteSections, total=False):
    schema: Required[Literal[1]]
    version: Required[str]
    command: Required[str]
    strict: Required[bool]
    verdict: Required[Verdict]
    findings: Required[list[FindingEntry]]
    skills: Required[list[SkillEntry]]
    rules: Required[dict[str, RuleEntry]]
    remediation: Required[list[RemediationStep]]
    not_tested: Required[list[GapEntry]]
    suppressed: Required[int]
