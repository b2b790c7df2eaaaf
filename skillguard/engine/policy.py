"""What the repository and the caller have said about which findings count."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from skillguard.core.finding import Finding, Rule
from skillguard.core.problems import BadFile, CannotRun
from skillguard.core.suppression import Accepted, Suppression
from skillguard.engine.severity import apply_settings

if TYPE_CHECKING:
    from skillguard.workspace.workspace import Workspace

_NO_COMMENTS = (".json", ".jsonl")
# What was not read at all was not checked for the selected rules either.
_ALWAYS = ("file-invalid", "nothing-checked")


class Policy:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._settings = workspace.settings
        self._request = workspace.request
        self._select = frozenset(self._request.select or self._settings.select)
        self._ignore = frozenset(self._request.ignore)
        self.suppressed = 0

    def validate(self) -> None:
        """A misspelt rule must not pass for one that found nothing."""
        if self._settings.house_rules:
            from skillguard.engine.registry import RESERVED_IDS

            for house in self._settings.house_rules:
                if house.id in RESERVED_IDS.split():
                    cause = f"{self._settings.path}: the house rule '{house.id}' has a built-in id"
                    raise CannotRun(cause, "Give it another.")
        levels = [name for layer in self._settings.layers for name in layer.rules]
        if levels or self._select or self._ignore:
            from skillguard.engine.registry import require_rules

            settings, file = self._settings, str(self._settings.path)
            require_rules(levels, settings, file)
            require_rules(settings.select, settings, file, groups=True)
            require_rules(self._request.select, settings, "--select", groups=True)
            require_rules(self._request.ignore, settings, "--ignore", groups=True)

    def unsuppressed(
        self, findings: list[Finding], was_checked: Callable[[Rule, str], bool] = lambda *_: False
    ) -> list[Finding]:
        """With the faults of the suppressions. One is unused only where its rule `was_checked`."""
        suppressions = self.suppressions
        if not suppressions:
            return findings
        from skillguard.engine.suppression import UNUSED, suppress

        kept, faults, self.suppressed = suppress(
            findings, suppressions, self.rule_named, was_checked
        )
        return kept + [f for f in faults if self._workspace.is_first_shard or f.rule is UNUSED]

    def grade(self, findings: Iterable[Finding]) -> list[Finding]:
        """The selected findings, at the severity that the settings give them."""
        selected = (finding for finding in findings if self._is_selected(finding.rule))
        return apply_settings(selected, self._settings, self._request.strict)

    @cached_property
    def suppressions(self) -> list[Suppression]:
        """Those in the files that the stages have read, so ask only once they have run."""
        workspace = self._workspace
        found = []
        for path in sorted(workspace.tree.with_suppressions):
            in_scope = workspace.in_scope(path) or workspace.owner(path) in workspace.skill_paths
            if in_scope and not path.endswith(_NO_COMMENTS) and path != self._settings.path:
                from skillguard.engine.read_suppressions import read_suppressions

                with suppress(BadFile):
                    found += read_suppressions(workspace.tree.read_text(path), path)
        return found

    @cached_property
    def baseline(self) -> list[Accepted] | None:
        path = self._settings.baseline
        if not self._request.baseline or not self._workspace.tree.exists(path):
            return None
        from skillguard.engine.read_baseline import read_baseline

        return read_baseline(self._workspace.tree, path)

    def rule_named(self, name: str) -> Rule | None:
        from skillguard.engine.registry import find_rule

        return find_rule(name, self._settings)

    def _is_selected(self, rule: Rule) -> bool:
        names = (rule.id, rule.group)
        wanted = not self._select or not self._select.isdisjoint(names) or rule.id in _ALWAYS
        return wanted and self._ignore.isdisjoint(names)
