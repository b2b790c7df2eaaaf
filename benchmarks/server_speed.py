"""Times `check` on servers of 120 tools, and checks the target of 2 s of CPU.

    python benchmarks/server_speed.py [CLONE...]

A server is written in each language, and its last commit renames one parameter. Each CLONE is a
real server, such as github/github-mcp-server, and is checked as it stands.
"""

import argparse
import tempfile
from pathlib import Path

from history import git
from speed import SKILLGUARD, Job, compare, target

TOOLS, FILES, LIMIT = 120, 12, 2.0
TEXT = "Looks up one record of ledger NUM and returns its total. Does not return closed records."
ERROR = '"The record was not found in ledger NUM. Call list_records for the ids."'
# For each file name: what opens a file, one tool, and what closes it.
SERVERS = {
    "py": (
        'from mcp.server.fastmcp import FastMCP\nmcp = FastMCP("ledgers")\n',
        f'@mcp.tool()\ndef get_NUM(record: str, limit: int = 5, since: str = "") -> str:\n'
        f'    "{TEXT}"\n    raise ToolError({ERROR})\n',
        "",
    ),
    "ts": (
        'import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";\n',
        f'server.tool("get_NUM", "{TEXT}", {{ record: z.string(), limit: z.number().default(5), '
        f"since: z.string().optional() }}, async () => {{ throw new Error({ERROR}); }});\n",
        "",
    ),
    "go": (
        'package main\nimport "github.com/mark3labs/mcp-go/mcp"\n',
        f'func addNUM(s *Server) {{ s.AddTool(mcp.NewTool("get_NUM", mcp.WithDescription("{TEXT}"),'
        ' mcp.WithString("record", mcp.Required()), mcp.WithNumber("limit"), '
        'mcp.WithString("since")), func(c Context, r Request) (*Result, error) {\n'
        f"return mcp.NewToolResultError({ERROR}), nil }}) }}\n",
        "",
    ),
    "rs": (
        "use rmcp::tool;\n",
        "struct ArgsNUM { record: String, limit: Option<u32>, since: Option<String> }\n"
        f'impl Ledgers {{ #[tool(description = "{TEXT}")]\n'
        "fn get_NUM(&self, Parameters(a): Parameters<ArgsNUM>) -> Answer {\n"
        f"Err(McpError::invalid_params({ERROR}, None)) }} }}\n",
        "",
    ),
    "cs": (
        "using ModelContextProtocol.Server;\nclass Ledgers {\n",
        f'[McpServerTool, Description("{TEXT}")]\n'
        'public string GetNUM(string record, int limit = 5, string since = "") {\n'
        f"throw new McpException({ERROR}); }}\n",
        "}\n",
    ),
    "java": (
        "import org.springframework.ai.mcp.annotation.McpTool;\nclass Ledgers {\n",
        f'@McpTool(description = "{TEXT}")\n'
        "public String getNUM(String record, int limit, String since) {\n"
        f"throw new IllegalArgumentException({ERROR}); }}\n",
        "}\n",
    ),
}


def write_server(folder: Path, suffix: str) -> Path:
    opening, tool, closing = SERVERS[suffix]
    folder.mkdir()
    git(folder, "init", "-q")
    for parameter in ("after", "since"):
        for part in range(FILES):
            tools = "".join(tool.replace("NUM", str(n)) for n in range(part, TOOLS, FILES))
            tools = tools if part else tools.replace("since", parameter, 1)
            (folder / f"ledgers{part}.{suffix}").write_text(opening + tools + closing)
        git(folder, "add", "-A")
        git(folder, "-c", "user.name=a", "-c", "user.email=a@example.invalid", "commit", "-qm.")
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("clones", type=Path, nargs="*")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    jobs = {
        "check": Job([SKILLGUARD, "check"]),
        "check --base": Job([SKILLGUARD, "check", "--base", "HEAD^"]),
    }
    with tempfile.TemporaryDirectory() as scratch:
        folders = [write_server(Path(scratch, suffix), suffix) for suffix in SERVERS]
        for clone in options.clones:
            git(Path(scratch), "clone", "-q", "--shared", clone.resolve(), clone.name)
            folders.append(Path(scratch, clone.name))
        for folder in folders:
            for name, cost in compare(folder.name, jobs, folder, options.runs).items():
                target(f"{name}, seconds of CPU", cost.cpu, LIMIT)


if __name__ == "__main__":
    main()
