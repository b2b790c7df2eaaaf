"""Whether a file may belong to an MCP server, by substrings alone, so that no parser loads."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING

from skillguard.core.problems import BadFile
from skillguard.subjects.source.files import (
    SOURCE_SUFFIXES,
    Source,
    folders_above,
    is_left_out,
    read_source,
)

if TYPE_CHECKING:
    from skillguard.files.tree import Tree

PYTHON_GENERATORS = (
    *("from_openapi", "from_fastapi", "OpenAPIProvider", "FastApiMCP", "as_proxy", "create_proxy"),
)
"""Calls that make tools of an API, or of another server."""
# Each is a way to define a tool. A client has `call_tool`, `.tools` and `tool.inputSchema` only.
_PYTHON_SIGNS = (
    *(name + end for name in (".tool", "@tool", "mcp_tool") for end in "( \r\n"),
    *("add_tool(", "Tool(", "Tool.from_function", '"inputSchema"', "'inputSchema'"),
    *(name + "(" for name in PYTHON_GENERATORS),
)
_PYTHON_HINT = (
    r"(?m)^[ \t]*(?:@[\w.]*tool|class \w*(?:\(.*)?Tool(?![a-z])"
    r"|\w*(?:tools|TOOLS)\b[^=\n]{0,60}= [\[(])"
    r"|(?:add|register)_\w*tool\(|Tool(?:Def|Spec|Info|Config|Entry|Meta)\w*\("
)
_IN_A_LOOP = (
    r"for \w+ in .*\n(?:.*\n){0,12}?.*(?:add_tool\(|\.tool\(.*\)\(|\.tool\(\w+[,)])"
    r"|mcp_tool_type\(\w+\) for "
)
_SCHEMA_KEYS = ('"input_schema"', "'input_schema'", '"parameters"', "'parameters'")
_SCHEMA_VALUES = ('"object"', "'object'", "schema(", "SCHEMA")
_SCRIPT_SDKS = ("@modelcontextprotocol/", "fastmcp", "mcp-framework", "mcp-nest", "mcp-handler")
_SCRIPT_SIGNS = (*_SCRIPT_SDKS, "registerTool", "inputSchema", "McpServer")
_SCRIPT_REGISTRATIONS = ("erver.tool(", "erver.addTool(", "registerTool(")
_GIVEN_A_NAME = r"""Tool(?:<[^()]*>)?\(\s*(?:\w+,\s*)?["'`]"""
_COMPILED_REGISTRATIONS = (
    *("NewTool(", "AddTool(", "mcp.Tool{", "#[tool", "#[mcp_tool", "Tool::new(", "[McpServerTool"),
    *("@Tool", "@McpTool", "Tool.builder("),
)
_PROTOCOL_SIGNS = (
    *("modelcontextprotocol", "ModelContextProtocol", "/mcp-go", "/mcp-golang", "/go-mcp", "rmcp"),
    *("mcp_sdk", "mcp-sdk", "mcpserver", "turbomcp", ".mcp.server", "mcp-server", "ai.mcp"),
    *('"tools/list"', "Extensions.Mcp", "micronaut.mcp", "tower-mcp", "tower_mcp", "pmcp"),
)


def server_source(tree: Tree, path: str) -> Source | None:
    """The file, if it looks like MCP server source and is no test, mock or build product."""
    if not path.endswith(SOURCE_SUFFIXES) or is_left_out(path):
        return None
    try:
        source = read_source(tree, path)
    except BadFile:
        return None
    text = source.text
    if source.language == "python":
        hinted = has(text, ("ool", "OOL")) and re.search(_PYTHON_HINT, text) is not None
        is_server = _is_python_server(text) or (hinted and _needs_python_sdk(tree, path))
        return source if is_server else None
    if source.is_compiled:
        hinted = "ool" in text or "nputSchema" in text or "escription" in text
        return source if hinted and _speaks_mcp(tree, source) else None
    if not source.is_readable:
        return None
    # Many servers define tools through a helper of their own, far from any import of the SDK.
    hinted = "escription" in text and ("Tool" in text or "tool" in path.lower())
    hinted = hinted or ("Tool" in text and re.search(_GIVEN_A_NAME, text) is not None)
    is_server = has(text, (*_SCRIPT_SIGNS, *_SCRIPT_REGISTRATIONS))
    return source if is_server or (hinted and _uses_sdk(tree, path)) else None


def registers_in_a_loop(tree: Tree, path: str) -> bool:
    """Whether Python near the file hands whatever a list holds to an MCP server."""
    known: dict[str, bool] = vars(tree).setdefault("_registers_in_a_loop", {})
    folder = (_python_manifest(tree, path) or "").rpartition("/")[0]
    if folder not in known:
        near = (p for p in tree.under(folder) if p.endswith(".py") and not is_left_out(p))
        texts = (text for text in map(partial(_text, tree), near) if has(text, ("mcp", "MCP")))
        known[folder] = any("tool" in text and re.search(_IN_A_LOOP, text) for text in texts)
    return known[folder]


def may_define_tools(source: Source) -> bool:
    script = (*_SCRIPT_REGISTRATIONS, "Handler(ListToolsRequestSchema")
    return has(source.text, _COMPILED_REGISTRATIONS if source.is_compiled else script)


def has(text: str, signs: tuple[str, ...]) -> bool:
    return any(sign in text for sign in signs)


def _is_python_server(text: str) -> bool:
    return has(text, ("mcp", "MCP", "inputSchema")) and (
        has(text, _PYTHON_SIGNS)
        or (has(text, _SCHEMA_KEYS) and has(text, _SCHEMA_VALUES))
        or ("instructions" in text and has(text, ("MCP(", "Server(")))
    )


def _python_manifest(tree: Tree, path: str) -> str | None:
    names = ("pyproject.toml", "requirements.txt", "setup.py")
    return next(filter(tree.lists, (f + name for f in folders_above(path) for name in names)), None)


def _needs_python_sdk(tree: Tree, path: str) -> bool:
    manifest = _python_manifest(tree, path)
    return bool(
        manifest and re.search(r"""(?m)(?:^|["'])(?:fast)?mcp\b(?!-)""", _text(tree, manifest))
    )


def _speaks_mcp(tree: Tree, source: Source) -> bool:
    """Whether any file in its language does: a wrapper may stand between it and the SDK."""
    known: dict[str, bool] = vars(tree).setdefault("_speaks_mcp", {})
    suffix = source.path[source.path.rfind(".") :]
    if suffix not in known:
        manifests = ("go.mod", "Cargo.toml", ".csproj", "pom.xml", ".gradle", ".gradle.kts")
        paths = (p for p in tree.files if p.endswith(manifests) or _may_speak(p, suffix))
        known[suffix] = any(has(_text(tree, path), _PROTOCOL_SIGNS) for path in paths)
    return known[suffix] or has(source.text, _PROTOCOL_SIGNS)


def _may_speak(path: str, suffix: str) -> bool:
    """A server with no SDK shows in no manifest, and reading every file would be slow."""
    lowered = path.lower()
    named = "mcp" in lowered or "server" in lowered or "main." in lowered
    return named and path.endswith(suffix) and not is_left_out(path)


def _uses_sdk(tree: Tree, path: str) -> bool:
    """By the nearest package.json, or one that it depends on in the same workspace."""
    from skillguard.subjects.source.packages import workspace_packages

    manifests = (folder + "package.json" for folder in folders_above(path))
    manifest = next(filter(tree.lists, manifests), None)
    if manifest is None or has(_text(tree, manifest), _SCRIPT_SDKS):
        return manifest is not None
    reached = workspace_packages(tree).needed_by(manifest.removesuffix("package.json"))
    return any(has(_text(tree, folder + "package.json"), _SCRIPT_SDKS) for folder in reached)


def _text(tree: Tree, path: str) -> str:
    try:
        return read_source(tree, path).text
    except BadFile:
        return ""
