"""Signs that a file starts an MCP server, whether or not its language is parsed."""

from skillguard.core.problems import BadFile
from skillguard.files.tree import Tree
from skillguard.subjects.source.files import SCRIPT_SUFFIXES, is_left_out, read_source
from skillguard.subjects.tools.signs import has

_SCRIPT = ("new McpServer(", "new FastMCP(", "new MCPServer(", "ServerTransport(", "McpHandler(")
_JVM = ("McpServer.sync(", "McpServer.async(", "quarkiverse.mcp.server.", "ToolCallbackProvider")
_DOTNET = (".AddMcpServer(", "McpServer.Create(", "McpServerFactory.Create(")
_STARTS = {
    **dict.fromkeys(SCRIPT_SUFFIXES, _SCRIPT),
    ".py": ("FastMCP(", "FastMCP.from_", "MCPServer(", "stdio_server(", "FastApiMCP("),
    ".go": ("NewMCPServer(", "mcp.NewServer(", "mcp_golang.NewServer("),
    ".rs": ("ServerHandler for ", "McpServer::"),
    **dict.fromkeys((".cs", ".fs", ".vb"), _DOTNET),
    **dict.fromkeys((".java", ".scala", ".groovy"), _JVM),
    ".kt": (*_JVM, "kotlin.sdk.server"),
    ".swift": ("ListTools.self",),
    ".rb": ("MCP::Server", "FastMcp::Server", "FastMcp.mount"),
    ".php": ("Mcp\\Server",),
    ".ex": ("use Hermes.Server", "use Anubis.Server"),
    ".dart": ("extends MCPServer", "McpServer("),
    **dict.fromkeys((".c", ".cc", ".cpp"), ("mcp::server",)),
    **dict.fromkeys((".clj", ".lua", ".zig", ".hs", ".ml", ".erl", ".jl", ".nim", ".ps1"), ()),
}
_MANIFESTS = {"package.json": '"mcpName"', "server.json": "modelcontextprotocol.io/schemas"}


def may_start_server(path: str) -> bool:
    is_known = path[path.rfind(".") :] in _STARTS or path.rpartition("/")[2] in _MANIFESTS
    return is_known and not is_left_out(path)


def starts_server(tree: Tree, path: str) -> bool:
    """Or, for a manifest, announces one. `path` is one that `may_start_server`."""
    try:
        source = read_source(tree, path)
    except BadFile:
        return False
    text = source.text
    if sign := _MANIFESTS.get(path.rpartition("/")[2]):
        return sign in text
    by_hand = "tools/list" in text and "serverInfo" in text and "clientInfo" not in text
    by_sdk = has(text, _STARTS[path[path.rfind(".") :]]) and has(text, ("mcp", "Mcp", "MCP"))
    is_client = path.endswith(".py") and "ClientSession" in text and "MCP(" not in text
    return (by_hand or by_sdk) and not is_client and source.is_readable


def launches_a_program(tree: Tree, path: str) -> bool:
    """Whether it is a script that hands its own standard streams to another process."""
    if not path.endswith(SCRIPT_SUFFIXES) or is_left_out(path):
        return False
    try:
        text = read_source(tree, path).text
    except BadFile:
        return False
    return "child_process" in text and "process.argv" in text and "inherit" in text
