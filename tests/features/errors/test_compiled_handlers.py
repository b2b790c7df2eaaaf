"""Error messages in Go, Rust, C# and Java."""

import pytest

SAID = "The room was not found. Call list_rooms for the ids."
GO = """\
package main
import "github.com/mark3labs/mcp-go/mcp"
func book(c Context, r Request) (*Result, error) { return mcp.NewToolResultError(SAID), nil }
func main() { s.AddTool(mcp.NewTool("book"), book) }
"""
SERVERS = {
    "main.go": GO,
    "src/main.rs": """\
use rmcp::tool;
impl Rooms {
    #[tool(description = "Books a room.")]
    fn book(&self) -> Answer { Err(McpError::invalid_params(SAID, None)) }
}
""",
    "Rooms.cs": """\
using ModelContextProtocol.Server;
class Rooms {
    [McpServerTool, Description("Books a room.")]
    public string Book() { throw new McpException(SAID); }
}
""",
    "Rooms.java": """\
import org.springframework.ai.mcp.annotation.McpTool;
class Rooms {
    @McpTool(description = "Books a room.")
    public String book() { throw new IllegalArgumentException(SAID); }
}
""",
}


@pytest.mark.parametrize("path", SERVERS)
def test_a_handlers_message_is_read_with_its_tool(repo, path):
    repo.write(path, SERVERS[path].replace("SAID", f'"{SAID}"'))
    (entry,) = repo.report("errors")["errors"]
    assert (entry["tool"], entry["text"]) == ("book", SAID)


@pytest.mark.parametrize(("now", "is_new"), [(SAID, False), ("Something failed.", True)])
def test_an_unchanged_handler_follows_a_constant_in_a_changed_file(repo, now, is_new):
    repo.write("main.go", GO.replace("SAID", "noRoom"))
    repo.write("texts.go", "package main\nconst noRoom = wording\n")
    repo.write("wording.go", f'package main\nconst wording = "{SAID}"\n')
    repo.commit()
    repo.write("wording.go", f'package main\n\nconst wording = "{now}"\n')
    (entry,) = repo.report("check", "--base", "HEAD")["errors"]
    assert (entry["text"], entry["new"]) == (now, is_new)
