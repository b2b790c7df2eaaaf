"""Which declaration of the repository a name means. Files are parsed only when one leads there."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cached_property
from typing import TYPE_CHECKING

from skillguard.core.problems import BadFile
from skillguard.subjects.source.compiled.syntax import Declared, bases, declarations, type_name
from skillguard.subjects.source.files import (
    Language,
    Source,
    folders_above,
    is_left_out,
    language_of,
    read_source,
)

if TYPE_CHECKING:
    from skillguard.files.tree import Tree

_DECLARES = re.compile(r" (?:class|struct|enum|record|interface) +(?:class |struct )?(\w+)")
_RUST_DECLARES = re.compile(r"\b(?:struct|enum|trait|type|fn|const|static) +(?:fn +)?(\w+)")
_GO_IMPORT = re.compile(r'(?m)^(?:import)?[ \t]*(\w+ +)?"([\w./~-]+)"')
_IMPORT = re.compile(r"\n(?:pub )?(?:use|import|using(?= static)) ([^;]+);")
_MAX_BASES = 6


class Project:
    """The files of one language."""

    def __init__(self, tree: Tree, language: Language) -> None:
        self.tree = tree
        self.language = language
        self._in_file: dict[str, list[Declared]] = {}
        self._in_folder: dict[str, dict[tuple[str, str], list[Declared]]] = {}
        self._found: dict[tuple[str, str, str], Declared | None] = {}
        self._members: dict[tuple[str, str], list[Declared]] = {}
        self._lines: dict[str, list[tuple[str, set[str]]]] = {}
        self._imports: dict[str, dict[str, str | None]] = {}

    @cached_property
    def sources(self) -> dict[str, Source]:
        found = {}
        for path in self.tree.files:
            if language_of(path) == self.language and not is_left_out(path):
                try:
                    found[path] = read_source(self.tree, path)
                except BadFile:
                    continue
        return found

    def declared_in(self, path: str) -> list[Declared]:
        if path not in self._in_file:
            self._in_file[path] = list(declarations(read_source(self.tree, path).root, path))
        return self._in_file[path]

    def find(self, name: str, path: str, module: str = "") -> Declared | None:
        """A type or top-level name, as seen from `path`. None if it is a library's, or unclear."""
        if (name, path, module) not in self._found:
            self._found[name, path, module] = self._find(name, path, module)
        return self._found[name, path, module]

    def members(self, owner: Declared) -> list[Declared]:
        """Its own first, then those that it inherits."""
        key = owner.path, owner.name
        if key not in self._members:
            self._members[key] = []  # What a circle of bases sees.
            own = [each for each in self._around(owner) if each.owner == owner.name]
            inherited = [each for base in self.bases(owner) for each in self.members(base)]
            self._members[key] = own + inherited
        return self._members[key]

    def bases(self, owner: Declared) -> list[Declared]:
        found = (self.find(type_name(base), owner.path) for base in bases(owner.node)[:_MAX_BASES])
        return [base for base in found if base and base != owner]

    def packages(self, path: str) -> dict[str, str | None]:
        """The folder of each package that a Go file imports; None for a library's."""
        if path not in self._imports:
            head = read_source(self.tree, path).text.partition("\nfunc ")[0]
            self._imports[path] = found = {}
            for alias, target in _GO_IMPORT.findall(head):
                folder = self._go_folder(target)
                last = re.sub(r"/v\d+$", "", target).rpartition("/")[2]
                found[alias.strip() or self._package_names.get(folder or "?", last)] = folder
        return self._imports[path]

    def in_package(self, folder: str, name: str) -> Declared | None:
        return next(iter(self._package(folder).get(("", name), ())), None)

    def _find(self, name: str, path: str, module: str) -> Declared | None:
        def among(paths: list[str]) -> list[Declared]:
            found = (each for path in paths for each in self.declared_in(path) if each.name == name)
            nests = self.language != "rust"
            return [each for each in found if not each.owner or (nests and each.kind == "type")]

        if self.language == "go":
            folder = self.packages(path).get(module) if module else folders_above(path)[0]
            return None if folder is None else self.in_package(folder, name)
        if not module and (own := among([path])):
            return own[0]
        outer = module.rpartition(".")[2]
        if self.language == "java" and outer[:1].isupper() and outer not in self._declaring:
            return None  # `McpSchema.Tool` is the SDK's, though the repository has a `Tool` too.
        route = set(re.findall(r"\w+", module or self._import_of(name, path)))
        found = among(self._declaring.get(name, []))
        if route and route.isdisjoint(("crate", "super", "self")):
            found = [each for each in found if self._is_on(route - {name}, each.path)]
        if not found:
            return None

        def nearness(each: Declared) -> tuple[int, int]:
            shared = set(folders_above(path)).intersection(folders_above(each.path))
            return len(route & _steps(each.path)), len(shared)

        best = max(found, key=nearness)
        rivals = {each.path for each in found if nearness(each) == nearness(best)}
        return best if len(rivals) == 1 or self.language == "csharp" else None

    def _is_on(self, route: set[str], path: str) -> bool:
        """A Java import spells the whole path; a Rust one names some module or crate of it."""
        steps = _steps(path)
        if self.language == "java":
            return {step for step in route if step.islower()} - {"static"} <= steps
        return self.language == "csharp" or not route.isdisjoint(steps)

    def _import_of(self, name: str, path: str) -> str:
        return next((line for line, words in self._import_lines(path) if name in words), "")

    def _import_lines(self, path: str) -> list[tuple[str, set[str]]]:
        if path not in self._lines:
            lines = _IMPORT.findall("\n" + read_source(self.tree, path).text)
            self._lines[path] = [(line, set(re.findall(r"\w+", line))) for line in lines]
        return self._lines[path]

    def static_imports(self, path: str) -> list[Declared]:
        """The types whose members a Java or C# file may use without naming them."""
        lines = (words for _, words in self._import_lines(path) if "static" in words)
        names = sorted({word for words in lines for word in words if word[0].isupper()})
        return list(filter(None, (self.find(name, path) for name in names)))

    def _around(self, owner: Declared) -> list[Declared]:
        """The declarations of the files that may add members to a type."""
        if self.language == "go":
            package = self._package(folders_above(owner.path)[0])
            return [each for group in package.values() for each in group]
        paths = [owner.path]
        if self.language == "csharp":
            mark = f"partial class {owner.name}"
            paths += [
                p for p in self._declaring.get(owner.name, []) if mark in self.sources[p].text
            ]
        elif self.language == "rust" and len(self._declaring.get(owner.name, [])) == 1:
            marks = (f"impl {owner.name} ", f" for {owner.name} ")
            paths += [p for p, s in self.sources.items() if any(m in s.text for m in marks)]
        return [each for path in dict.fromkeys(paths) for each in self.declared_in(path)]

    def _package(self, folder: str) -> dict[tuple[str, str], list[Declared]]:
        if folder not in self._in_folder:
            self._in_folder[folder] = {}
            for path in self.sources:
                if path.startswith(folder) and "/" not in path[len(folder) :]:
                    for each in self.declared_in(path):
                        self._in_folder[folder].setdefault((each.owner, each.name), []).append(each)
        return self._in_folder[folder]

    def _go_folder(self, target: str) -> str | None:
        for module, root in self._go_modules:
            if (target + "/").startswith(module + "/"):
                return root + (target + "/")[len(module) + 1 :]
        return None

    @cached_property
    def _go_modules(self) -> list[tuple[str, str]]:
        found = []
        for path in self.tree.files:
            if path.rpartition("/")[2] == "go.mod":
                try:
                    names = re.findall(r"(?m)^module\s+(\S+)", self.tree.read_text(path))
                except BadFile:
                    continue
                found += [(name, path.removesuffix("go.mod")) for name in names]
        return sorted(found, reverse=True)

    @cached_property
    def _package_names(self) -> dict[str, str]:
        return {
            folders_above(path)[0]: match[1]
            for path, source in self.sources.items()
            if (match := re.search(r"(?m)^package (\w+)", source.text))
        }

    @cached_property
    def _declaring(self) -> dict[str, list[str]]:
        pattern = _RUST_DECLARES if self.language == "rust" else _DECLARES
        paths = defaultdict(list)
        for path, source in self.sources.items():
            for name in set(pattern.findall(" " + source.text.replace("\n", " "))):
                paths[name].append(path)
        return paths


def project_of(tree: Tree, language: Language) -> Project:
    # Kept on the tree, as its sources are.
    known: dict[str, Project] = vars(tree).setdefault("_projects", {})
    return known.get(language) or known.setdefault(language, Project(tree, language))


def _steps(path: str) -> set[str]:
    return set(path.rpartition(".")[0].replace("-", "_").split("/"))
