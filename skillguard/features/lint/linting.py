"""Feeds each skill, command and subagent to the static rules, through the cache."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from skillguard.core.finding import Finding, Rule, invalid_file
from skillguard.core.fix import Edit, Fix, Span
from skillguard.core.limits import MAX_SKILL_BYTES
from skillguard.core.problems import BadFile
from skillguard.core.skill import folder_prefix
from skillguard.features.lint.rules.catalogue import Identity, identity_of
from skillguard.features.lint.surroundings import Repository, Witness
from skillguard.features.lint.use import Use
from skillguard.text.digest import digest

if TYPE_CHECKING:
    from skillguard.features.lint.rules.page import Bundle
    from skillguard.subjects.plugins.prompts import Shipped
    from skillguard.workspace.cache import Cache
    from skillguard.workspace.workspace import Workspace

_TEXT_SUFFIXES = (
    *(".md", ".txt", ".py", ".sh", ".bash", ".zsh", ".ps1", ".js", ".mjs", ".cjs", ".ts", ".rb"),
    *(".json", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".env", ".pem", ".key"),
)
# Below this, loading the cache costs more than it saves.
_FEWEST_TO_CACHE = 20


class Linted(NamedTuple):
    findings: list[Finding]
    uses: list[Use]
    """The names that it relies on. They are resolved anew in every run."""
    identity: Identity | None = None


class Linter:
    def __init__(self, workspace: Workspace, shipped: Shipped, keeps: bool = True) -> None:
        self._keeps = keeps
        self._workspace = workspace
        self._shipped = shipped
        self._tree = workspace.tree
        self._repository = Repository(self._tree)
        self.prompts = list(filter(workspace.in_scope, shipped.prompts))
        self._cache: Cache | None = None
        count = len(workspace.skill_paths) + len(self.prompts)
        if workspace.request.cache and count >= _FEWEST_TO_CACHE:
            from skillguard.workspace.cache import Cache

            context = (
                workspace.settings.text,
                workspace.request.profile,
                sorted(workspace.plugins),
                [(plugin.root, plugin.name) for plugin in shipped.plugins],
            )
            self._cache = Cache(self._tree.root, repr(context), os.path.dirname(__file__))

    def lint_skill(self, path: str) -> Linted:
        files = self._bundled_files(path)
        texts, unread = {}, []
        for file in (file for file in files if _is_text(file.removeprefix(folder_prefix(path)))):
            try:
                texts[file] = self._tree.read_text(file, MAX_SKILL_BYTES)
            except BadFile as problem:
                if file.endswith(".md"):  # A binary or huge asset is not the skill's text.
                    unread.append(_unread(problem))

        def run_rules(bundle: Bundle) -> Linted:
            from skillguard.features.lint.rules.checks import check_skill

            skill, is_link = self._workspace.skill(path), self._tree.is_link(path)
            findings, uses = check_skill(skill, bundle, is_link, self._workspace.settings)
            return Linted(findings, uses, identity_of(skill))

        linted = self._cached(path, files, texts, run_rules)
        return linted._replace(findings=linted.findings + unread)

    def lint_prompt(self, path: str) -> Linted:
        def run_rules(bundle: Bundle) -> Linted:
            from skillguard.features.lint.rules.checks import check_prompt

            try:
                text = self._tree.read_text(path, MAX_SKILL_BYTES)
            except BadFile as problem:
                return Linted([_unread(problem)], [])
            prompt, settings = self._shipped.prompts[path], self._workspace.settings
            return Linted(*check_prompt(path, text, prompt, bundle, settings))

        return self._cached(path, [], {}, run_rules)

    def finish(self) -> None:
        if self._cache and self._keeps:
            self._cache.save()

    def _cached(
        self,
        path: str,
        files: list[str],
        texts: dict[str, str],
        run_rules: Callable[[Bundle], Linted],
    ) -> Linted:
        key = self._key(path, files, texts)
        if self._cache and key and (entry := self._cache.get(path, key)):
            answers, rows, uses, identity = entry
            if self._repository.still_gives(answers):
                return Linted(
                    list(map(self._revive, rows)),
                    [Use(*use)._replace(span=Span(*use[3])) for use in uses],
                    identity and Identity(*identity),
                )
        from skillguard.features.lint.rules.page import Bundle

        witness, shipped = Witness(self._repository), self._shipped
        linted = run_rules(
            Bundle(files, texts, witness, shipped.plugin_of(path), shipped.plugin_names)
        )
        if self._cache and key:
            for rule in {finding.rule for finding in linted.findings}:
                self._cache.put(f"\0{rule.group} {rule.id}", "", rule)
            rows = [(f"{f.rule.group} {f.rule.id}", *f[1:]) for f in linted.findings]
            self._cache.put(path, key, (witness.answers, rows, *linted[1:]))
        return linted

    def _key(self, path: str, files: list[str], texts: dict[str, str]) -> str | None:
        if self._cache:
            with suppress(BadFile):
                source = self._tree.read_bytes(path, MAX_SKILL_BYTES)
                facts = (self._tree.is_link(path), self._shipped.prompts.get(path), files, [*texts])
                return digest(source, repr(facts), *texts.values())
        return None

    def _revive(self, row: list[Any]) -> Finding:
        assert self._cache is not None
        finding = Finding(Rule(*self._cache.get(f"\0{row[0]}", "")), *row[1:])
        span: Any = finding.span
        fix: Any = finding.fix
        if fix:
            fix = Fix(fix[0], tuple(Edit(Span(*at), text) for at, text in fix[1]), *fix[2:])
        return finding._replace(span=span and Span(*span), fix=fix)

    def _bundled_files(self, path: str) -> list[str]:
        workspace = self._workspace
        return [
            file
            for file in self._tree.under(path.rpartition("/")[0])
            if file != path and workspace.owner(file) == path and workspace.includes(file)
        ]


def _unread(problem: BadFile) -> Finding:
    """A client may still make something of the file, so this does not block."""
    return invalid_file(problem)._replace(severity="warning")


def _is_text(path: str) -> bool:
    """For a path from the skill's folder. Test data is left out: it is meant to look alarming."""
    has_suffix = "." in path.rpartition("/")[2]
    return (path.lower().endswith(_TEXT_SUFFIXES) or not has_suffix) and not path.startswith(
        "evals/"
    )
