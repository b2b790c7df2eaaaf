"""An example is a result, a case or a habit of a running server, which a scripted one acts out."""

import json
from pathlib import Path

from tests.server_support import flag, scripted, tool

ORDER = {"order_id": {"type": "string"}}
CASES = "cases:\n- {name: found, tool: get_order, arguments: {order_id: A-1001}}\n"
GET = tool("get_order", ORDER, ["order_id"])
STRICT = """
def call(name, arguments):
    if not isinstance((arguments or {}).get("order_id"), str):
        return text("Invalid order_id: it must be a string. Send one such as A-1001.", True)
    if arguments["order_id"] != "A-1001":
        return text(f"Order {arguments['order_id']} not found. Call list_orders.", True)
    return text(json.dumps({"updated_at": time.time()}))
"""


def run(repo, suite=CASES, body=STRICT, listed=GET, flags=()):
    repo.write("server-tests.yaml", suite)
    return repo.report("server", "test", *flags, *flag(scripted(repo.path, body, [listed])))


def acting(bad, suite=CASES):
    return lambda repo, example: run(repo, suite, bad if example.is_bad else STRICT)


def as_result(repo, example):
    schema = {"type": "object", "properties": {"total_cents": {"type": "integer"}}}
    result = {"content": [{"type": "text", "text": "done"}]} | json.loads(example)
    body = f"def call(name, arguments): return {result!r}"
    return run(repo, body=body, listed=GET | {"outputSchema": schema})


def as_capabilities(repo, example):
    server = scripted(repo.path)
    script = Path(server[-1])
    script.write_text(script.read_text().replace('"capabilities": {"tools": {}}', example[1:-1]))
    return repo.report("server", "snapshot", *flag(server))


def with_golden(repo, example):
    suite = "cases:\n- name: a\n  tool: get_order\n  arguments: {order_id: A-1001}\n"
    suite += "".join(f"  {line}\n" for line in example.split("\n"))
    run(repo, suite, flags=["--update"])
    return run(repo, suite)


def snapshot(repo, listed):
    repo.write("tools.json", {"skillguard_snapshot": 1, "tools": [listed]})


def new_parameter(repo, example):
    snapshot(repo, GET)
    repo.commit()
    required = ["order_id"] if "=" in example else ["order_id", "region"]
    snapshot(repo, tool("get_order", ORDER | {"region": {"type": "string"}}, required))
    return repo.report("check", "--base", "HEAD")


def changed_server(repo, example):
    changed = GET | {"description": "Looks up one order."}
    snapshot(repo, changed if "tools.json" in example else GET)
    return run(repo, listed=changed)


def as_answer_to_a_bad_call(repo, example):
    suite = "cases:\n- {name: a, tool: get_order, expect: {error: true}}"
    return run(repo, suite, f"def call(name, arguments): return {json.loads(example)!r}")


SCENES = {
    "server-not-a-refusal": as_answer_to_a_bad_call,
    "server-accepts-invalid": acting("", "probe: [get_order]\n" + CASES),
    "server-error-as-success": acting(
        'def call(name, arguments): return text("Error: order A-1001 not found")'
    ),
    "server-fault": acting("def call(name, arguments): sys.exit(1)"),
    "server-stdout-junk": acting('print("Server ready", flush=True)'),
    "server-case-failed": lambda repo, example: run(repo, f"cases:\n{example}"),
    "server-path-coverage": run,
    "server-missing-text": as_result,
    "server-output-schema": as_result,
    "server-listing": as_capabilities,
    "server-golden": with_golden,
    "server-breaking-change": new_parameter,
    "server-drift": changed_server,
}
