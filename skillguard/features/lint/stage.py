"""The static rules for skills, and for commands and subagents."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from skillguard.core.finding import Finding
from skillguard.core.measurement import Checked, Measurement
from skillguard.core.problems import BadFile
from skillguard.features.lint.directory import Directory
from skillguard.features.lint.linting import Linter
from skillguard.features.lint.rules import catalogue
from skillguard.subjects.plugins.prompts import Shipped
from skillguard.workspace.stage import Stage

if TYPE_CHECKING:
    from skillguard.core.skill import Skill
    from skillguard.workspace.change import Change
    from skillguard.workspace.commit import Commit
    from skillguard.workspace.workspace import Workspace

_CHECKED = Checked(
    {"frontmatter", "descriptions", "triggers", "body", "phrases", "files", "safety", "house"},
    but={"body-near-duplicate"},
)


class SkillsStage(Stage):
    def __init__(self, groups: Collection[str] | None = None) -> None:
        self._groups = groups

    def measure(self, workspace: Workspace) -> Measurement:
        return self._measured(_lint(workspace)[0])

    def measure_change(self, change: Change) -> Measurement:
        from skillguard.features.lint.breakage import blame_change

        findings, head = _lint(change.head)
        # Were the base to write the cache too, the two would evict each other.
        earlier, base = _lint(change.base, keeps=False)
        findings = blame_change(change, findings, earlier, head, base)
        return self._measured(findings).against(self._measured(earlier))

    def dependants(self, workspace: Workspace, commit: Commit) -> Iterable[str]:
        from skillguard.features.lint.dependants import dependants

        return dependants(workspace, commit)

    def _measured(self, findings: Iterable[Finding]) -> Measurement:
        checked = [] if self._groups else [_CHECKED]
        wanted = list(filter(self._wants, findings))
        if self._groups:  # Whoever chose the hook for descriptions asks for this advice.
            wanted = [
                f._replace(severity="warning") if f.rule.id == "description-no-when" else f
                for f in wanted
            ]
        return Measurement(wanted, checked=checked)

    def _wants(self, finding: Finding) -> bool:
        # A file that cannot be read has passed no hook.
        unreadable = finding.rule.id == "file-invalid"
        return self._groups is None or finding.rule.group in self._groups or unreadable


def _lint(workspace: Workspace, keeps: bool = True) -> tuple[list[Finding], Directory]:
    directory = Directory(workspace, Shipped(workspace))
    linter = Linter(workspace, directory.shipped, keeps)
    results = {path: linter.lint_skill(path) for path in workspace.skill_paths}
    identities = {path: each.identity for path, each in results.items() if each.identity}
    workspace.identities.update({path: each[:2] for path, each in identities.items()})
    results.update({path: linter.lint_prompt(path) for path in linter.prompts})
    linter.finish()
    findings = [finding for each in results.values() for finding in each.findings]
    if identities:
        findings += _across_skills(workspace, identities, directory.skill_names)
    uses = [use for each in results.values() for use in each.uses]
    if uses := [*uses, *directory.uses_in_hooks()]:
        from skillguard.features.lint.rules.dangling import check_uses

        findings += check_uses(uses, directory)
    if workspace.request.fixes and findings:
        from skillguard.features.lint.fixes import Fixer

        findings = list(map(Fixer(workspace, directory.skill_names).with_fix, findings))
    return findings, directory


def _across_skills(
    workspace: Workspace, identities: Mapping[str, catalogue.Identity], names: Mapping[str, str]
) -> Iterator[Finding]:
    users: defaultdict[str, list[str]] = defaultdict(list)
    for path, name in names.items():
        users[name].append(path)
    known = catalogue.known_names(names) if any(i.related for i in identities.values()) else {}
    permissions = _opencode_permissions(workspace)
    for path, identity in identities.items():
        if len(users[identity.name]) > 1:
            namesakes = _namesakes(workspace, path, users[identity.name])
            yield from catalogue.check_duplicate(
                workspace.skill(path), namesakes, workspace.plugins
            )
        yield from catalogue.check_related(path, identity, known)
        if permissions and identity.profile == "opencode":
            yield from catalogue.check_permission(path, identity.name, permissions)


def _namesakes(workspace: Workspace, path: str, paths: Sequence[str]) -> Iterator[Skill]:
    # A linked SKILL.md is the same skill under a second path.
    if not workspace.tree.is_link(path):
        others = (other for other in paths if other != path and not workspace.tree.is_link(other))
        yield from map(workspace.skill, others)


def _opencode_permissions(workspace: Workspace) -> Mapping[str, object]:
    if workspace.tree.lists("opencode.json"):
        from skillguard.files.documents import read_document

        # The file is opencode's, and its faults are not ours to report.
        with suppress(BadFile, KeyError, TypeError):
            rules = read_document(workspace.tree, "opencode.json").value["permission"]["skill"]
            return rules if isinstance(rules, dict) else {"*": rules}
    return {}


STAGE = SkillsStage()
FRONTMATTER = SkillsStage(("frontmatter",))
TRIGGERS = SkillsStage(("triggers",))
PHRASES = SkillsStage(("phrases",))
DESCRIPTIONS = SkillsStage(("descriptions",))
