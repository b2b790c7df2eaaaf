"""Source files: each is read and parsed at most once in a run."""

from __future__ import annotations

from functools import cache, cached_property
from typing import TYPE_CHECKING, Literal
from weakref import WeakValueDictionary

from skillguard.core.problems import BadFile
from skillguard.files.encoding import decode

if TYPE_CHECKING:
    import ast
    from collections.abc import Iterator

    from tree_sitter import Node, Parser

    from skillguard.files.tree import Tree

Language = Literal["python", "typescript", "go", "rust", "csharp", "java"]
LANGUAGES: tuple[Language, ...] = ("python", "typescript", "go", "rust", "csharp", "java")
SCRIPT_SUFFIXES = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")
COMPILED: dict[str, Language] = {".go": "go", ".rs": "rust", ".cs": "csharp", ".java": "java"}
SOURCE_SUFFIXES = (".py", *SCRIPT_SUFFIXES, *COMPILED)
_MAX_SOURCE_BYTES = 4 * 1024 * 1024
_MINIFIED_LINE = 500
_SKIPPED_FOLDERS = frozenset(
    {"test", "tests", "__tests__", "__mocks__", "e2e", "__snapshots__", "dist", "build", "vendor"}
    | {
        ".venv",
        "venv",
        ".next",
        ".tox",
        ".yarn",
        ".wrangler",
        "third_party",
        "testHelpers",
        "test-utils",
    }
)
_SKIPPED_NAME_PARTS = (
    ".test.",
    ".spec.",
    "_test.",
    ".d.ts",
    ".d.mts",
    ".d.cts",
    ".min.",
    ".bundle.",
)
_MOCK_FOLDERS = frozenset({"mock", "mocks", "fixtures", "__fixtures__", "testdata", "testutil"})
_MOCK_ENDINGS = (
    *("-tests", "_tests", "Tests", ".Test", "integrationTest"),
    *("test-utils", "test-helpers", "e2e-test"),
)


class Source:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self.language = language_of(path) or "python"

    @property
    def is_compiled(self) -> bool:
        return self.language in COMPILED.values()

    @cached_property
    def python(self) -> ast.Module:
        """Raises BadFile if this Python cannot parse it, which a newer one might."""
        from skillguard.subjects.source.python_recovery import parse_python

        try:
            return parse_python(self.text)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            raise BadFile(
                self.path,
                f"the Python cannot be parsed: {getattr(error, 'msg', 'it nests too deeply')}",
                "Correct the syntax, or run skillguard on the Python version that the file needs.",
                getattr(error, "lineno", None),
            ) from None

    @cached_property
    def readable_python(self) -> ast.Module:
        """Without what cannot be parsed."""
        from skillguard.subjects.source.python_recovery import what_parses

        try:
            return self.python
        except BadFile:
            return what_parses(self.text)

    @cached_property
    def root(self) -> Node:
        """In any language but Python. Bad syntax becomes ERROR nodes."""
        with_jsx = self.language == "typescript" and not self.path.lower().endswith("ts")
        root = parse("tsx" if with_jsx else self.language, self.text)
        return _with_new_values(root, self.text) if self.language == "go" else root

    def syntax_error(self) -> BadFile | None:
        """The first place that has no reading."""
        if self.language == "python":
            try:
                _ = self.python
            except BadFile as problem:
                return problem
            return None
        node = self.root
        while inner := next((each for each in node.children if each.has_error), None):
            node = inner
        cause = "the code cannot be parsed here, so tools near it may be missed"
        remedy = "Correct the syntax. If it is valid, commit a `skillguard server snapshot`."
        return BadFile(self.path, cause, remedy, line_of(node)) if node.has_error else None

    @property
    def is_readable(self) -> bool:
        """False for minified code."""
        return len(self.text) < _MINIFIED_LINE * (self.text.count("\n") + 10)


_IN_USE: WeakValueDictionary[tuple[str, str], Source] = WeakValueDictionary()
"""So that a file which the base and the head share is parsed once."""


