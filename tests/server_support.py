"""Real MCP servers for tests: the example, and a scripted one that starts in milliseconds."""

import shlex
import sys
import textwrap

from tests.support import PROJECT

EXAMPLE = (sys.executable, str(PROJECT / "examples/server/orders.py"))

_SCRIPTED = """
import json, os, signal, subprocess, sys, time

def text(value, error=False, **more):
    return {{"content": [{{"type": "text", "text": value}}], "isError": error, **more}}

def call(name, arguments):
    return text("done")

def page(cursor):
    return {{"tools": TOOLS}}

TOOLS = {tools!r}
{body}
for line in sys.stdin:
    request = json.loads(line)
    method, params = request["method"], request.get("params") or {{}}
    if "id" not in request:
        continue
    if method == "initialize":
        reply = {{"protocolVersion": "2025-06-18", "capabilities": {{"tools": {{}}}},
                 "serverInfo": {{"name": "scripted", "version": "1"}}}}
    elif method == "tools/list":
        reply = page(params.get("cursor"))
    elif method == "tools/call" and params["name"] in [tool["name"] for tool in TOOLS]:
        reply = call(params["name"], params.get("arguments"))
    else:
        reply = {{"code": -32601, "message": "Unknown tool: " + params.get("name", method)}}
    kind = "error" if "code" in reply else "result"
    print(json.dumps({{"jsonrpc": "2.0", "id": request["id"], kind: reply}}), flush=True)
"""


def tool(name, properties=None, required=(), **more):
    schema = {"type": "object", "properties": properties or {}, "required": list(required)}
    return {"name": name, "description": f"Does {name}.", "inputSchema": schema, **more}


def scripted(folder, body="", tools=None):
    """The command of a stdio server. `body` may redefine `call` and `page`, or misbehave."""
    path = folder / "scripted_server.txt"
    tools = [tool("ping")] if tools is None else tools
    path.write_text(_SCRIPTED.format(tools=tools, body=textwrap.dedent(body)), encoding="utf-8")
    return (sys.executable, "-S", str(path))


def flag(command):
    return "--server", shlex.join(command)
