"""Breaking changes between two revisions of a server's source, with no snapshot."""

import json

import pytest

from tests.server_support import tool
from tests.support import findings_of

RULE = "server-breaking-change"
SCRIPT = """\
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
server.registerTool("list_rooms", { description: "Lists the rooms." }, list);
server.registerTool("book", {
  description: "Books a room for the night.",
  inputSchema: {
    room: z.string().describe(`One of ${load()}`),
    floor: z.number().optional(),
    bed: z.enum(["single", "double"]),
    pay: z.union([z.object({ kind: z.literal("card") }), z.object({ kind: z.literal("cash") })]),
  },
  outputSchema: { code: z.string() },
  annotations: { readOnlyHint: true },
}, book);
"""
SERVERS = {
    "server.py": """\
from mcp.server.fastmcp import FastMCP
mcp = FastMCP("rooms")
@mcp.tool()
def book(room: str): "Books a room."
""",
    "server.go": """\
package main
import "github.com/mark3labs/mcp-go/mcp"
func main() { s.AddTool(mcp.NewTool("book", mcp.WithString("room", mcp.Required())), book) }
""",
    "src/main.rs": """\
use rmcp::tool;
struct Stay { room: String }
impl Rooms {
    #[tool(description = "Books a room.")]
    fn book(&self, Parameters(stay): Parameters<Stay>) -> String { done() }
}
""",
    "Rooms.cs": """\
using ModelContextProtocol.Server;
class Rooms {
    [McpServerTool(Name = "book"), Description("Books a room.")]
    public string Book(string room) { return ""; }
}
""",
    "Rooms.java": """\
import org.springframework.ai.mcp.annotation.McpTool;
class Rooms {
    @McpTool(description = "Books a room.")
    public String book(String room) { return ""; }
}
""",
}
LISTED = {
    "package.json": '{"dependencies": {"@modelcontextprotocol/sdk": "1"}}',
    "src/tools.ts": "".join(
        f'export const {name}Tool = {{ name: "{name}", description: "Does {name}.", '
        "inputSchema: z.object({ room: z.string() }) };\n"
        for name in ("book", "clean", "leave")
    ),
    "src/index.ts": 'import { bookTool, cleanTool, leaveTool } from "./tools.js";\n'
    "serve([bookTool, cleanTool, leaveTool]);\n",
}


def change(repo, before, after):
    for path, text in before.items():
        repo.write(path, text)
    repo.commit()
    for path, text in after.items():
        assert text != before.get(path)
        repo.write(path, text)
    found = findings_of(repo.report("check", "--base", "HEAD"), RULE)
    return [f"{each['severity']}: {each['message']}" for each in found]


def edit(repo, old, new):
    return change(repo, {"server.ts": SCRIPT}, {"server.ts": SCRIPT.replace(old, new)})


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"book"', '"reserve"', "the tool was removed"),
        ("floor:", "level:", "`floor` was removed"),
        (".optional()", "", "`floor` is now required"),
        ("room: z.string()", "room: z.number()", "changed from string to number"),
        (', "double"', "", 'no longer allows `"double"`'),
        ('z.literal("cash")', 'z.literal("bank")', "no longer has the form"),
        ("code:", "key:", "result field `code` was removed"),
        ("readOnlyHint: true", "readOnlyHint: false", "no longer read-only"),
        ("z.number()", "z.number().max(9)", "`maximum` 9"),
    ],
)
def test_each_kind_of_break_blocks(repo, old, new, words):
    (message,) = edit(repo, old, new)
    assert message.startswith("error: for `book`")
    assert words in message


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("inputSchema: {", "inputSchema: load(), unused: {", "can no longer be read"),
        ("floor: z.number().optional()", '...load("floor")', "as far as the source can be read"),
        ('"book"', 'names.of("book")', "the tool is no longer found"),
        ("room: z.string()", "room: z.string().min(1)", "may only spell out"),
    ],
)
def test_what_is_in_doubt_warns(repo, old, new, words):
    (message,) = edit(repo, old, new)
    assert message.startswith("warning")
    assert words in message


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"double"]', '"double", "twin"]'),
        ("floor:", "view: z.string().optional(), floor:"),
        ("floor:", "...(paid ? { card: z.string() } : {}), floor:"),
    ],
)
def test_a_tool_that_accepts_more_passes(repo, old, new):
    assert edit(repo, old, new) == []


@pytest.mark.parametrize("path", SERVERS)
def test_a_renamed_parameter_blocks_in_every_language(repo, path):
    renamed = SERVERS[path].replace("room:", "suite:").replace("room)", "suite)")
    said = change(repo, {path: SERVERS[path]}, {path: renamed.replace('"room"', '"suite"')})
    assert "error: for `book`, parameter `room` was removed" in said


