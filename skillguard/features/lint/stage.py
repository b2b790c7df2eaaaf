"""The static rules for skills."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from skillguard.core.finding import Finding
from skillguard.core.measurement import Checked, Measurement
from skillguard.core.problems import BadFile
from skillguard.features.lint.linting import SkillLinter
from skillguard.features.lint.rules import catalogue
from skillguard.workspace.skills import peek_name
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
        return self._measure(workspace, SkillLinter(workspace))

    def measure_change(self, change: Change) -> Measurement:
        head = self.measure(change.head)
        # Were the base to write the cache too, the two would evict each other.
        return head.against(self._measure(change.base, SkillLinter(change.base, keeps=False)))

    def dependants(self, workspace: Workspace, commit: Commit) -> Iterable[str]:
        from skillguard.features.lint.dependants import dependants

        return dependants(workspace, commit)

    def _measure(self, workspace: Workspace, linter: SkillLinter) -> Measurement:
        findings: list[Finding] = []
        identities = {}
        for path in workspace.skill_paths:
            identities[path], found = linter.lint(path)
            workspace.identities[path] = identities[path][:2]
            findings += found
        linter.finish()
        if identities:
            findings += _across_skills(workspace, identities)
        return Measurement(
            [f for f in findings if self._wants(f)], checked=[] if self._groups else [_CHECKED]
        )

    def _wants(self, finding: Finding) -> bool:
        # A file that cannot be read has passed no hook.
        unreadable = finding.rule.id == "file-invalid"
        return self._groups is None or finding.rule.group in self._groups or unreadable


def _across_skills(
    workspace: Workspace, identities: Mapping[str, catalogue.Identity]
) -> Iterator[Finding]:
    names = {
        path: identities[path].name
        if path in identities
        else peek_name(workspace.tree, path) or path.rpartition("/")[0].rpartition("/")[2]
        for path in workspace.all_skill_paths
    }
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