def read_source(tree: Tree, path: str) -> Source:
    """Raises BadFile."""
    # Kept on the tree, like a cached property, so that it lasts as long as the tree does.
    known: dict[str, Source] = vars(tree).setdefault("_sources", {})
    if path not in known:
        # A stray byte in a comment stops few compilers, so it must not hide a whole server.
        key = path, decode(tree.read_bytes(path, _MAX_SOURCE_BYTES), path, errors="replace")
        known[path] = _IN_USE.setdefault(key, Source(*key))
    return known[path]


def language_of(path: str) -> Language | None:
    suffix = path[path.rfind(".") :].lower()
    if suffix in SCRIPT_SUFFIXES:
        return "typescript"
    return "python" if suffix == ".py" else COMPILED.get(suffix)


def folders_above(path: str) -> list[str]:
    """From the file's own folder to the root, each ready to take a name: "a/b/", "a/", ""."""
    return [path[: end + 1] for end in range(len(path) - 1, -1, -1) if path[end] == "/"] + [""]


def is_test_or_built(path: str) -> bool:
    *folders, name = path.split("/")
    if "/src/main/" in f"/{path}":  # Below it, every folder is a Java package.
        folders = folders[: folders.index("main")]
    elif "tools" in folders or name.endswith((".go", ".rs", ".cs")):
        folders = [each for each in folders if each != "build" or name.endswith("js")]
    # In Go and Rust, as in a folder of tools, it is about tests: test_plans.go.
    is_about_tests = name.endswith((".go", ".rs")) or folders[-1:] == ["tools"]
    return (
        not _SKIPPED_FOLDERS.isdisjoint(folders)
        or (name.startswith("test_") and not (is_about_tests and "util" not in name))
        or name.startswith(("conftest.", "tests.rs"))
        or any(part in name for part in _SKIPPED_NAME_PARTS)
    )


def is_left_out(path: str) -> bool:
    """Also the mock servers that tests use."""
    folders = path.partition("/src/main/")[0].split("/")[:-1]
    is_mock = any(
        each in _MOCK_FOLDERS or each.endswith(_MOCK_ENDINGS) or each.startswith("test.")
        for each in folders
    )
    return is_mock or is_test_or_built(path)


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def field(node: Node | None, name: str) -> Node | None:
    return node.child_by_field_name(name) if node else None


def field_text(node: Node | None, name: str) -> str:
    child = field(node, name)
    return text_of(child) if child else ""


def children(node: Node | None) -> list[Node]:
    """The named ones, without comments."""
    return [child for child in node.named_children if child.type[-7:] != "comment"] if node else []


def descendants(node: Node, *kinds: str) -> Iterator[Node]:
    """The named nodes of those kinds (or of any), in source order and without recursion."""
    pending = [node]
    while pending:
        current = pending.pop()
        if not kinds or current.type in kinds:
            yield current
        pending.extend(reversed(current.named_children))


def parse(grammar: str, text: str) -> Node:
    """`grammar` is a language other than Python, "tsx" or "bash"."""
    return _parser(grammar).parse(text.encode(errors="replace")).root_node


def _with_new_values(root: Node, text: str) -> Node:
    """Go 1.26 allows `new(1.5)`, and the grammar only `new(T)`. It is parsed as `(1.5)`."""
    if not root.has_error or "new(" not in text:
        return root
    data = bytearray(text.encode(errors="replace"))
    for word in descendants(root, "identifier"):
        is_new = data.startswith(b"new(", word.start_byte)
        if is_new and word.parent and word.parent.has_error:
            data[word.start_byte : word.end_byte] = b"   "
    return parse("go", data.decode())


@cache
def _parser(grammar: str) -> Parser:
    from importlib import import_module

    import tree_sitter

    package = {"tsx": "typescript", "csharp": "c_sharp"}.get(grammar, grammar)
    load = f"language_{grammar}" if package == "typescript" else "language"
    module = import_module(f"tree_sitter_{package}")
    return tree_sitter.Parser(tree_sitter.Language(getattr(module, load)()))