@pytest.mark.parametrize("folder", ["src/tools/docs", "src/main/java/com/example"])
def test_only_a_folder_of_samples_is_exempt(repo, folder):
    paths = (f"{folder}/a.ts", "examples/b.ts")
    after = dict.fromkeys(paths, SCRIPT.replace("floor:", "level:"))
    before = dict.fromkeys((*paths, "examples/package.json"), SCRIPT)
    assert len(change(repo, before, after)) == 1


def test_a_tool_may_move_to_another_file(repo):
    stays, _, moves = SCRIPT.partition('server.registerTool("book"')
    after = {"server.ts": stays, "book.ts": f'server.registerTool("book"{moves}'}
    assert change(repo, {"server.ts": SCRIPT}, after) == []


def test_a_tool_that_is_taken_off_its_list_warns(repo):
    after = {"src/index.ts": LISTED["src/index.ts"].replace("[bookTool, ", "[")}
    (message,) = change(repo, LISTED, after)
    assert message.startswith("warning: for `book`, the tool seems to be no longer registered")


def test_deleting_a_definition_that_was_never_listed_does_not_block(repo):
    before = LISTED | {"src/index.ts": LISTED["src/index.ts"].replace("bookTool, ", "")}
    (message,) = change(repo, before, {"src/tools.ts": LISTED["src/tools.ts"].partition("\n")[2]})
    assert message.startswith("warning")


def test_a_method_that_loses_its_attribute_is_a_removed_tool(repo):
    more = '    [McpServerTool]\n    public string CleanRoom() { return ""; }\n}\n'
    before = SERVERS["Rooms.cs"].removesuffix("}\n") + more
    after = before.replace("    [McpServerTool]\n", "")
    said = change(repo, {"Rooms.cs": before}, {"Rooms.cs": after})
    assert said == ["error: for `clean_room`, the tool was removed"]


def test_a_prefix_that_is_set_at_run_time_hides_no_break(repo):
    before = SCRIPT.replace('"book"', "`${prefix}_book`")
    after = before.replace(".optional()", "")
    (message,) = change(repo, {"server.ts": before}, {"server.ts": after})
    assert message.startswith("error")


def test_a_break_is_accepted_as_with_a_snapshot_and_shown_in_the_comment(repo):
    repo.write("skillguard.toml", '[servers]\naccept_breaking = ["book.floor"]\n')
    assert edit(repo, ".optional()", "") == ["info: for `book`, parameter `floor` is now required"]
    comment = repo.run("check", "--base", "HEAD", "--format", "markdown")
    assert comment.status == 0
    assert "`floor` is now required" in comment.stdout
    assert "breaking, accepted" in comment.stdout


def test_a_stale_snapshot_hides_nothing(repo):
    listed = tool("book", {"room": {"type": "string"}}, ["room"])
    before = {"tools.json": json.dumps({"skillguard_snapshot": 1, "tools": [listed]})}
    before["server.py"] = SERVERS["server.py"]
    (message,) = change(repo, before, {"server.py": before["server.py"].replace("str", "int")})
    assert message == "error: for `book`, parameter `room` changed from string to integer"


def test_a_second_definition_that_accepts_less_warns(repo):
    second = SCRIPT.partition("list);\n")[2].replace("floor: z.number().optional(),", "")
    after = SCRIPT + second.replace("for the night", "by the hour")
    assert change(repo, {"server.ts": SCRIPT}, {"server.ts": after}) == [
        "warning: for `book`, parameter `floor` was removed, in one of its definitions"
    ]


def test_dropping_a_bare_return_annotation_only_warns(repo):
    before = SERVERS["server.py"].replace("str):", "str) -> list[str]:")
    (message,) = change(repo, {"server.py": before}, {"server.py": SERVERS["server.py"]})
    assert message.startswith("warning: for `book`, the output schema was removed")


@pytest.mark.parametrize("command", ["check", "tools"])
def test_the_comment_names_a_removed_tool(repo, command):
    repo.write("server.ts", SCRIPT)
    repo.commit()
    repo.write("server.ts", SCRIPT.replace("list_rooms", "rooms"))
    comment = repo.run(command, "--base", "HEAD", "--format", "markdown").stdout
    assert "`list_rooms`" in comment.partition("### What changed")[2].partition("###")[0]


def test_a_lost_default_is_not_said_to_be_null(repo):
    repo.write("server.py", SERVERS["server.py"].replace("room: str", 'room: str = "a"'))
    repo.commit()
    repo.write("server.py", SERVERS["server.py"])
    comment = repo.run("check", "--base", "HEAD", "--format", "markdown").stdout
    assert "parameter `room` has no default now" in comment
