"""Real MCP servers for tests: the example, and a scripted one that starts in milliseconds."""

import json
import os
import shlex
import socket
import subprocess
import sys
import textwrap
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import yaml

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

def other(method, params):
    return None

TOOLS = {tools!r}
{body}
for line in sys.stdin:
    request = json.loads(line)
    method, params = request["method"], request.get("params") or {{}}
    if "id" not in request:
        continue
    if reply := other(method, params):
        pass
    elif method == "initialize":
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
    """The command of a stdio server. `body` may redefine `call`, `page` and `other`."""
    path = folder / "scripted_server.txt"
    tools = [tool("ping")] if tools is None else tools
    path.write_text(_SCRIPTED.format(tools=tools, body=textwrap.dedent(body)), encoding="utf-8")
    return (sys.executable, "-S", str(path))


def flag(command):
    return "--server", shlex.join(command)


def peer(path):
    """A file of the pinned programs that skillguard is compared with."""
    found = Path(os.environ.get("MCP_PEERS", ""), path)
    if not (found.is_absolute() and found.exists()):
        pytest.skip("needs the real MCP programs: export MCP_PEERS=$(scripts/install-mcp-peers)")
    return found


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def listening(command, port):
    """Gives the process, once it takes connections."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield process
        finally:
            process.kill()


@contextmanager
def answering_calls_with(status, tools, error=None):
    """Gives the URL of a server that lists its tools, and answers every call with this status."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            info = {"capabilities": {"tools": {}}, "serverInfo": {"name": "web", "version": "1"}}
            code, reply = {
                "initialize": (200, {"result": {"protocolVersion": "2025-06-18", **info}}),
                "notifications/initialized": (202, None),
                "tools/list": (200, {"result": {"tools": tools}}),
                "tools/call": (status, error and {"error": error}),
            }.get(request["method"], (400, None))
            self.send_response(code)
            self.send_header("Content-Type", "application/json" if reply else "text/plain")
            self.end_headers()
            if reply:
                self.wfile.write(
                    json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}).encode()
                )

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/mcp"
        finally:
            server.shutdown()


def run_cases(repo, server, *cases, flags=(), **more):
    """`server` are the flags that name it. Gives the report, and the status of each case."""
    named = [{"name": f"case {number}", **case} for number, case in enumerate(cases, 1)]
    repo.write("server-tests.yaml", yaml.safe_dump({"cases": named, **more}))
    report = repo.report("server", "test", *server, *flags)
    return report, [case["status"] for one in report["servers"] for case in one["cases"]]
