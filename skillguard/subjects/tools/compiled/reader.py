"""Finds a project's tools. A helper that is told a tool's name is read through its callers."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from skillguard.files.tree import Tree
from skillguard.subjects.source.compiled.evaluator import Evaluator
from skillguard.subjects.source.compiled.objects import Foreign, Step
from skillguard.subjects.source.compiled.project import Project, project_of
from skillguard.subjects.source.compiled.syntax import CONSTRUCTOR, Declared
from skillguard.subjects.source.files import Language, Source, folders_above, line_of
from skillguard.subjects.source.values import Definition, Unknown, is_text
from skillguard.subjects.tools.compiled.built import (
    BuiltTools,
    handler_among,
    is_from_sdk,
    may_be_tool,
)
from skillguard.subjects.tools.compiled.declared import DeclaredTools
from skillguard.subjects.tools.compiled.types import TypeSchemas
from skillguard.subjects.tools.draft import Draft
from skillguard.subjects.tools.model import Tool

# Each pattern opens with fixed text, which `re` finds far faster than a choice of openings.
_BUILDS = (
    re.compile(
        rb"ool(?<=[Tt]ool)(?:(?<!ServerTool)|(?<=server.ServerTool))"
        rb"(?:Def\w*|Info|Spec\w*|Metadata|Descriptor|Config|Impl|Entry|Wrapper|Adapter)?\s*\{"
    ),
    re.compile(
        rb"Tool(?:::new|\.Create|Builder::new|(?:Callback)?\.builder"
        rb"|(?<=NewTool)(?:WithRawSchema)?\("
        rb"|(?:(?<=AddTool)|(?<=sterTool)|(?<=NewServerTool))s?[\[(]"
        rb"|(?:(?<=[ .]Tool)|(?<=newTool))(?:Def\w*)?\()"
    ),
    re.compile(rb'nput_?[sS]chema"?\s*[:=,\]]'),
)
_DECLARES = {
    "go": ("Description()",),
    "rust": ("#[tool", "::tool", "mcp_tool", "Tool", "input_schema"),
    **dict.fromkeys(("csharp", "java"), ("Tool", "nputSchema")),
}
_MAX_CLIMB = 5
_Place = tuple[str, int, int]


class _Made(NamedTuple):
    value: Any
    trail: tuple[Step, ...]
    name: Any
    entry: Declared

    @property
    def places(self) -> tuple[_Place, ...]:
        return tuple((step.path, *step.node.byte_range) for step in self.trail)


class CompiledTools:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._evaluator = Evaluator(project, may_be_tool)
        self._built = BuiltTools(TypeSchemas(self._evaluator))
        self._declared = DeclaredTools(self._built)
        self._tools: dict[str, list[Tool]] = {}
        self._done: set[tuple[str, int, str]] = set()
        self._unread: list[tuple[str, int]] = []

    def read(self, source: Source) -> list[Tool]:
        path = source.path
        if path not in self._project.sources:  # A test or a mock, which the user named.
            alone = Project(self._project.tree, self._project.language)
            alone.sources[path] = source
            return CompiledTools(alone).read(source)
        if path not in self._tools:
            tools = [*self._built_tools.get(path, ()), *self._declared_in(source)]
            self._tools[path] = sorted(tools, key=lambda tool: tool.line)
        return self._tools[path]

    def _declared_in(self, source: Source) -> Iterator[Tool]:
        if not any(sign in source.text for sign in _DECLARES[source.language]):
            return
        for declared in self._project.declared_in(source.path):
            may_be_marked = declared.kind == "type" or source.language != "go"
            if may_be_marked and (draft := self._declared.draft(declared)):
                draft = draft.doubted() if declared.node.has_error else draft
                yield draft.finish(source.language, source.path, line_of(declared.node))

    @cached_property
    def _built_tools(self) -> dict[str, list[Tool]]:
        named, nameless = self._make()
        tools = defaultdict(list)
        for tool in self._distinct(named):
            tools[tool.path].append(tool)
        for made in {made.places[-1]: made for made in nameless}.values():
            tools[made.trail[-1].path].append(self._finished(made, made.trail[-1]))
        for path, line in self._unread:
            unread = Draft(Unknown(), Unknown(), Unknown())
            tools[path].append(unread.finish(self._project.language, path, line))
        return tools

    def _make(self) -> tuple[list[_Made], list[_Made]]:
        """Every tool that the code builds, and those whose names no caller tells."""
        named: list[_Made] = []
        nameless: list[_Made] = []
        passed_up: list[_Made] = []
        entries = self._places(_BUILDS, self._project.sources)
        for height in range(_MAX_CLIMB + 1):
            callers: list[tuple[Declared, list[int]]] = []
            for entry, offsets in entries:
                found = self._run(entry, offsets)
                named += [made for made in found if is_text(made.name) and made.name]
                if open_ended := [made for made in found if not is_text(made.name)]:
                    above = self._callers(entry) if height < _MAX_CLIMB else []
                    (passed_up if above else nameless).extend(open_ended)
                    callers += above
            entries = callers
        answered = {made.places[-1] for made in named}
        nameless += [made for made in passed_up if made.places[-1] not in answered]
        return named, [made for made in nameless if is_from_sdk(made.value)]

    def _run(self, entry: Declared, offsets: list[int]) -> list[_Made]:
        evaluator, key = self._evaluator, (entry.path, entry.node.start_byte, entry.name)
        if key in self._done:
            return []
        self._done.add(key)
        evaluator.made, evaluator.closures = [], []
        evaluator.run(entry)
        for closure in evaluator.closures:  # A library would call these, and the list grows.
            start, end = closure.node.byte_range
            holds_one = closure.scope.path == entry.path and any(
                start <= at < end for at in offsets
            )
            if holds_one and (entry.path, start) not in evaluator.called:
                evaluator.safely(evaluator.invoke, closure, None)
        found = [
            _Made(value, trail, parts.get("name"), entry)
            for value, trail in list(evaluator.made)
            if may_be_tool(value) and (parts := self._built.parts(value))
        ]
        if evaluator.gave_up:
            evaluator.gave_up = False
            self._unread.append((entry.path, line_of(entry.node)))
        return [made for made in found if made.name is not None]

    def _callers(self, entry: Declared) -> list[tuple[Declared, list[int]]]:
        name = entry.owner if entry.name == CONSTRUCTOR else entry.name
        is_go = self._project.language == "go"
        near = folders_above(entry.path)[0] if is_go and name[0].islower() else ""
        owner = entry.owner if self._project.language in ("java", "csharp") else ""
        paths = [
            path
            for path, source in self._project.sources.items()
            if path.startswith(near) and name in source.text and owner in source.text
        ]
        word = re.escape(name.encode())
        found = self._places([re.compile(rb"%b\b(?<!\w%b)" % (word, word))], paths)
        return [(each, offsets) for each, offsets in found if each != entry]

    def _places(
        self, patterns: Sequence[re.Pattern[bytes]], paths: Iterable[str]
    ) -> list[tuple[Declared, list[int]]]:
        """The declarations in which it occurs. In a class's heading, its constructors count."""
        found = []
        for path in paths:
            data = self._project.sources[path].text.encode(errors="replace")
            offsets = [match.start() for pattern in patterns for match in pattern.finditer(data)]
            for each in self._project.declared_in(path) if offsets else ():
                start, end = each.node.byte_range
                inside = [at for at in offsets if start <= at < end]
                if each.name == CONSTRUCTOR or (inside and each.kind in ("function", "value")):
                    found.append((each, inside))
        return found

    def _distinct(self, named: list[_Made]) -> Iterator[Tool]:
        """A tool is met again from each caller, and an author's own record is a copy."""
        by_name: defaultdict[str, list[_Made]] = defaultdict(list)
        for made in sorted(named, key=lambda made: len(made.trail)):
            by_name[made.name].append(made)
        for group in by_name.values():
            sightings: dict[tuple[_Place, ...], list[_Made]] = {}
            for made in [each for each in group if is_from_sdk(each.value)] or group:
                first = next((k for k in sightings if made.places[-len(k) :] == k), made.places)
                sightings.setdefault(first, []).append(made)
            for nearest, *others in sightings.values():
                own = self._finished(nearest, nearest.trail[0])
                told = [self._finished(made, nearest.trail[0]) for made in others]
                agree = told and all(tool[:7] == told[0][:7] for tool in told)
                yield min([told[0], own], key=_vagueness) if agree else own

    def _finished(self, made: _Made, place: Step) -> Tool:
        parts = self._built.parts(made.value) or {}
        if isinstance(made.value, Foreign) and made.value.name in ("NewTool", "newTool"):
            parts.setdefault("options", {"type": "object", "properties": {}})
        draft = self._built.draft(parts, self._handler(made), is_from_sdk(made.value))
        draft = draft.doubted() if any(step.node.has_error for step in made.trail) else draft
        return draft.finish(self._project.language, place.path, line_of(place.node))

    def _handler(self, made: _Made) -> Any:
        """The function handed over with the tool, or a method of the class that makes it."""
        given = (each for step in made.trail[:-1] for each in reversed(step.arguments))
        beside = (function for _, function in self._evaluator.companions.get(id(made.value), ()))
        functions = (each for each in (*given, *beside) if isinstance(each, Definition))
        owner = self._evaluator.frame_of(made.entry).owner
        is_its_class = owner and made.entry.name in (CONSTRUCTOR, "new")
        method = handler_among(self._project.members(owner)) if owner and is_its_class else None
        return next(filter(_may_handle, functions), method and self._evaluator.value_of(method))


def compiled_tools(tree: Tree, language: Language) -> CompiledTools:
    # Kept on the tree, since each stage that reads tools would otherwise repeat all the work.
    known: dict[str, CompiledTools] = vars(tree).setdefault("_compiled_tools", {})
    if language not in known:
        known[language] = CompiledTools(project_of(tree, language))
    return known[language]


def _may_handle(function: Definition) -> bool:
    """As against an option, which returns nothing."""
    is_go = function.scope.path.endswith(".go")
    return not is_go or function.node.child_by_field_name("result") is not None


def _vagueness(tool: Tool) -> tuple[int, bool]:
    return len(tool.partly_read), tool.handler is None
