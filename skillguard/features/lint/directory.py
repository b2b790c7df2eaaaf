"""Everything that a page can refer to by name, in one revision. Each part is read on first use."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from skillguard.core.fix import Span
from skillguard.core.limits import MAX_MATCHES
from skillguard.core.problems import BadFile
from skillguard.features.lint.use import Use
from skillguard.workspace.skills import peek_name

if TYPE_CHECKING:
    from skillguard.features.lint.use import Named
    from skillguard.subjects.plugins.prompts import Shipped
    from skillguard.workspace.workspace import Workspace

SOURCE = (".py", ".ts", ".js", ".mjs", ".go", ".rs", ".cs", ".java")
_HOOK_SCRIPT = r"(?!.*test).*\.(?:sh|py|[cm]?[jt]s)"
_COMMAND = r"[a-z][a-z0-9-]*+(?::[a-z][a-z0-9-]*+)*+(?<!-)(?![\w${<*(])"


class Directory:
    def __init__(self, workspace: Workspace, shipped: Shipped) -> None:
        self.workspace = workspace
        self.shipped = shipped

    @cached_property
    def skill_names(self) -> dict[str, str]:
        """By path."""
        workspace = self.workspace
        return {
            path: workspace.identities[path][0]
            if path in workspace.identities
            else peek_name(workspace.tree, path) or _place_name(path)
            for path in workspace.all_skill_paths
        }

    @cached_property
    def components(self) -> dict[str, list[str]]:
        """The files of skills, commands and subagents, by every name that calls them."""
        names = {path: {name, _place_name(path)} for path, name in self.skill_names.items()}
        for path, prompt in self.shipped.prompts.items():
            if prompt.kind != "reference":
                stem = _place_name(path)
                nested = re.split(r"(?:^|/)(?:commands?|agents?)/", path)[-1].removesuffix(".md")
                declared = peek_name(self.workspace.tree, path) or stem
                names[path] = {stem, declared, nested.replace("/", ":")}
        for plugin in self.shipped.plugins:
            names.update({p: {_place_name(p)} for p in plugin.commands if p not in names})
            # A plugin's workflows are called by name too.
            for path in plugin.tree.under(f"{plugin.root}/workflows".lstrip("/")):
                if path.endswith("js"):
                    named = re.findall(r"""\bname: *["']([\w-]+)""", self.text(path))[:1]
                    names[path] = {_place_name(path), *named}
        found: dict[str, list[str]] = {}
        for path, spellings in names.items():
            for name in sorted(spellings):
                found.setdefault(name, []).append(path)
        for plugin in self.shipped.plugins:
            # Whether the client finds each is for the plugin's own checks to say.
            for path in filter(names.__contains__, plugin.tree.under(plugin.root)):
                for name in sorted(names[path]):
                    found.setdefault(f"{plugin.name}:{name}", []).append(path)
        return found

    @cached_property
    def short_names(self) -> list[str]:
        return sorted(name for name in self.components if name and ":" not in name)

    def full_name(self, name: str) -> str | None:
        """`plugin:name`, if only plugins for Claude Code have a subagent of this short name."""
        paths = [p for p in self.components[name] if p not in self.skill_names]
        if ":" in name or any(self.shipped.plugin_of(path) is None for path in paths):
            return None
        plugins = (plugin for plugin in self.shipped.plugins if plugin.client == "claude-code")
        owners = (p for p in plugins if not set(p.subagents).isdisjoint(paths))
        return next((f"{plugin.name}:{name}" for plugin in owners), None)

    def is_for_users_only(self, name: str, caller: str) -> bool:
        workspace, paths = self.workspace, self.components[name]
        if workspace.owner(caller) in paths or not all(p in self.skill_names for p in paths):
            return False
        skills = map(workspace.skill, paths)
        return all(not s.model_invocable and s.profile == "claude-code" for s in skills)

    def uses_in_hooks(self) -> Iterator[Use]:
        """Its own commands that a plugin's hook tells the user or the model to run."""
        workspace = self.workspace
        for plugin in self.shipped.plugins:
            for path in workspace.tree.under(f"{plugin.root}/hooks".lstrip("/")):
                is_due = workspace.in_scope(path) and workspace.includes(path)
                if is_due and re.fullmatch(_HOOK_SCRIPT, path.rpartition("hooks/")[2]):
                    text = self.text(path)
                    pattern = rf"(?<![\w/.-])/({re.escape(plugin.name)}:{_COMMAND})"
                    for match in islice(re.finditer(pattern, text), MAX_MATCHES):
                        yield Use("command", match[1], path, Span.of(text, *match.span(1)), True)

    def kinds(self) -> dict[str, Named]:
        """What each name of a component or plugin stands for."""
        found: dict[str, Named] = dict.fromkeys(sorted(self.shipped.plugin_names), "plugin")
        for name, (path, *_) in self.components.items():
            prompt = self.shipped.prompts.get(path)
            is_agent = prompt and prompt.kind == "subagent"
            found[name] = (
                "skill" if path in self.skill_names else "subagent" if is_agent else "command"
            )
        found.pop("", None)
        return found

    @cached_property
    def servers(self) -> dict[str, str]:
        """The configuration of each MCP server as text, by its name in Claude Code."""
        found = {}
        files = [path for path in self.workspace.all_files if f"/{path}".endswith("/.mcp.json")]
        for path in files:
            if path == ".mcp.json" or self.shipped.plugin_of(path) is None:
                found.update({_plain(name): text for name, text in self._configured(path).items()})
        for plugin in self.shipped.plugins:
            if plugin.client == "claude-code":
                texts = {n: t for p in plugin.server_files for n, t in self._configured(p).items()}
                for name in plugin.servers:
                    found[_plain(f"plugin_{plugin.name}_{name}")] = texts.get(name, "")
        return found

    def prefixes(self, path: str) -> list[str]:
        """What the servers of the plugin that ships `path` have before their names."""
        root = self.shipped.plugin_of(path)
        return [f"plugin_{plugin.name}_" for plugin in self.shipped.plugins if plugin.root == root]

    @cached_property
    def tools(self) -> dict[str, str]:
        """The file that defines each MCP tool."""
        return self.tools_in([p for p in self.workspace.all_files if p.endswith(SOURCE)])

    def pages(self) -> list[str]:
        """All the Markdown that a model may read, in scope or not."""
        workspace = self.workspace
        markdown = (path for path in workspace.all_files if path.lower().endswith(".md"))
        return [
            path
            for path in markdown
            if not path.lower().endswith(("changelog.md", "readme.md"))
            and (path in self.shipped.prompts or _is_of_skill(path, workspace.owner(path)))
        ]

    def tools_in(self, paths: list[str]) -> dict[str, str]:
        if not paths:
            return {}
        from skillguard.subjects.tools.finder import ToolFinder

        finder = ToolFinder(self.workspace.tree)
        found = (tool for path in paths for tool in finder.tools_in(path))
        return {tool.name: tool.path for tool in found if "name" not in tool.unknown}

    def tools_of(self, server: str) -> list[str]:
        """Empty unless the server is started from a file of this repository."""
        started = re.findall(r"[\w./-]+\.(?:py|[cm]?[jt]s)\b", self.servers[server])
        ends = tuple("/" + path.lstrip("./") for path in started)
        homes = tuple(
            re.sub(r"(?:(?:dist|build|src)/)?[^/]*$", "", path, count=1)
            for path in (self.workspace.all_files if ends else ())
            if f"/{path}".endswith(ends)
        )
        return (
            [name for name, path in self.tools.items() if path.startswith(homes)] if homes else []
        )

    def mentions_tool(self, name: str) -> bool:
        """Reading source can miss a tool, so a name anywhere in a server's files may be one."""
        return name in self._server_words

    def serves_page(self, path: str) -> bool:
        """Whether the page is about a server of this repository: it names several of its tools."""
        if not any(map(self.tools_of, self.servers)):
            return False
        text = self.text(path)
        return sum(f"`{name}`" in text for name in self.tools if "_" in name) > 1

    @cached_property
    def _server_words(self) -> set[str]:
        folders = {path.rpartition("/")[0] for path in self.tools.values()}
        files = {p for f in folders for p in self.workspace.tree.under(f) if p.endswith(SOURCE)}
        named = r"""(?:["'`]|\bdef |\bfunc |\bfn )([\w-]+)["'`(]"""
        return {word for path in files for word in re.findall(named, self.text(path))}

    def _configured(self, path: str) -> Mapping[str, str]:
        from skillguard.subjects.plugins.model import mapping, read_quietly

        value = mapping(read_quietly(self.workspace.tree, path).value)
        return {name: str(entry) for name, entry in mapping(value.get("mcpServers", value)).items()}

    def text(self, path: str) -> str:
        with suppress(BadFile):
            return self.workspace.tree.read_text(path)
        return ""


def _place_name(path: str) -> str:
    """The name that a file's place gives it: a skill's folder, or a prompt's stem."""
    folder, _, name = path.rpartition("/")
    return folder.rpartition("/")[2] if name.lower() == "skill.md" else name.partition(".")[0]


def _is_of_skill(path: str, owner: str | None) -> bool:
    # A skill at the root shares its folder with the whole repository.
    return owner is not None and ("/" in owner or path == owner or path.startswith("reference"))


def _plain(server: str) -> str:
    return re.sub(r"[^\w-]", "_", server)
