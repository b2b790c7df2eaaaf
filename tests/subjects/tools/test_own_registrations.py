"""Servers that reach the SDK through helpers, lists, records and classes of their own."""

import pytest

from tests.tools_support import read_tools

PYTHON = {"pyproject.toml": 'dependencies = ["mcp"]'}
SCRIPT = {"package.json": '{"dependencies": {"@modelcontextprotocol/sdk": "1"}}'}
BOOK = 'def book(room: str): "Books a room."\n'
SCHEMA = '{"type": "object", "properties": {"room": {"type": "string"}}}'
SHAPE = "{ room: z.string() }"
LOOP = "import mcp\nfor each in load():\n    server.add_tool(each)\n"
STAY = "class Stay(BaseModel):\n    room: str\n"

FORMS = {
    "a method of a base class": {
        "rooms.py": "from base import Base\nclass Rooms(Base):\n"
        '    def start(self): self._add_tool(self.reserve, name="ok")\n'
        '    def reserve(self, room: str): "Books a room."\n',
        "base.py": "class Base:\n"
        '    def _add_tool(self, fn, name): mcp.add_tool(timed(fn), name=f"bo{name}")\n',
    },
    "a list that another file registers": {"rooms.py": BOOK + "TOOLS = [book]", "main.py": LOOP},
    "appending as a decorator": {"rooms.py": "@tools.append\n" + BOOK, "main.py": LOOP},
    "a dispatch table": {
        "rooms.py": f'from mcp import Tool\n{STAY}TABLE = {{"book": (Stay, "Books a room.")}}\n'
        "for name, row in TABLE.items():\n    model, text = row\n"
        "    Tool(name=name, description=text, inputSchema=model.model_json_schema())\n"
    },
    "a record of a wrapped function": {
        "rooms.py": f"class ToolDefinition: ...\n{BOOK}"
        'ToolDefinition(fn=timed(book), description="Books a room.")\n'
    },
    "a comprehension": {
        "rooms.py": f'TABLE = {{"book": {SCHEMA}}}\n'
        '[{"name": k, "description": "Books a room.", "inputSchema": v} for k, v in TABLE.items()]'
    },
    "a record": {
        "rooms.py": f'class ToolSpec[T]: ...\n{BOOK}ToolSpec(fn=book, description="Books a room.")'
    },
    "a Python class": {
        "rooms.py": f'{STAY}class Book(BaseTool):\n    name = "book"\n    args_schema = Stay\n'
        '    def get_description(self): return "Books a room."\n'
    },
    "keys of the author's": {
        "tools/a.ts": f'const a = {{ id: "book", description: "Books a room.", args: {SHAPE} }};',
        "main.ts": "all.forEach((t) => server.registerTool(t.id, { inputSchema: t.args }, t.run));",
    },
    "a loop over a record": {
        "a.ts": f'const table = {{ book: ["Books a room.", {SHAPE}] }};\n'
        "for (const [name, [text, shape]] of Object.entries(table))\n"
        "  server.tool(name, text, shape, run);"
    },
    "a constructor and a method": {
        "a.ts": f'class Book extends BaseTool {{ name = "book"; constructor() {{ super({SHAPE}) }}'
        ' getDescription() { return "Books a room." } }'
    },
    "an alias and a default name": {
        "a.ts": 'import { NAME } from "@app/names.js";\n'
        f'server.tool(given || NAME, "Books a room.", {SHAPE}, run);',
        "lib/names.ts": 'export const NAME = "book";',
        "tsconfig.json": '{ // comment\n"compilerOptions": {"paths": {"@app/*": ["lib/*"]}}}',
    },
    "a factory": {
        "a.ts": "const make = (verb, inputSchema) =>\n"
        "  ({ name: `b${verb}`, description: `B${verb}s a room.`, inputSchema });\n"
        f'export const tool = make("ook", {SHAPE});'
    },
    "a constructor's arguments": {
        "a.ts": f'let server: McpServer; new SimpleTool("book", "Books a room.", {SHAPE}, run());'
    },
    "a file for each tool": {
        "tools/a.ts": f"export const schema = {SHAPE};\n"
        'export const metadata: ToolMetadata = { name: "book", description: "Books a room." };'
    },
    "a builder in Rust": {
        "a.rs": "use tower_mcp::ToolBuilder;\nstruct Stay { room: String }\nfn build() -> Tool {\n"
        'ToolBuilder::new("book").description("Books a room.").handler(|s: Stay| go(s)).build() }'
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_the_tool_is_read_whole(tmp_path, form):
    tools = read_tools(tmp_path, FORMS[form] | PYTHON | SCRIPT)
    assert [(t.name, t.description, [p.name for p in t.parameters]) for t in tools.values()] == [
        ("book", "Books a room.", ["room"])
    ]


def test_a_list_of_functions_that_no_server_registers_holds_no_tools(tmp_path):
    assert read_tools(tmp_path, {"agent.py": BOOK + "tools = [book]"} | PYTHON) == {}


@pytest.mark.parametrize("bad", ["def other(:\n    pass", "def other():\n    x = = 1", "y = ("])
def test_python_that_does_not_parse_is_one_problem_and_the_rest_is_read(tmp_path, bad):
    code = f"import mcp\n@s.tool()\n{BOOK}{bad}\n@s.tool()\ndef leave(): ...\n"
    assert list(read_tools(tmp_path, {"server.py": code}, problems=1)) == ["book", "leave"]
