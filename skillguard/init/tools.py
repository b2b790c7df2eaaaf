"""Draft test cases for each MCP server in the repository."""

import json
import posixpath
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from skillguard.core.skill import ancestry
from skillguard.subjects.source.files import SOURCE_SUFFIXES
from skillguard.subjects.tools.finder import ToolFinder
from skillguard.subjects.tools.model import Tool
from skillguard.text.templating import render_template
from skillguard.workspace.workspace import Workspace

# Under this name nothing reads it, so no tool is called before a person has looked.
DRAFT_FILE = "server-tests.draft.yaml"
SUITE_FILE = "server-tests.yaml"
_MANIFESTS = ("package.json", "pyproject.toml")
_READ_ONLY = ("readOnlyHint", "read_only_hint")
_BLANKS = {"integer": 0, "number": 0, "boolean": False, "array": [], "object": {}}


def tools_by_package(workspace: Workspace) -> dict[str, list[Tool]]:
    """The tools in source or else a snapshot, by their package's folder: one server, as a rule."""
    finder = ToolFinder(workspace.tree)
    found: defaultdict[str, list[Tool]] = defaultdict(list)
    for path in workspace.files:
        if path.lower().endswith(SOURCE_SUFFIXES) and (tools := finder.tools_in(path)):
            found[_package_of(workspace, path)] += tools
    for path in workspace.files:
        # Where the source cannot be read, a snapshot still names the tools.
        if path.lower().endswith(".json") and not any(map(found.get, ancestry(path))):
            tools = [tool for tool in finder.tools_in(path) if tool.origin == "snapshot"]
            if tools:
                found[posixpath.dirname(path)] += tools
    return dict(found)


def has_cases(workspace: Workspace, folder: str) -> bool:
    return any(posixpath.basename(path) == SUITE_FILE for path in workspace.tree.under(folder))


def draft_cases(tools: Sequence[Tool]) -> str:
    by_name = {tool.name: tool for tool in tools}
    cases = [
        {
            "tool": json.dumps(name),
            "arguments": json.dumps(
                {p.name: _blank(p.schema) for p in tool.parameters if p.required}
            ),
            "reads_only": any((tool.annotations or {}).get(key) is True for key in _READ_ONLY),
        }
        for name, tool in by_name.items()
    ]
    return render_template("init/server-tests.yaml.j2", cases=cases)


def _package_of(workspace: Workspace, path: str) -> str:
    for folder in ancestry(posixpath.dirname(path)):
        if any(workspace.tree.lists(posixpath.join(folder, name)) for name in _MANIFESTS):
            return folder
    return ""


def _blank(schema: Any) -> object:
    if not isinstance(schema, Mapping):
        return ""
    choices = schema.get("enum")
    if isinstance(choices, list) and choices and isinstance(choices[0], str):
        return choices[0]
    return _BLANKS.get(str(schema.get("type")), "")
