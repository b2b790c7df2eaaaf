"""A manifest that announces a server is a gap only if that server's tools were not read."""

import pytest

LIBRARY = {
    "Rooms/Rooms.csproj": '<PackageReference Include="ModelContextProtocol" />',
    "Rooms/Book.cs": "class Rooms {\n"
    '  [McpServerTool, Description("Books a room.")] public static string Book() => "";\n}\n',
}
HOST = {
    "Host/Host.csproj": '<ProjectReference Include="../Rooms/Rooms.csproj" />',
    "Host/Program.cs": "builder.Services.AddMcpServer().WithTools<Rooms>();\n",
    "Host/.mcp/server.json": '{"$schema": "https://modelcontextprotocol.io/schemas/server.json"}',
}
PACKAGE = {"npm/package.json": '{"mcpName": "com.example/inn", "bin": "run.js"}'}
LAUNCHER = PACKAGE | {
    "npm/run.js": 'require("node:child_process")\n'
    '  .spawn("inn", process.argv.slice(2), { stdio: "inherit" });\n'
}


@pytest.mark.parametrize(
    ("files", "unread"),
    [
        (LIBRARY | HOST, []),
        (LIBRARY | LAUNCHER, []),
        (HOST, ["Host/Program.cs"]),
        (LAUNCHER, ["npm/package.json"]),
        (LIBRARY | PACKAGE | {"npm/run.js": 'require("other").serve();\n'}, ["npm/package.json"]),
        (LIBRARY | LAUNCHER | {"npm/own.js": "new McpServer(info);\n"}, ["npm/package.json"]),
    ],
    ids=["host", "launcher", "lone host", "lone launcher", "no launcher", "a server of its own"],
)
def test_tools_in_another_package(repo, files, unread):
    for path, text in files.items():
        repo.write(path, text)
    gaps = {gap["kind"]: gap["paths"] for gap in repo.report("check")["not_tested"]}
    assert gaps.get("tools-unread", []) == unread
