"""`init`: works out what a repository lacks, then writes it. Nothing is overwritten."""

import os
import posixpath
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from skillguard.core.problems import BadFile
from skillguard.engine.baseline import write_baseline
from skillguard.engine.opening import open_workspace
from skillguard.engine.run import run_stages
from skillguard.engine.stages import default_stages
from skillguard.engine.verdict import blocks
from skillguard.features.triggers.drafting.drafts import draft_text
from skillguard.files.storage import write_atomically
from skillguard.files.worktree import WorkTree, find_upwards
from skillguard.init import hooks, logger, tools, workflow
from skillguard.init.source import Source
from skillguard.subjects.queries.model import QUERY_FILE
from skillguard.subjects.queries.sets import load_queries
from skillguard.subjects.tools.model import Tool
from skillguard.text.templating import render_template
from skillguard.text.words import plural
from skillguard.workspace.request import Request
from skillguard.workspace.scope import relative_to

PARTS = ("hooks", "workflow", "queries", "tools", "traces", "criteria", "baseline")
DRAFT_PARTS = ("queries", "tools")
"""Written only on request: they need review, and lie in folders that may ship."""


class Step(NamedTuple):
    part: str
    action: Literal["create", "update", "keep", "skip", "fail"]
    path: str
    """From the top of the repository."""
    note: str = ""
    content: bytes | None = None


class Setup:
    def __init__(self, path: str, source: Source | None, agents: Sequence[str] = ()) -> None:
        """`agents` are those whose runs the user asked to have logged."""
        self._request = Request([path], command="check", cache=False)
        self.workspace = open_workspace(self._request)
        self.source = source
        self._agents = agents
        root = self.workspace.tree.root
        self.top = WorkTree(find_upwards(root, ".git") or root)
        """Hooks and workflows live here, even when the checked root is a subfolder."""
        self.folder = relative_to(self.top.root, root)

    def plan(self, parts: Collection[str]) -> list[Step]:
        """A file that cannot be added to fails its own part, and the others go on."""
        planners = {
            "hooks": self._hooks,
            "workflow": self._workflow,
            "queries": self._queries,
            "tools": self._tools,
            "traces": self._traces,
            "baseline": self._baseline,
        }
        steps: list[Step] = []
        for part in filter(parts.__contains__, planners):
            try:
                steps.extend(planners[part]())
            except BadFile as problem:
                steps.append(Step(part, "fail", problem.path, f"{problem.cause}. {problem.remedy}"))
        return steps

    def apply(self, steps: Sequence[Step]) -> None:
        for step in steps:
            if step.content is not None:
                write_atomically(self.top.writable(step.path), step.content)
            elif (step.part, step.action) == ("baseline", "create"):
                # Afresh, so that it sees the files written above.
                write_baseline(open_workspace(self._request._replace(baseline=False)))

    @cached_property
    def _servers(self) -> dict[str, list[Tool]]:
        return tools.tools_by_package(self.workspace)

    def _hooks(self) -> Iterator[Step]:
        path = hooks.CONFIG
        entry = render_template(
            "init/pre-commit.yaml.j2", source=self.source, scalar=workflow.yaml_scalar
        )
        content = hooks.with_entry(self._saved(path), entry)
        yield self._merged("hooks", path, content, "the skillguard hook")

    def _workflow(self) -> Iterator[Step]:
        path = workflow.WORKFLOW
        if existing := workflow.existing_workflow(self.top):
            yield Step("workflow", "keep", existing, "already there")
        elif self.top.exists(".gitlab-ci.yml") and not self.top.exists(".github"):
            yield Step("workflow", "skip", path, "for GitLab CI, see skillguard's docs/ci.md")
        else:
            self.top.writable(path)
            branch = workflow.default_branch(self.top.root)
            text = workflow.workflow_text(self.source, branch, self.folder, bool(self._servers))
            yield Step("workflow", "create", path, "the gate for pull requests", text.encode())

    def _queries(self) -> Iterator[Step]:
        loaded = load_queries(self.workspace)
        served = {*loaded.sets, *(finding.skill for finding in loaded.findings)}
        for skill in self.workspace.skills:
            path = self._from_top(skill.file(QUERY_FILE))
            if skill.path in served or self.workspace.tree.is_link(skill.path):
                continue
            if self._is_free(path) and (text := draft_text(self.workspace, skill)):
                yield Step("queries", "create", path, "draft queries", text.encode())

    def _tools(self) -> Iterator[Step]:
        for folder, defined in self._servers.items():
            path = self._from_top(posixpath.join(folder, tools.DRAFT_FILE))
            if self._is_free(path) and not tools.has_cases(self.workspace, folder):
                text = tools.draft_cases(defined)
                yield Step("tools", "create", path, "draft cases for a server", text.encode())

    def _traces(self) -> Iterator[Step]:
        for agent in dict.fromkeys(self._agents):
            path = logger.SETTINGS[agent]
            content = logger.with_logger(self._saved(path), path, agent)
            yield self._merged("traces", path, content, "hooks that log runs")

    def _baseline(self) -> Iterator[Step]:
        """The hook and a local `check` have no base, so old errors would stop them."""
        path = self._from_top(self.workspace.settings.baseline)
        if not self._is_free(path):
            yield Step("baseline", "keep", path, "already there")
            return
        report = run_stages(self.workspace, default_stages())
        if errors := sum(map(blocks, report["findings"])):
            note = f"accepts today's findings, {plural(errors, 'error')} among them"
            yield Step("baseline", "create", path, note)

    def _saved(self, path: str) -> bytes:
        return b"" if self._is_free(path) else self.top.read_bytes(path)

    def _merged(self, part: str, path: str, content: bytes | None, note: str) -> Step:
        if content is None:
            return Step(part, "keep", path, f"already has {note}")
        return Step(part, "create" if self._is_free(path) else "update", path, note, content)

    def _is_free(self, path: str) -> bool:
        """Raises BadFile for a path that leads out of the repository."""
        self.top.writable(path)
        return not os.path.lexists(self.top.absolute(path))

    def _from_top(self, path: str) -> str:
        return f"{self.folder}/{path}" if self.folder else path
