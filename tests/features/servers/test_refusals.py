"""A crash, an outage or a failed login is no refusal."""

import sys

import pytest

from tests.server_support import answering_calls_with, flag, run_cases, scripted, tool
from tests.support import findings_of

GET = tool("get_room", {"room_id": {"type": "string"}}, ["room_id"])
CALL = {"tool": "get_room", "arguments": {"room_id": "9"}}
ABSENT = {**CALL, "expect": {"error": "not-found"}}
RULE = "server-not-a-refusal"


def levels(report):
    return [finding["severity"] for finding in findings_of(report, RULE)]


@pytest.mark.parametrize("status", [400, 401, 403, 404, 429, 500, 503])
def test_a_bare_http_error(repo, status):
    with answering_calls_with(status, [GET]) as url:
        report, statuses = run_cases(repo, ("--server-url", url), ABSENT, probe="*")
    assert (set(statuses), len(statuses), report["verdict"]) == ({"failed"}, 4, "no-go")
    assert f"HTTP status {status}" in findings_of(report, RULE)[0]["message"]
    assert report["servers"][0]["errors"] == []


def test_a_refusal_may_come_with_status_400(repo):
    with answering_calls_with(400, [GET], {"code": -32602, "message": "No room 9"}) as url:
        assert run_cases(repo, ("--server-url", url), ABSENT)[1] == ["passed"]


@pytest.mark.parametrize(
    ("answer", "expect", "expected"),
    [
        ({"code": -32603, "message": "KeyError: 9"}, {"error": True, "text": "9"}, ["error"]),
        ({"code": -32603, "message": "Room 9 not found"}, {"error": "not-found"}, ["warning"]),
        ({"code": -32603, "message": "Room 9 not found"}, {"code": -32603}, []),
        ({"code": -32021, "message": "Needs sampling"}, {"error": True}, ["error"]),
        ({"code": -32002, "message": "Room 9 not found"}, {"error": "not-found"}, []),
        ("Cannot read properties of undefined (reading 'id')", {"error": True}, ["error"]),
        ("connect ECONNREFUSED 127.0.0.1:5432", {"error": "not-found"}, ["error"]),
        ("Request failed with status code 401", {"error": "invalid"}, ["error"]),
        ("Bad credentials", {"error": True}, ["warning"]),
        ("Bad credentials: sign in again", {"error": True, "text": "sign in"}, []),
        ("Invalid API key k-9", {"error": "invalid", "text": "invalid API key"}, []),
        ("Room 503 not found (HTTP 404)", {"error": "not-found"}, []),
        ("Error executing tool get_room: no room 9", {"error": "not-found"}, []),
    ],
)
def test_what_counts_as_a_refusal(repo, tmp_path, answer, expect, expected):
    reply = f"text({answer!r}, True)" if isinstance(answer, str) else repr(answer)
    server = flag(scripted(tmp_path, f"call = lambda *_: {reply}", [GET]))
    report, statuses = run_cases(repo, server, {**CALL, "expect": expect})
    assert (levels(report), statuses) == (expected, ["failed" if expected else "passed"])


def test_a_crash_that_the_python_sdk_hides(repo):
    source = (
        "from mcp.server import MCPServer\napp = MCPServer('rooms')\n"
        "@app.tool()\ndef get_room(room_id: str) -> str:\n    return {}[room_id]\napp.run()"
    )
    report, statuses = run_cases(repo, flag((sys.executable, "-c", source)), ABSENT, probe="*")
    assert (levels(report), statuses) == (["error"], ["failed", "passed", "passed", "failed"])
