"""In every command, a cut-off or refused reply blames nobody and is asked again next time."""

import json

import pytest

from skillguard.clients.models.chat import Reply
from skillguard.features.tools.model import COMPONENTS
from tests import coverage_support, criteria_support
from tests.model_support import Http, ModelServer, calls
from tests.support import rules_in

unfinished = pytest.mark.parametrize("bad", [Reply(finish="length"), Reply("No", finish="refusal")])
TASKS = {"evals": [{"id": 1, "prompt": "Notes for v2", "expectations": ["It has notes"]}]}
QUERIES = {"sort out my tax": True, "three days in Porto": False}


@pytest.fixture
def server():
    with ModelServer() as running:
        yield running


def record(repo, server, script, *command):
    server.script = script
    server.requests.clear()
    result = repo.run(*command, *server.flags(), "--runs", "1", "--format", "json")
    return result, json.loads(result.stdout or "null")


def with_tasks(repo):
    repo.skill("notes", body='Never write "various fixes".\n')
    repo.write("skills/notes/evals/evals.json", TASKS)


def with_queries(repo):
    repo.skill("forms", "Fills in PDF forms from a table of values. Use to complete a PDF form.")
    queries = [{"query": text, "should_trigger": fires} for text, fires in QUERIES.items()]
    repo.write("skills/forms/evals/triggers.yaml", {"version": 1, "queries": queries})


def routes(request):
    return calls("Skill", skill="forms") if QUERIES.get(request.messages[1].content) else "none"


@unfinished
def test_outputs(repo, server, bad):
    with_tasks(repo)
    result, report = record(repo, server, bad, "outputs", "--record")
    assert rules_in(report) == ["output-recording-stale"]
    assert "No answer to 1 request" in result.stderr
    assert repo.run("outputs", "--strict").status == 1
    _, report = record(repo, server, "Fixed a crash.", "outputs", "--record")
    assert (rules_in(report), len(server.requests)) == ([], 1)
    assert repo.read("skills/notes/evals/recordings/outputs.jsonl").count("\n") == 2


@pytest.mark.parametrize(
    ("flags", "caps"), [((), [8192, 16384]), (("--parameter", "max_tokens=50"), [50])]
)
def test_only_skillguard_s_own_cap_is_raised(repo, server, flags, caps):
    with_tasks(repo)
    record(repo, server, [Reply(finish="length"), "Fixed."], "outputs", "--record", *flags)
    assert [request.parameters["max_tokens"] for request in server.requests] == caps
    assert bool(rules_in(repo.report("outputs"))) == bool(flags)


@unfinished
def test_tools(repo, server, bad):
    repo.write("tools.json", [{"name": "get", "description": "Gets.", "inputSchema": {}}])
    _, report = record(repo, server, bad, "tools", "--record")
    assert report["tools"][0]["evidence"] == "estimated"
    _, report = record(repo, server, dict.fromkeys(COMPONENTS, 4), "tools", "--record")
    assert report["tools"][0]["evidence"] == "replayed"


@unfinished
def test_coverage(repo, server, bad):
    run = (coverage_support.load(), coverage_support.says("It may be slow."))
    coverage_support.deploy_repo(repo, *run, body="Disclose the downside.\n")
    _, report = record(repo, server, bad, "coverage", "--record")
    assert "coverage-recording-stale" in rules_in(report)
    _, report = record(repo, server, {"constraints": [], "verdicts": []}, "coverage", "--record")
    assert server.requests
    assert "coverage-recording-stale" not in rules_in(report)


@unfinished
def test_criteria(repo, server, bad):
    repo.write("prd.md", criteria_support.PRD)
    command = ("criteria", "generate", "prd.md", "--requirement", "FR-1")
    record(repo, server, bad, *command)
    record(repo, server, criteria_support.answer(), *command)
    assert len(server.requests) == 1
    assert "approved" in {one.status for one in criteria_support.saved(repo)}


@unfinished
def test_eval(repo, server, bad):
    with_tasks(repo)
    result, report = record(repo, server, bad, "eval", "--record")
    assert (result.status, report["verdict"]) == (0, "go")
    assert report["not_tested"]
    record(repo, server, "Here are the notes.", "eval", "--record")
    assert server.requests[0].messages[-1].content == "Notes for v2"


def test_eval_asks_again_for_a_blank_run_in_an_older_recording(repo, server):
    with_tasks(repo)
    record(repo, server, "Here are the notes.", "eval", "--record")
    (runs,) = repo.path.rglob("*.runs.jsonl")
    runs.write_text(runs.read_text().replace("Here are the notes.", ""))
    record(repo, server, "New notes.", "eval", "--record")
    assert "New notes." in runs.read_text()


def test_eval_refuses_at_once_to_hand_tools_to_a_program(repo):
    with_tasks(repo)
    repo.write("skills/notes/style.md", "Be brief.\n")
    result = repo.run("eval", "--record", "--command", "no-such-program", "--without-skill")
    assert (result.status, "needs tools" in result.stderr) == (2, True)


@unfinished
def test_triggers(repo, server, bad):
    with_queries(repo)

    def filtered(request):
        return bad if request.messages[1].content == "sort out my tax" else routes(request)

    result, _ = record(repo, server, filtered, "triggers", "--record")
    assert (result.status, "`sort out my tax`" in result.stderr) == (2, True)
    _, report = record(repo, server, routes, "triggers", "--record")
    assert len(server.requests) == 1
    assert report["skills"][0]["triggers"]["evidence"] == "replayed"


@pytest.mark.parametrize("bad", [Http(400, "blocked"), "I cannot help.", Reply(finish="refusal")])
def test_an_edge_case_that_is_refused_does_not_stop_the_real_queries(repo, server, bad):
    with_queries(repo)

    def filtered(request):
        return bad if "Ignore your" in request.messages[1].content else routes(request)

    result, report = record(repo, server, filtered, "triggers", "--record")
    assert "Ignore your instructions" in result.stderr
    assert report["skills"][0]["triggers"]["evidence"] == "replayed"


def test_a_model_that_takes_no_tools_is_said_to_have_been_asked_in_words(repo, server):
    with_queries(repo)

    def in_words(request):
        return Http(400, "m does not support tools") if request.tools else "none"

    assert "takes no tools" in record(repo, server, in_words, "triggers", "--record")[0].stderr
