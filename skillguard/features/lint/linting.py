"""Feeds each skill and its files to the static rules, through the cache."""

from __future__ import annotations

import os
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from skillguard.core.finding import Finding, Rule
from skillguard.core.fix import Edit, Fix, Span
from skillguard.core.limits import MAX_SKILL_BYTES
from skillguard.core.problems import BadFile
from skillguard.core.skill import ancestry, folder_prefix
from skillguard.features.lint.rules.catalogue import Identity, identity_of
from skillguard.text.digest import digest

if TYPE_CHECKING:
    from skillguard.workspace.cache import Cache
    from skillguard.workspace.workspace import Workspace

_TEXT_SUFFIXES = (
    *(".md", ".txt", ".py", ".sh", ".bash", ".zsh", ".ps1", ".js", ".mjs", ".cjs", ".ts", ".rb"),
    *(".json", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".env", ".pem", ".key"),
)
# Below this, loading the cache costs more than it saves.
_FEWEST_SKILLS_TO_CACHE = 20


class SkillLinter:
    def __init__(self, workspace: Workspace, keeps: bool = True) -> None:
        self._keeps = keeps
        self._workspace = workspace
        self._tree = workspace.tree
        self._cache: Cache | None = None
        if workspace.request.cache and len(workspace.skill_paths) >= _FEWEST_SKILLS_TO_CACHE:
            from skillguard.workspace.cache import Cache

            context = (
                workspace.settings.text,
                workspace.request.profile,
                sorted(workspace.plugins),
            )
            self._cache = Cache(self._tree.root, repr(context), os.path.dirname(__file__))

    def lint(self, path: str) -> tuple[Identity, list[Finding]]:
        files = self._bundled_files(path)
        texts = {}
        for file in (file for file in files if _is_text(file.removeprefix(folder_prefix(path)))):
            with suppress(BadFile):  # A binary or huge asset is not the skill's text.
                texts[file] = self._tree.read_text(file, MAX_SKILL_BYTES)
        key = self._key(path, files, texts)
        if self._cache and key and (entry := self._cache.get(path, key)):
            identity, probes, rows = entry
            if all(self._spelling(probe) == result for probe, result in probes.items()):
                return Identity(*identity), [self._revive(row) for row in rows]
        identity, probes, findings = self._run_rules(path, files, texts)
        if self._cache and key:
            for rule in {finding.rule for finding in findings}:
                self._cache.put(f"\0{rule.id}", "", rule)
            self._cache.put(path, key, (identity, probes, [(f.rule.id, *f[1:]) for f in findings]))
        return identity, findings

    def finish(self) -> None:
        if self._cache and self._keeps:
            self._cache.save()

    def _run_rules(
        self, path: str, files: list[str], texts: dict[str, str]
    ) -> tuple[Identity, dict[str, str | None], list[Finding]]:
        from skillguard.features.lint.rules.checks import check_skill
        from skillguard.features.lint.rules.files import Bundle

        probes: dict[str, str | None] = {}

        def spelling(wanted: str) -> str | None:
            return probes.setdefault(wanted, self._spelling(wanted))

        skill = self._workspace.skill(path)
        bundle = Bundle(files, texts, spelling)
        findings = list(
            check_skill(skill, bundle, self._tree.is_link(path), self._workspace.settings)
        )
        return identity_of(skill), probes, findings

    def _key(self, path: str, files: list[str], texts: dict[str, str]) -> str | None:
        if self._cache:
            with suppress(BadFile):
                source = self._tree.read_bytes(path, MAX_SKILL_BYTES)
                return digest(
                    source, repr((self._tree.is_link(path), files, [*texts])), *texts.values()
                )
        return None

    def _revive(self, row: list[Any]) -> Finding:
        assert self._cache is not None
        rule, *fields, span, fix = row
        if fix:
            fix = Fix(fix[0], tuple(Edit(Span(*at), text) for at, text in fix[1]), *fix[2:])
        return Finding(Rule(*self._cache.get(f"\0{rule}", "")), *fields)._replace(
            span=span and Span(*span), fix=fix
        )

    def _bundled_files(self, path: str) -> list[str]:
        workspace = self._workspace
        files = self._tree.under(path.rpartition("/")[0])
        return [
            f for f in files if f != path and workspace.owner(f) == path and workspace.includes(f)
        ]

    def _spelling(self, path: str) -> str | None:
        if path in ("", ".") or self._tree.lists(path) or self._tree.under(path):
            return path
        # The listing comes first, since some file systems ignore case.
        return self._by_lower_case.get(path.lower()) or (path if self._tree.exists(path) else None)

    @cached_property
    def _by_lower_case(self) -> dict[str, str]:
        folders = {file.rpartition("/")[0] for file in self._tree.files}
        paths = {above for folder in folders for above in ancestry(folder)}.union(self._tree.files)
        return {path.lower(): path for path in sorted(paths)}


def _is_text(path: str) -> bool:
    """For a path from the skill's folder. Test data is left out: it is meant to look alarming."""
    has_suffix = "." in path.rpartition("/")[2]
    return (path.lower().endswith(_TEXT_SUFFIXES) or not has_suffix) and not path.startswith(
        "evals/"
    )
