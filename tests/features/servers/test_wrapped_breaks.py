"""Breaks that lie behind a server's own builders and wrappers, or in what a type leaves unsaid."""

import pytest

from skillguard.files.worktree import WorkTree
from skillguard.subjects.tools.finder import ToolFinder
from tests.features.servers.test_source_breaks import SCRIPT, SERVERS, change

JAVA = {
    "pom.xml": "<groupId>io.modelcontextprotocol.sdk</groupId>",
    "src/main/java/inn/Tool.java": "package inn;\npublic abstract class Tool {}\n",
    "src/main/java/inn/Form.java": """\
package inn;
import io.modelcontextprotocol.spec.McpSchema;
public class Form {
    private final Map<String, Object> fields = new HashMap<>();
    private final List<String> needed = new ArrayList<>();
    private final Map<String, Object> result;
    private String name;
    Form(Class<?> kind) { this.result = schemaOf(kind); }
    static Map<String, Object> schemaOf(Class<?> kind) { return Reflector.walk(kind); }
    Form called(String name) { this.name = name; return this; }
    Form text(String key) { fields.put(key, Map.of("type", "string")); return this; }
    Form needs(String key) { needed.add(key); return text(key); }
    Form needsUnless(String key, String preset) {
        if (preset != null) { return this; }
        return needs(key);
    }
    McpSchema.Tool done() {
        var input = new McpSchema.JsonSchema("object", fields, needed, false);
        return new McpSchema.Tool(name, null, "Books a room.", input, result, null, null);
    }
}
""",
    "src/main/java/inn/Book.java": """\
package inn;
public class Book extends Tool {
    record Stay(String code, String view) {}
    static Object define(String preset, boolean isSuite) {
        var form = new Form(Stay.class);
        return form.called("book").needs("room").text("floor").done();
    }
}
""",
}
GO_NORMALISED = """\
package main
import "github.com/mark3labs/mcp-go/mcp"
func add(s *Server, tool mcp.Tool) {
    if len(tool.RawInputSchema) > 0 { tool.RawInputSchema = tidy.Schema(tool.RawInputSchema) }
    s.AddTool(tool, answer)
}
func main() { add(s, mcp.NewTool("book", mcp.WithString("bed"), mcp.WithNumber("floor"))) }
"""
GO_RECORDS = """\
package main
import "github.com/mark3labs/mcp-go/server"
type Field struct { Name string; Type string; Required bool }
type toolImpl struct { name string; description string; parameters []Field }
func define(name, text string, fields ...Field) *toolImpl {
    return &toolImpl{name: name, description: text, parameters: fields}
}
func Book() *toolImpl {
    return define("book", "Books a room.", Field{Name: "floor", Type: "number", Required: false})
}
"""


def edited(repo, files, old, new):
    after = {path: text.replace(old, new) for path, text in files.items() if old in text}
    assert after
    return change(repo, files, after)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (
            '.text("floor")',
            '.needs("floor")',
            "error: for `book`, parameter `floor` is now required",
        ),
        (
            '.text("floor")',
            '.needsUnless("floor", preset)',
            "warning: for `book`, parameter `floor` may now be required, "
            "as far as the source can be read",
        ),
        (
            "String view",
            "@Nullable String view",
            "warning: for `book`, result field `view` changed from string to null or string, "
            "if its schema follows `@Nullable`",
        ),
        ('.needs("room")', '.needsUnless("room", preset)', None),
    ],
)
def test_a_java_builder_beside_a_class_called_tool(repo, old, new, said):
    assert edited(repo, JAVA, old, new) == ([said] if said else [])


def test_a_builder_that_is_one_of_two(repo):
    either = "isSuite ? new Form(Suite.class) : new Form("
    files = {path: text.replace("new Form(", either) for path, text in JAVA.items()}
    assert edited(repo, files, '.text("floor")', "") == [
        "error: for `book`, parameter `floor` was removed"
    ]


def test_a_wrapper_that_may_rewrite_the_schema_hides_no_break(repo):
    assert edited(repo, {"main.go": GO_NORMALISED}, '"bed"', '"bed", mcp.Enum("twin")') == [
        'error: for `book`, parameter `bed` is now limited to `"twin"`'
    ]


