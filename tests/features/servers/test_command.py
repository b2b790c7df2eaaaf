import json

import pytest
import yaml
from jsonschema import Draft202012Validator

from tests.server_support import EXAMPLE, flag, scripted, tool
from tests.support import PROJECT, findings_of, rules_in, run_cli

ROOM = {"room_id": {"type": "string"}}
GET = tool("get_room", ROOM, ["room_id"])
CASE = {"name": "lobby", "tool": "get_room", "arguments": {"room_id": "1"}}
COVERAGE = "server-path-coverage"


@pytest.fixture
def serve(tmp_path):
    return lambda body="", tools=(GET,): flag(scripted(tmp_path, body, list(tools)))


def suite(repo, *cases, **more):
    repo.write("server-tests.yaml", yaml.safe_dump({"cases": list(cases), **more}))


def answering(expression):
    return f"call = lambda name, arguments: {expression}"


def test_the_example_server_passes_its_cases_and_matches_its_snapshot():
    folder = PROJECT / "examples/server"
    report = run_cli("server", "test", folder, *flag(EXAMPLE), "--strict", "--format", "json").json
    [server] = report["servers"]
    assert (report["findings"], server["drift"], server["path_coverage"]) == ([], [], 1)
    assert {case["status"] for case in server["cases"]} == {"passed"}
    assert run_cli("errors", folder, "--format", "json").json["findings"] == []


def test_a_snapshot_is_written_once_then_compared(repo, serve):
    assert repo.run("server", "snapshot", *serve()).status == 0
    saved = repo.read("tools.json")
    assert repo.report("server", "snapshot", *serve())["findings"] == []
    reworded = serve(tools=[{**GET, "description": "Other."}])
    assert rules_in(repo.report("server", "snapshot", *reworded)) == ["server-drift"]
    narrowed = serve(tools=[tool("get_room")])
    result = repo.run("server", "snapshot", *narrowed)
    assert (result.status, repo.read("tools.json")) == (1, saved)
    assert "`room_id` was removed" in result.stdout
    assert repo.run("server", "snapshot", "--update", *narrowed).status == 0
    assert "room_id" not in repo.read("tools.json")


def test_another_file_is_never_replaced(repo, serve):
    repo.write("tools.json", '{"mine": 1}')
    suite(repo, {**CASE, "golden": "tools.json"})
    assert repo.run("server", "snapshot", "--update", *serve()).status == 1
    assert repo.run("server", "test", "--update", *serve()).status == 1
    assert repo.read("tools.json") == '{"mine": 1}'


def test_a_committed_snapshot_is_compared_with_the_base_without_a_server(repo):
    repo.write("api/tools.json", {"skillguard_snapshot": 1, "tools": [GET, tool("ping")]})
    repo.commit()
    repo.write("api/tools.json", {"skillguard_snapshot": 1, "tools": [GET]})
    report = repo.report("check", "--base", "HEAD")
    [finding] = findings_of(report, "server-breaking-change")
    assert (finding["severity"], finding["new"], report["verdict"]) == ("error", True, "no-go")
    assert "the tool was removed" in repo.run("check", "--base", "HEAD", "--format=markdown").stdout
    repo.write("skillguard.toml", '[servers]\naccept_breaking = ["ping"]')
    [finding] = findings_of(repo.report("check", "--base", "HEAD"), "server-breaking-change")
    assert finding["severity"] == "info"


def test_cases_without_a_server_are_not_tested(repo):
    suite(repo, CASE)
    report = repo.report("check")
    assert [gap["kind"] for gap in report["not_tested"]] == ["servers"]
    assert (report["verdict"], repo.run("check", "--strict").status) == ("go", 1)
    assert "no server was named" in repo.run("server", "test").stderr


@pytest.mark.parametrize(
    ("answer", "expect", "rule"),
    [
        ('text("free")', {"text": "free"}, None),
        ('text("taken")', {"text": "free"}, "server-case-failed"),
        ('text("free")', {"error": True}, "server-case-failed"),
        ('text("x", structuredContent={"a": 1, "b": 2})', {"structured": {"a": 1}}, None),
        (
            'text("x", structuredContent={"a": True})',
            {"structured": {"a": 1}},
            "server-case-failed",
        ),
        ('text("Room 1 was not found")', {"error": True}, "server-error-as-success"),
        ('text("Error: no such room")', {}, "server-error-as-success"),
        ('text(json.dumps({"success": False}))', {}, "server-error-as-success"),
        ('text("Error: line 1 of the log")', {"text": "line 1"}, None),
        ('text("Oh\\n    at get (/a.js:1:2)", True)', {"error": True}, "error-leak"),
        ('{"code": -32602, "message": "Bad room_id"}', {"error": "invalid"}, None),
        ('print("hello") or text("free")', {}, "server-stdout-junk"),
    ],
)
def test_expectations(repo, serve, answer, expect, rule):
    suite(repo, {**CASE, "expect": expect})
    report = repo.report("server", "test", *serve(answering(answer)))
    assert rules_in(report, "error") == ([rule] if rule else [])


@pytest.mark.parametrize(
    ("more", "words"), [("", "gave no"), (', structuredContent={"beds": "2"}', "$.beds")]
)
def test_the_output_schema(repo, serve, more, words):
    schema = {"type": "object", "properties": {"beds": {"type": "integer"}}}
    suite(repo, CASE)
    server = serve(answering(f'text("x"{more})'), [{**GET, "outputSchema": schema}])
    [finding] = findings_of(repo.report("server", "test", *server), "server-output-schema")
    assert words in finding["message"]


