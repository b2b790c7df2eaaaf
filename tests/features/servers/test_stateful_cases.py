"""Cases that answer the server, build on one another, and work in a scratch folder."""

import json
import sys

import pytest
import yaml

from tests.server_support import flag, peer, run_cases, scripted, tool
from tests.support import findings_of, rules_in

ECHO = "call = lambda name, arguments: text(json.dumps(arguments))"
CONFIRMING = """
from mcp.server import Server
from mcp.server.stdio import stdio_server
import anyio, mcp_types as types

async def listed(context, params):
    header = {"type": "number", "x-mcp-header": "Heat"}
    schemas = {"wipe": {}, "fire": {"properties": {"heat": header}}}
    tools = [types.Tool(name=n, input_schema={"type": "object", **s}) for n, s in schemas.items()]
    return types.ListToolsResult(tools=tools)

async def call(context, params):
    if not params.input_responses:
        form = {"type": "object", "properties": {"sure": {"type": "boolean"}}}
        asked = types.ElicitRequestFormParams(message="Wipe it all?", requested_schema=form)
        return types.InputRequiredResult(input_requests={"q": types.ElicitRequest(params=asked)})
    said = params.input_responses["q"].model_dump_json()
    return types.CallToolResult(content=[types.TextContent(type="text", text=said)])

async def main():
    server = Server("wiper", on_list_tools=listed, on_call_tool=call)
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())

anyio.run(main)
"""


def problems(report):
    return ["; ".join(case["problems"]) for case in report["servers"][0]["cases"]]


def ping(arguments=None, **more):
    return {"tool": "ping", "arguments": arguments or {}, **more}


def test_the_reference_server_asks_and_is_answered(repo):
    server = flag([str(peer("node_modules/.bin/mcp-server-everything"))])
    assert repo.run("server", "snapshot", *server).status == 0
    ask = {"tool": "trigger-elicitation-request"}
    sample = {"tool": "trigger-sampling-request", "arguments": {"prompt": "hello"}}
    research = {"tool": "simulate-research-query", "arguments": {"topic": "kilns"}}
    report, statuses = run_cases(
        repo,
        server,
        {**ask, "elicitation": {"content": {"name": "Ada"}}, "expect": {"text": "Ada"}},
        {**ask, "elicitation": "decline", "expect": {"text": "declined"}},
        {**sample, "sampling": {"text": "Salut", "message": "hello"}, "expect": {"text": "Salut"}},
        {"tool": "get-roots-list", "expect": {"text": "{seed}/docs"}},
        {"tool": "get-resource-reference", "expect": {"text": "plaintext resource"}},
        {**research, "expect": {"text": "kilns"}},
        roots=["docs"],
    )
    assert (set(statuses), rules_in(report)) == ({"passed"}, ["server-path-coverage"])
    # The tools that need a capability are no drift from a snapshot that was taken without it.
    assert report["servers"][0]["tools"] > len(json.loads(repo.read("tools.json"))["tools"])


def test_questions_and_a_dropped_tool_in_the_newest_revision(repo):
    sure = {"content": {"sure": True}, "message": "wipe"}
    report, _ = run_cases(
        repo,
        flag((sys.executable, "-c", CONFIRMING)),
        {"tool": "wipe", "elicitation": sure, "expect": {"text": '"sure":true'}},
        {"tool": "wipe"},
        {"tool": "wipe", "elicitation": [sure, "cancel"]},
        {"tool": "wipe", "elicitation": {**sure, "message": "forever"}},
    )
    assert problems(report) == [
        "",
        "was asked `Wipe it all?`, and has no answer under `elicitation`",
        "has an answer under `elicitation` that the server never asked for",
        "was asked a question that lacks `forever`",
    ]
    [dropped] = findings_of(report, "server-listing")
    assert "clients drop the tool `fire`" in dropped["message"]


def test_a_later_case_uses_what_an_earlier_one_saved(repo, tmp_path):
    save = {"id": "rooms[1].id", "code": {"regex": r"R-(\d+)"}}
    sent = {"id": 7, "note": "room 7, code 12", "other": "{text}"}
    report, statuses = run_cases(
        repo,
        flag(scripted(tmp_path, ECHO)),
        ping({"rooms": [{}, {"id": 7}], "note": "R-12"}, save=save),
        ping(
            {"id": "{id}", "note": "room {id}, code {code}", "other": "{text}"},
            expect={"text": {"equals": sent, "contains": "room {id}"}},
        ),
        ping(save={"id": "gone"}),
        ping({"id": "{id}"}),
        ping(),
    )
    assert statuses == ["passed", "passed", "failed", "not-run", "passed"]
    assert problems(report)[2] == "cannot save `id`: the result has no `gone`"


def test_each_run_gets_a_fresh_scratch_folder(repo, tmp_path):
    body = """
    def call(name, arguments):
        with open(os.environ["STORE"], "a") as store:
            store.write("+")
        return text(open(arguments["path"]).read() + arguments["path"] + sys.argv[1])
    """
    server = flag((*scripted(tmp_path, body), "{seed}"))
    case = ping({"path": "{seed}/db/a.txt"}, golden="a.json")
    suite = {"env": {"STORE": "{seed}/db/a.txt"}, "seed": {"files": {"db/a.txt": "0"}}}
    run_cases(repo, server, case, flags=["--update"], **suite)
    assert json.loads(repo.read("a.json"))["content"] == [{"lines": ["0+{seed}/db/a.txt{seed}"]}]
    assert run_cases(repo, server, case, **suite)[1] == ["passed"]


def test_embedded_text_is_read_but_never_taken_for_an_error(repo, tmp_path):
    page = {"type": "resource", "resource": {"uri": "log://1", "text": "Error: cone six"}}
    link = {"type": "resource_link", "name": "log", "uri": "log://2"}
    _, statuses = run_cases(
        repo,
        flag(scripted(tmp_path, f"call = lambda *_: {{'content': {[page, link]}}}")),
        ping(),
        ping(expect={"text": ["cone six", "log://2"]}),
        ping(expect={"text": {"excludes": "cone six"}}),
    )
    assert statuses == ["passed", "passed", "failed"]


def test_the_file_chooses_the_revision_and_a_flag_wins(repo, tmp_path):
    server = flag(scripted(tmp_path, tools=[tool("ping")]))
    assert run_cases(repo, server, ping(), protocol="2026-07-28")[1] == ["not-run"]
    flags = ["--server-protocol", "2025-06-18"]
    assert run_cases(repo, server, ping(), flags=flags, protocol="2026-07-28")[1] == ["passed"]


@pytest.mark.parametrize(
    ("first", "more", "words"),
    [
        (ping({"a": "{id}"}, save={"id": "id"}), {}, "used before"),
        (ping(save={"idd": "id"}), {}, "no later case uses it"),
        (ping(save={"id": {"field": "a", "regex": "b"}}), {}, "from one place"),
        (ping(save={"seed": "a"}), {}, "the scratch folder"),
        (ping(), {"roots": ["{seed}/../home"]}, "in the scratch folder"),
        (ping(), {"seed": {"files": {"/a": ""}}}, "outside the fresh folder"),
        (ping(), {"capabilities": ["magic"]}, "magic"),
    ],
)
def test_a_bad_file(repo, first, more, words):
    cases = [{"name": "a", **first}, {"name": "b", **ping({"a": "{id}"})}]
    repo.write("server-tests.yaml", yaml.safe_dump({"cases": cases, **more}))
    [finding] = findings_of(repo.report("check"), "file-invalid")
    assert words in finding["message"]