def test_parameters_in_a_list_of_the_authors_own_records(repo):
    assert edited(repo, {"main.go": GO_RECORDS}, "false", "true") == [
        "error: for `book`, parameter `floor` is now required"
    ]


def test_a_helper_in_a_file_with_no_other_sign_of_a_tool(repo):
    files = {
        "package.json": '{"dependencies": {"@modelcontextprotocol/sdk": "1"}}',
        "src/book.ts": 'export default InnTool("book", "Books.", { room: z.string() }, () => 1);',
    }
    assert edited(repo, files, "z.string()", "z.number()") == [
        "error: for `book`, parameter `room` changed from string to number"
    ]


@pytest.mark.parametrize(
    ("path", "text", "plain", "nullable"),
    [
        ("server.py", SERVERS["server.py"], "room: str", "room: str | None"),
        ("server.py", SERVERS["server.py"], "room: str", "room: Optional[str]"),
        ("server.ts", SCRIPT, "room: z.string()", "room: z.string().nullable()"),
    ],
)
def test_null_may_be_allowed_but_not_withdrawn(repo, path, text, plain, nullable):
    wider = text.replace(plain, nullable)
    assert change(repo, {path: text}, {path: wider}) == []
    assert change(repo, {path: wider}, {path: text}) == [
        "error: for `book`, parameter `room` changed from null or string to string"
    ]


def test_another_spelling_of_null_is_no_break(repo):
    before = SCRIPT.replace("z.number()", "z.union([z.number().int().positive(), z.null()])")
    after = SCRIPT.replace("z.number()", "z.number().int().min(1).nullable()")
    assert change(repo, {"server.ts": before}, {"server.ts": after}) == []


def test_null_is_not_in_the_schema_that_recordings_are_keyed_by(tmp_path):
    (tmp_path / "server.py").write_text(SERVERS["server.py"].replace("str)", "str | None)"))
    (tool,) = ToolFinder(WorkTree(str(tmp_path))).tools_in("server.py")
    assert tool.input_schema["properties"] == {"room": {"type": "string"}}


def test_a_tool_that_is_no_longer_idempotent_warns(repo):
    files = {"server.ts": SCRIPT.replace("readOnlyHint", "idempotentHint")}
    assert edited(repo, files, "Hint: true", "Hint: false") == [
        "warning: for `book`, the tool is no longer idempotent, so callers must not retry it"
    ]


def test_hints_that_only_one_of_two_registrations_passes_on(repo):
    bare = SCRIPT.replace("  annotations: { readOnlyHint: true },\n", "")
    files = {"http.ts": bare, "stdio.ts": SCRIPT}
    files = {path: text.replace("}, book)", "}, () => 1)") for path, text in files.items()}
    assert edited(repo, files, "Hint: true", "Hint: false") == [
        "error: for `book`, the tool is no longer read-only"
    ]


@pytest.mark.parametrize(
    "more",
    [
        "api = FastMCP.from_openapi(spec, client)",
        "mcp._tools[t.name] = InternalTool(name=t.name, parameters=t.schema, fn_metadata=meta)",
    ],
)
def test_tools_made_at_run_time_beside_written_ones_are_named_as_unread(repo, more):
    repo.write("server.py", SERVERS["server.py"])
    repo.write("more.py", f"import mcp\n{more}\n")
    gaps = {gap["kind"]: gap["paths"] for gap in repo.report("check")["not_tested"]}
    assert gaps["tools-partly-read"] == ["more.py"]


def test_a_loop_that_starts_to_wrap_every_schema(repo):
    files = {
        "server.ts": 'const TOOLS = [{ name: "book", description: "Books a room.",\n'
        "  inputSchema: z.object({ room: z.string(), bed: z.string() }) }];\n"
        "TOOLS.forEach((t) => server.tool(t.name, t.description, t.inputSchema.shape, run));\n"
    }
    said = edited(repo, files, "t.inputSchema.shape", "{ params: t.inputSchema }")
    assert "error: for `book`, parameter `params` was added, and is required" in said


def test_a_class_that_writes_its_own_schema_is_not_taken_for_an_object(repo):
    own = "class Anything:\n    def __get_pydantic_core_schema__(cls, *_): return any_schema()\n"
    files = {"server.py": own + SERVERS["server.py"]}
    assert edited(repo, files, "room: str", "room: Anything") == []