def test_goldens_with_masks(repo, serve):
    def server(beds):
        body = f'{{"at": time.time(), "note": f"by pid {{os.getpid()}}", "beds": {beds}}}'
        return serve(answering(f"text(json.dumps({body}))"))

    case = {**CASE, "golden": "golden/lobby.json", "mask": {"patterns": [r"pid \d+"]}}
    suite(repo, case, mask={"fields": ["at"]})
    assert rules_in(repo.report("server", "test", *server(2)), "error") == ["server-golden"]
    assert repo.run("server", "test", "--update", *server(2)).status == 0
    assert repo.run("server", "test", *server(2)).status == 0
    [finding] = findings_of(repo.report("server", "test", *server(3)), "server-golden")
    assert "`$.content[0].json.beds` is `3`, not `2`" in finding["message"]


def test_bad_calls_go_only_to_allowed_tools(repo, serve, tmp_path):
    log = tmp_path / "calls"
    body = answering(f'open({str(log)!r}, "a").write(name + " ") and text("done")')
    server = serve(body, [GET, tool("delete_room", ROOM, ["room_id"])])
    assert repo.report("server", "test", *server)["not_tested"]
    assert not log.exists()
    report = repo.report("server", "test", "--probe", "get_*", *server)
    assert set(log.read_text().split()) == {"get_room"}
    assert rules_in(report) == ["server-accepts-invalid", COVERAGE]
    states = {row["tool"]: row["invalid"] for row in report["servers"][0]["paths"]}
    assert states == {"get_room": "failed", "delete_room": "not-tested"}


def test_path_coverage_can_be_a_gate(repo, serve):
    suite(repo, CASE)
    assert rules_in(repo.report("server", "test", *serve()), "warning") == [COVERAGE]
    repo.write("skillguard.toml", "[servers]\nmin_path_coverage = 0.5")
    [finding] = repo.report("server", "test", *serve())["findings"]
    assert (finding["severity"], finding["message"][:3]) == ("error", "33%")


def test_a_misspelt_tool_does_not_pass_for_an_expected_error(repo, serve):
    suite(repo, {**CASE, "tool": "get_rom", "expect": {"error": True}})
    [finding] = findings_of(repo.report("server", "test", *serve()), "server-case-failed")
    assert "it has `get_room`" in finding["message"]


def test_a_hang_is_a_finding_and_later_cases_are_not_run(repo, serve):
    suite(repo, {**CASE, "timeout": 0.2}, {**CASE, "name": "next"})
    report = repo.report("server", "test", *serve(answering("time.sleep(60)")))
    assert rules_in(report) == ["server-fault"]
    assert [case["status"] for case in report["servers"][0]["cases"]] == ["failed", "not-run"]


def test_seed_files_arrive_as_absolute_paths_that_no_report_shows(repo, serve):
    repo.write("seed.txt", "nine rooms")
    suite(repo, {**CASE, "expect": {"text": "ten"}}, files={"SEED": "seed.txt"})
    body = answering('text(open(os.environ["SEED"]).read() + os.environ["SEED"], True)')
    output = repo.run("server", "test", "--format", "json", *serve(body)).stdout
    assert "nine rooms<root>" in output
    assert str(repo.path) not in output


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ({"version": 2, "novel": 1}, "format 2"),
        ({"cases": []}, "tests nothing"),
        ({"cases": [{**CASE, "expects": {}}]}, "`expects` is not known"),
        ({"cases": [CASE, CASE]}, "already used"),
        ({"cases": [{**CASE, "golden": "../outside.json"}]}, "not among"),
        ({"cases": [{**CASE, "mask": {"patterns": ["("]}}]}, "not a regular expression"),
        ({"cases": [CASE], "env": {"NODE_OPTIONS": "-r ./x"}}, "only a flag"),
        ({"cases": [CASE], "files": {"SEED": "gone.json"}}, "does not exist"),
    ],
)
def test_a_bad_file_of_cases(repo, content, words):
    repo.write("server-tests.yaml", yaml.safe_dump(content))
    [finding] = repo.report("server", "test", "--server", "never-started")["findings"]
    assert (finding["rule"], words in finding["message"]) == ("file-invalid", True)


@pytest.mark.parametrize(
    "flags",
    [
        ["--server", "A=1 python x.py"],
        ["--server", "python 'x.py"],
        ["--server-url", "localhost:80"],
        ["--server", "x", "--server-env", "SKILLGUARD_UNSET"],
    ],
)
def test_bad_flags(repo, flags):
    result = repo.run("server", "test", *flags)
    assert (result.status, flags[-2] in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("name", "example"),
    [
        ("server-tests", "server-tests.yaml"),
        ("server-snapshot", "tools.json"),
        ("server-golden", "golden/shipped-order.json"),
    ],
)
def test_the_published_schemas(name, example):
    schema = json.loads((PROJECT / f"docs/schemas/{name}.schema.json").read_text())
    content = yaml.safe_load((PROJECT / "examples/server" / example).read_text())
    assert Draft202012Validator(schema).is_valid(content)
    assert not Draft202012Validator(schema).is_valid({**content, "misspelt": 1})


@pytest.mark.parametrize(
    ("server", "header", "value", "cause"),
    [
        ("--server", "X-Key=KEY", "open sesame", "needs --server-url"),
        ("--server-url", "X Key=KEY", "open sesame", "a name that HTTP does not allow"),
        ("--server-url", "X-Key=KEY", "open sesame\nmore", "cannot be sent as a header"),
    ],
)
def test_an_unusable_header_is_a_usage_error(repo, monkeypatch, server, header, value, cause):
    monkeypatch.setenv("KEY", value)
    target = "server" if server == "--server" else "http://127.0.0.1:0/mcp"
    result = repo.run("server", "test", server, target, "--server-header", header)
    assert result.status == 2
    assert cause in result.stderr
    assert "sesame" not in result.stderr
