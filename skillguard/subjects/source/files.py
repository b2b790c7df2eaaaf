"""Python, TypeScript and JavaScript files: each is read and parsed at most once in a run."""

from __future__ import annotations

from functools import cache, cached_property
from typing import TYPE_CHECKING, Literal

from skillguard.core.problems import BadFile

if TYPE_CHECKING:
    import ast
    from collections.abc import Iterator

    from tree_sitter import Node, Parser

    from skillguard.files.tree import Tree

Language = Literal["python", "typescript", "go", "rust", "csharp", "java"]
LANGUAGES: tuple[Language, ...] = ("python", "typescript", "go", "rust", "csharp", "java")
SCRIPT_SUFFIXES = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")
SOURCE_SUFFIXES = (".py", *SCRIPT_SUFFIXES)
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
# Each is a way to define a tool. A client has `call_tool`, `.tools` and `tool.inputSchema` only.
_PYTHON_SIGNS = (
    *(name + end for name in (".tool", "@tool", "mcp_tool") for end in "( \r\n"),
    *(
        "add_tool(",
        "Tool(",
        "Tool.from_function",
        '"inputSchema"',
        "'inputSchema'",
    ),
)
_SCHEMA_KEYS = ('"input_schema"', "'input_schema'", '"parameters"', "'parameters'")
_SCHEMA_VALUES = ('"object"', "'object'", "schema(", "SCHEMA")
_SCRIPT_SDKS = ("@modelcontextprotocol/", "fastmcp", "mcp-framework", "mcp-nest", "mcp-handler")
_SCRIPT_SIGNS = (*_SCRIPT_SDKS, "registerTool", "inputSchema", "McpServer")


class Source:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self.language: Literal["python", "typescript"] = (
            "typescript" if path.lower().endswith(SCRIPT_SUFFIXES) else "python"
        )

    @cached_property
    def python(self) -> ast.Module:
        """Raises BadFile if this Python cannot parse it, which a newer one might."""
        import ast
        import warnings

        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(self.text)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            raise BadFile(
                self.path,
                f"the Python cannot be parsed: {getattr(error, 'msg', 'it nests too deeply')}",
                "Correct the syntax, or run skillguard on the Python version that the file needs.",
                getattr(error, "lineno", None),
            ) from None

    @cached_property
    def script(self) -> Node:
        """The root of a TypeScript or JavaScript file. Bad syntax becomes ERROR nodes."""
        with_jsx = not self.path.lower().endswith((".ts", ".mts", ".cts"))
        return _parser(with_jsx).parse(self.text.encode(errors="replace")).root_node

    @property
    def is_server(self) -> bool:
        """By substrings alone: whether it may define or answer MCP tools."""
        text = self.text
        if self.language == "python":
            speaks_mcp = "mcp" in text or "MCP" in text or "inputSchema" in text
            return speaks_mcp and (
                self._has(_PYTHON_SIGNS)
                or (self._has(_SCHEMA_KEYS) and self._has(_SCHEMA_VALUES))
                or ("instructions" in text and self._has(("MCP(", "Server(")))
            )
        registers = "erver.tool(" in text or "erver.addTool(" in text
        return (self._has(_SCRIPT_SIGNS) or registers) and self.is_readable

    def _has(self, signs: tuple[str, ...]) -> bool:
        return any(sign in self.text for sign in signs)

    @property
    def is_readable(self) -> bool:
        """False for minified code."""
        return len(self.text) < _MINIFIED_LINE * (self.text.count("\n") + 10)


def read_source(tree: Tree, path: str) -> Source:
    """Raises BadFile."""
    # Kept on the tree, like a cached property, so that it lasts as long as the tree does.
    known: dict[str, Source] = vars(tree).setdefault("_sources", {})
    if path not in known:
        known[path] = Source(path, tree.read_text(path, _MAX_SOURCE_BYTES))
    return known[path]


def server_source(tree: Tree, path: str) -> Source | None:
    """The file, if it looks like MCP server source and is no test or build product."""
    if not path.endswith(SOURCE_SUFFIXES) or is_test_or_built(path):
        return None
    try:
        source = read_source(tree, path)
    except BadFile:
        return None
    if source.is_server:
        return source
    # Many servers define tools through a helper of their own, far from any import of the SDK.
    hinted = source.language == "typescript" and "Tool" in source.text and source.is_readable
    return source if hinted and "description" in source.text and _uses_sdk(tree, path) else None


def _uses_sdk(tree: Tree, path: str) -> bool:
    manifests = (folder + "package.json" for folder in folders_above(path))
    manifest = next(filter(tree.lists, manifests), None)
    try:
        text = read_source(tree, manifest).text if manifest else ""
    except BadFile:
        return False
    return any(sdk in text for sdk in _SCRIPT_SDKS)


def folders_above(path: str) -> list[str]:
    """From the file's own folder to the root, each ready to take a name: "a/b/", "a/", ""."""
    return [path[: end + 1] for end in range(len(path) - 1, -1, -1) if path[end] == "/"] + [""]


def is_test_or_built(path: str) -> bool:
    *folders, name = path.split("/")
    return (
        not _SKIPPED_FOLDERS.isdisjoint(folders)
        or name.startswith(("test_", "conftest."))
        or any(part in name for part in _SKIPPED_NAME_PARTS)
    )


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def field(node: Node | None, name: str) -> Node | None:
    return node.child_by_field_name(name) if node else None


def children(node: Node | None) -> list[Node]:
    """The named ones, without comments."""
    return [child for child in node.named_children if child.type != "comment"] if node else []


def descendants(node: Node, *kinds: str) -> Iterator[Node]:
    """The named nodes of those kinds (or of any), in source order and without recursion."""
    pending = [node]
    while pending:
        current = pending.pop()
        if not kinds or current.type in kinds:
            yield current
        pending.extend(reversed(current.named_children))


@cache
def _parser(with_jsx: bool) -> Parser:
    import tree_sitter_typescript as grammars
    from tree_sitter import Language as Grammar
    from tree_sitter import Parser

    return Parser(Grammar(grammars.language_tsx() if with_jsx else grammars.language_typescript()))
