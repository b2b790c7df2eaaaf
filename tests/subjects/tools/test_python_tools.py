import pytest

from skillguard.subjects.tools.model import Location
from tests.tools_support import read_tools, summary


def test_a_decorated_function_gives_its_docstring_signature_and_place(tmp_path):
    source = '''
        from typing import Annotated, Literal
        from mcp.server.fastmcp import Context, FastMCP
        from pydantic import BaseModel, Field

        app = FastMCP("orders")
        Email = Annotated[str, Field(description="Who ordered")]

        class Page(BaseModel):
            orders: list[str]

        @app.tool()
        async def list_orders(
            context: Context,
            email: Email,
            state: Literal["open", "done"] | None = None,
            limit: int = Field(20, description="How " + "many"),
            since: "str" = Field(..., description="Earliest day"),
        ) -> Page:
            """Lists orders.

            Newest first.
            """
    '''
    tool = read_tools(tmp_path, {"server.py": source})["list_orders"]
    assert tool.description == "Lists orders.\n\nNewest first."
    assert (tool.line, tool.handler, tool.unknown) == (11, Location("server.py", 12, 22), set())
    assert summary(tool) == [
        ("email", "string", True, "Who ordered"),
        ("state", None, False, ""),
        ("limit", "integer", False, "How many"),
        ("since", "string", True, "Earliest day"),
    ]
    assert tool.parameters[1].schema["enum"] == ["open", "done"]
    assert list(tool.output_schema["properties"]) == ["orders"]


def test_constants_and_models_are_followed_into_other_files(tmp_path):
    files = {
        "src/shop/server.py": """
            import mcp.types as types
            from shop import texts
            from .models import *

            def tools():
                return [types.Tool(
                    name=Names.GET.value,
                    description=texts.describe("order"),
                    inputSchema=Query.model_json_schema(),
                )]
        """,
        "src/shop/texts.py": """
            CAP = 5
            def describe(thing):
                return f"Gets an {thing}. " + "At most {n}.".format(n=CAP)
        """,
        "src/shop/models.py": """
            class Names(str, Enum):
                GET = "get_order"
            class Base(BaseModel):
                order_id: str = Field(description="Which")
            class Query(Base):
                full: bool = False
        """,
    }
    tool = read_tools(tmp_path, files)["get_order"]
    assert (tool.description, tool.unknown) == ("Gets an order. At most 5.", set())
    assert summary(tool) == [("order_id", "string", True, "Which"), ("full", "boolean", False, "")]


@pytest.mark.parametrize(
    "registration",
    [
        "mcp.add_tool(find, name='search')",
        "mcp.tool(name='search')(find)",
        "mcp.tool(logged(find), name='search')",
        "mcp.add_tool(Tool.from_function(find, name='search'))",
        "T = {'name': 'search', 'description': find.__doc__, 'inputSchema': {'type': 'object'}}",
    ],
)
def test_other_ways_to_register(tmp_path, registration):
    source = f'from app import mcp\ndef find(q: str):\n    """Finds."""\n{registration}\n'
    tools = read_tools(tmp_path, {"s.py": source})
    assert {name: tool.description for name, tool in tools.items()} == {"search": "Finds."}


@pytest.mark.parametrize(
    ("setup", "known"),
    [
        ("TEXT = open('d.md').read()", ""),
        ("TEXT = 'a'\nif debug:\n    TEXT = 'b'", ""),
        ("TEXT = 'a'\nTEXT += 'b'", ""),
        ("from elsewhere import TEXT", ""),
        ("TEXT = f'Reads from {root()}.'", "Reads from …."),
        ("TEXT = OTHER\nOTHER = TEXT", ""),
        ("def f(): return f() + f()\nTEXT = f()", ""),
        (
            "T0 = 'ab'\n" + "".join(f"T{i + 1} = T{i} + T{i}\n" for i in range(35)) + "TEXT = T35",
            "",
        ),
    ],
)
def test_what_needs_running_is_unknown(tmp_path, setup, known):
    source = f"import mcp\n{setup}\n@app.tool(description=TEXT)\ndef f1(): ...\n"
    tool = read_tools(tmp_path, {"s.py": source})["f1"]
    assert (tool.unknown, tool.description) == ({"description"}, known)


def test_the_source_is_not_run(tmp_path):
    source = f"import mcp\n@app.tool(description=open({str(tmp_path / 'x')!r}, 'w'))\ndef f(): ..."
    assert list(read_tools(tmp_path, {"s.py": source})) == ["f"]
    assert not (tmp_path / "x").exists()


@pytest.mark.parametrize(
    "source",
    [
        "import mcp\nfrom langchain.tools import tool\n@tool\ndef f(): ...",
        "import mcp\nagent = Agent()\n@agent.tool\ndef f(): ...",
        "import mcp\nx = [{'name': t.name, 'input_schema': t.inputSchema} for t in list_tools()]",
        "# mcp\nhammer = Tool(name='hammer', description='Drives nails')",
        'import mcp\nEXAMPLE = """\n@mcp.tool()\ndef f(): ...\n"""',
    ],
)
def test_lookalikes_are_left_alone(tmp_path, source):
    assert read_tools(tmp_path, {"s.py": source}) == {}
