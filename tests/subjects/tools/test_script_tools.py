import pytest

from skillguard.subjects.tools.model import Location
from tests.tools_support import read_tools, summary

SDK = 'import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";\n'


def test_register_tool_with_zod_and_constants_from_other_files(tmp_path):
    files = {
        "src/index.ts": """
            import { NAMES, describe } from "./texts/index.js";
            import * as shapes from "@/shapes";
            async function handle() {
              return 1;
            }
            server.registerTool(
              NAMES.get, // the name
              { description: describe("order"), inputSchema: shapes.Query.shape },
              handle,
            );
        """,
        "src/texts/index.ts": 'export * from "./all.js";',
        "src/texts/all.ts": r"""
            export enum NAMES { get = "get_order" }
            const CAP = 5 as const;
            export const describe = (thing: string) =>
              [`Gets an ${thing}.`, "It\'s " + CAP].join("\n");
        """,
        "src/shapes.ts": """
            const Base = z.object({ id: z.string().min(1).describe("Which"), secret: z.string() });
            export const Query = Base.omit({ secret: true }).extend({
              limit: z.number().int().default(20).describe("How many"),
              tags: z.optional(z.array(z.string())),
            });
        """,
    }
    tool = read_tools(tmp_path, files)["get_order"]
    assert (tool.description, tool.line, tool.unknown) == ("Gets an order.\nIt's 5", 6, set())
    assert tool.handler == Location("src/index.ts", 3, 5)
    assert summary(tool) == [
        ("id", "string", True, "Which"),
        ("limit", "integer", False, "How many"),
        ("tags", "array", False, ""),
    ]


@pytest.mark.parametrize(
    "definition",
    [
        'server.tool("find", "Finds.", { q: z.string() }, { readOnlyHint: true }, () => 1)',
        'server.addTool({ name: "find", description: "Finds.", parameters: Q, execute() {} })',
        'x = [{ name: "find", description: "Finds.", inputSchema: zodToJsonSchema(Q) as Input }]',
        'x = { name: "find", description: "Finds.", inputSchema: '
        '{ type: "object", properties: { q: { type: "string" } }, required: ["q"] } }',
        'const tools = { find: { description: "Finds.", parameters: Q } }',
        'class Find extends MCPTool { name = "find"; description = "Finds."; schema = Q }',
        'context.accountTool("find", { description: "Finds.", inputSchema: Q }, run)',
        'const { a } = { a: "Finds." }; function f() { server.tool("find", a, Q.shape, run) }',
    ],
)
@pytest.mark.parametrize("name", ["s.ts", "s.mjs"])
def test_other_ways_to_define(tmp_path, definition, name):
    source = f"{SDK}const Q = z.object({{ q: z.string() }});\n{definition}"
    (tool,) = read_tools(tmp_path, {name: source}).values()
    assert (tool.name, tool.description) == ("find", "Finds.")
    assert summary(tool) == [("q", "string", True, "")]


def test_a_parameter_called_description_is_not_the_description(tmp_path):
    source = SDK + 'server.tool("add", { description: z.string() }, () => 1)'
    tool = read_tools(tmp_path, {"s.ts": source})["add"]
    assert (tool.description, tool.parameters[0].name) == ("", "description")


def test_commonjs_constants_are_followed(tmp_path):
    files = {
        "s.js": 'const { TEXT } = require("./t");\nserver.tool("find", TEXT, {}, run);',
        "t.js": 'const TEXT = "Finds.";\nmodule.exports = { TEXT };',
    }
    assert read_tools(tmp_path, files)["find"].description == "Finds."


@pytest.mark.parametrize(
    ("code", "unknown"),
    [
        ("server.registerTool('f', { description: load() }, run)", {"description"}),
        ("let d = 'a'; d += x; server.registerTool('f', { description: d }, run)", {"description"}),
        (
            "const d = 'a'; (d) => server.registerTool('f', { description: d }, run)",
            {"description"},
        ),
        ("server.registerTool('f', { inputSchema: { ...more } }, run)", {"input_schema"}),
    ],
)
def test_what_needs_running_is_unknown(tmp_path, code, unknown):
    assert read_tools(tmp_path, {"s.ts": code})["f"].unknown == unknown


def test_a_helper_of_the_servers_own_counts_only_in_an_mcp_package(tmp_path):
    source = 'defineTool({ name: "click", description: "Clicks.", schema: {}, handler() {} })'
    assert read_tools(tmp_path, {"t.ts": source, "package.json": "{}"}) == {}
    manifest = '{"dependencies": {"@modelcontextprotocol/sdk": "1"}}'
    assert list(read_tools(tmp_path, {"t.ts": source, "package.json": manifest})) == ["click"]


@pytest.mark.parametrize(
    "code",
    [
        'client.callTool({ name: "find", arguments: {} }, schema)',
        'const prompts = [{ name: "p", description: "A prompt", arguments: [] }]',
        "tools.map((t) => ({ name: t.name, description: t.description, inputSchema: t.schema }))",
        '// server.tool("old", "Gone.", {}, run)',
    ],
)
def test_lookalikes_are_left_alone(tmp_path, code):
    assert read_tools(tmp_path, {"s.ts": SDK + code}) == {}


def test_tools_after_a_syntax_error_are_still_found(tmp_path):
    source = SDK + 'const = ;\nserver.tool("find", "Finds.", {}, run);'
    assert list(read_tools(tmp_path, {"s.ts": source}, problems=1)) == ["find"]
