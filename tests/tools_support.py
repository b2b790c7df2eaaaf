"""Tool definitions for tests."""

import textwrap

from skillguard.features.tools.rules.description import GOOD_DESCRIPTION as GOOD
from skillguard.files.worktree import WorkTree
from skillguard.subjects.tools.finder import ToolFinder

THIN = "Gets an order."
ORDER_ID = {"type": "string", "description": "The id on the receipt, such as A-1001"}


def entry(name="get_order", description=GOOD, required=None, output=None, **properties):
    properties = properties or {"order_id": ORDER_ID}
    required = list(properties) if required is None else required
    schema = {"type": "object", "properties": properties, "required": required}
    tool = {"name": name, "description": description, "inputSchema": schema}
    return tool | ({"outputSchema": {"type": "object", "properties": output}} if output else {})


def python_server(**descriptions):
    lines = ["from mcp.server import MCPServer", "server = MCPServer('orders')"]
    for name, description in descriptions.items():
        lines += [f"@server.tool(description={description!r})", f"def {name}() -> str: ..."]
    return "\n".join(lines) + "\n"


def read_tools(folder, files, problems=0):
    """The tools of the first file, by name."""
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    found = ToolFinder(WorkTree(str(folder))).read(next(iter(files)))
    assert len(found.problems) == problems
    return {tool.name: tool for tool in found.tools}


def summary(tool):
    return [(p.name, p.schema.get("type"), p.required, p.description) for p in tool.parameters]
