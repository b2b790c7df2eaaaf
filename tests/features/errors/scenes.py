"""An example is the body of a tool."""

from textwrap import indent

SERVER = """\
import traceback
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
server = MCPServer("orders")
@server.tool()
def get_order(order_id: str, date: str, path: str, limit: int) -> str:
"""


def in_a_tool(repo, example):
    opening = "try:\n    return look_up(order_id)\n" if example.startswith("except") else ""
    repo.write("server.py", SERVER + indent(opening + example, "    ") + "\n")
    return repo.report("errors")


SCENES = {"errors": in_a_tool}
