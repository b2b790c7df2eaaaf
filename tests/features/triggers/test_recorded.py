import json

import jsonschema
import pytest

from skillguard.clients.models.chat import Reply
from skillguard.features.triggers.recorded_file import filed_as
from tests.agent_support import as_lines, claude_stream, codex_stream, stand_in
from tests.model_support import Http, ModelServer, calls
from tests.support import PROJECT

SKILLS = {
    "pdf-forms": "Fills in PDF forms from a table of values. Use to complete a PDF form.",
    "pdf-merge": "Merges PDF files and PDF forms into one PDF. Use to join or split PDF pages.",
    "sql-tuning": "Speeds up slow SQL queries with indexes. Use to read a database query plan.",
    "trip-planner": "Plans holidays, with flights and hotels. Use for a travel itinerary.",
}
ASKS = {
    "pdf-forms": "sort out my tax paperwork",
    "pdf-merge": "staple these scans together",
    "sql-tuning": "the orders page takes a minute",
    "trip-planner": "three days in Porto",
}
FORMS = "skills/pdf-forms"
RECORDING = f"{FORMS}/evals/recordings/triggers.jsonl"


def label(repo, name, *more):
    queries = [{"query": ask, "should_trigger": owner == name} for owner, ask in ASKS.items()]
    repo.write(f"skills/{name}/evals/triggers.yaml", {"version": 1, "queries": [*queries, *more]})


@pytest.fixture
def catalogue(repo):
    for name, description in SKILLS.items():
        repo.skill(name, description)
        label(repo, name)
    return repo


def knows(request):
    """Right on queries that share no word with a description, where an estimate is lost."""
    owners = [name for name, ask in ASKS.items() if ask == request.messages[1].content]
    return calls("Skill", skill=owners[0]) if owners else "none"


@pytest.fixture
def server():
    with ModelServer(knows) as running:
        yield running


def record(repo, server, *arguments, runs=1, provider="openai"):
    server.requests.clear()
    flags = [*server.flags(provider), *(["--runs", runs] if runs else []), "--format", "json"]
    return repo.run("triggers", *arguments, "--record", *flags)


def sections(report):
    return {skill["name"]: skill.get("triggers") for skill in report["skills"]}


def replayed(repo):
    found = sections(repo.report("triggers"))
    return sorted(name for name in found if found[name] and found[name]["evidence"] == "replayed")


def asked(server):
    return [request.messages[1].content for request in server.requests]


def rows(repo):
    return [json.loads(line) for line in repo.read(RECORDING).splitlines()]


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_recorded_answers_replace_the_estimate(catalogue, server, provider):
    live = record(catalogue, server, FORMS, runs=None, provider=provider)
    report = catalogue.report("triggers", FORMS)
    section = sections(report)["pdf-forms"]
    assert (live.status, live.json) == (0, report)
    assert (section["router"], section["evidence"]) == ("recorded", "replayed")
    assert (section["tp"], section["tn"], section["fp"], section["fn"]) == (1, 3, 0, 0)
    assert asked(server).count(ASKS["pdf-forms"]) == 3
    assert {case["query"] for case in report["skills"][0]["edge_cases"]} & set(asked(server))
    assert not any(case.get("estimated") for case in report["skills"][0]["edge_cases"])


def test_the_model_sees_what_a_client_shows_and_no_more(catalogue, server):
    catalogue.skill("manual", "Deploys by hand.", extra="disable-model-invocation: true")
    record(catalogue, server, FORMS)
    shown = server.requests[0].messages[0].content
    assert all(description in shown for description in SKILLS.values())
    assert "Deploys by hand" not in shown
    assert "List the form's fields" not in shown


def test_half_of_the_runs_fire_and_disagreement_is_reported(catalogue, server):
    replies = {ASKS["pdf-forms"]: ["pdf-forms", "none"], ASKS["pdf-merge"]: ["none", "none"]}
    server.script = lambda request: (replies.get(request.messages[1].content) or ["none"]).pop()
    queries = sections(record(catalogue, server, FORMS, runs=2).json)["pdf-forms"]["queries"]
    seen = {q["query"]: (q["fired"], q["score"], q.get("unstable", False)) for q in queries}
    assert seen[ASKS["pdf-forms"]] == (True, 0.5, True)
    assert seen[ASKS["pdf-merge"]] == (False, 0.0, False)


def test_an_edit_makes_stale_only_that_skill_and_its_rivals(catalogue, server):
    record(catalogue, server)
    assert asked(server).count(ASKS["pdf-forms"]) == 1
    assert replayed(catalogue) == sorted(SKILLS)
    catalogue.skill("sql-tuning", SKILLS["sql-tuning"], body="Another body altogether.\n")
    catalogue.skill("pdf-merge", SKILLS["pdf-merge"] + " Keeps bookmarks.")
    assert replayed(catalogue) == ["sql-tuning", "trip-planner"]
    assert catalogue.run("triggers").status == 0
    assert "--record" in catalogue.run("triggers").stdout
    untouched = catalogue.read("skills/sql-tuning/evals/recordings/triggers.jsonl")
    refreshed = record(catalogue, server)
    assert "its rival `pdf-merge` changed" in refreshed.stderr
    assert "sql-tuning/SKILL.md" not in refreshed.stderr
    assert catalogue.read("skills/sql-tuning/evals/recordings/triggers.jsonl") == untouched
    assert replayed(catalogue) == sorted(SKILLS)
    assert len({row.get("context") for row in rows(catalogue)[1:]}) == 1


def test_a_newcomer_matters_only_to_skills_that_it_resembles(catalogue, server):
    record(catalogue, server)
    catalogue.skill("sql-indexes", "Adds indexes for slow SQL queries in a database.")
    catalogue.git("add", "-A")
    catalogue.git("mv", FORMS, "skills/moved")
    assert replayed(catalogue) == ["pdf-forms", "pdf-merge", "trip-planner"]


def test_editing_the_skill_that_took_a_query_asks_that_query_again(catalogue, server):
    server.script = lambda r: "sql-tuning" if r.messages[1].content == ASKS["pdf-forms"] else "none"
    assert record(catalogue, server, FORMS).status == 1
    catalogue.skill("sql-tuning", SKILLS["sql-tuning"] + " Only that.")
    server.script = knows
    assert record(catalogue, server, FORMS).status == 0
    assert asked(server) == [ASKS["pdf-forms"]]


def test_only_new_queries_and_further_runs_are_asked(catalogue, server):
    record(catalogue, server, FORMS)
    first, total = catalogue.read(RECORDING), len(server.requests)
    draft = {"query": "a draft", "should_trigger": True, "draft": True}
    label(catalogue, "pdf-forms", {"query": "a new one", "should_trigger": False}, draft)
    assert replayed(catalogue) == []
    record(catalogue, server, FORMS, runs=None)
    assert set(asked(server)) == {"a new one"}
    label(catalogue, "pdf-forms")
    record(catalogue, server, FORMS)
    assert (asked(server), catalogue.read(RECORDING)) == ([], first)
    record(catalogue, server, FORMS, runs=2)
    assert len(server.requests) == total


@pytest.mark.parametrize(
    "failure", [Http(401), Http(500), "I love forms!", Reply("pdf-forms", finish="length"), ""]
)
def test_a_failed_call_is_never_recorded_as_not_firing(catalogue, server, failure):
    server.script = failure
    result = record(catalogue, server, FORMS)
    assert (result.status, result.stdout) == (2, "")
    assert not (catalogue.path / RECORDING).exists()


@pytest.mark.parametrize(
    "said", ["`PDF-Forms`.", '{"skill": "pdf-forms"}', "<think>none?</think>\npdf-forms"]
)
def test_a_model_with_no_tools_may_answer_in_words(catalogue, server, said):
    def answer(request):
        if request.tools:
            return Http(400, "this model does not support tools")
        return "None of them." if knows(request) == "none" else said

    server.script = answer
    assert sections(record(catalogue, server, FORMS).json)["pdf-forms"]["recall"] == 1


def test_a_model_that_reasons_is_given_room(catalogue, server):
    server.script = lambda r: (
        knows(r) if r.parameters["max_tokens"] > 999 else Reply(finish="length")
    )
    result = record(catalogue, server, FORMS, "--concurrency", 1)
    assert sections(result.json)["pdf-forms"]["recall"] == 1
    assert len(asked(server)) == len(set(asked(server))) + 1


def test_the_dry_run_counts_exactly_and_the_budget_resumes(catalogue, server):
    dry = record(catalogue, server, FORMS, "--dry-run", runs=2)
    assert (dry.status, server.requests) == (0, [])
    assert not (catalogue.path / RECORDING).exists()
    assert record(catalogue, server, FORMS, "--max-calls", 5, runs=2).status == 2
    assert len(server.requests) == 5
    assert replayed(catalogue) == []
    record(catalogue, server, FORMS, runs=2)
    assert f"{5 + len(server.requests)} calls needed" in dry.stderr
    assert replayed(catalogue) == ["pdf-forms"]


def test_shards_share_the_recording_out(catalogue, server):
    record(catalogue, server, "--shard", "1/2")
    assert 0 < len(replayed(catalogue)) < len(SKILLS)
    record(catalogue, server, "--shard", "2/2")
    assert replayed(catalogue) == sorted(SKILLS)


def test_a_base_revision_replays_its_own_recording(catalogue, server):
    record(catalogue, server, FORMS)
    catalogue.commit()
    catalogue.skill("pdf-forms", SKILLS["pdf-forms"] + " Rarely.")
    server.script = "none"
    record(catalogue, server, FORMS)
    assert catalogue.run("triggers", FORMS, "--base", "HEAD").status == 1


def test_a_broken_recording_is_a_finding_and_is_not_overwritten(catalogue, server):
    catalogue.write(RECORDING, "<<<<<<< HEAD\n")
    findings = catalogue.report("triggers")["findings"]
    assert [f["path"] for f in findings if f["rule"] == "file-invalid"] == [RECORDING]
    assert "merge conflict" in record(catalogue, server).stderr
    assert catalogue.read(RECORDING) == "<<<<<<< HEAD\n"


@pytest.mark.parametrize(
    ("flags", "folder", "stream"),
    [
        (["--provider", "claude-code"], ".claude/skills", claude_stream),
        (["--provider", "codex"], ".agents/skills", codex_stream),
        (["--skills-folder", "own/skills"], "own/skills", claude_stream),
    ],
)
def test_an_agent_is_given_the_skills_and_the_bare_query(
    catalogue, tmp_path, flags, folder, stream
):
    body = f"""
assert sorted(os.listdir({folder!r})) == {sorted(SKILLS)!r}
assert {SKILLS["pdf-forms"]!r} in open({folder + "/pdf-forms/SKILL.md"!r}).read()
fires = sys.stdin.buffer.read() == {ASKS["pdf-forms"].encode()!r}
print({as_lines(stream("pdf-forms"))!r} if fires else {as_lines(stream())!r})
"""
    command = ["--command", stand_in(tmp_path, body), "--runs", 1]
    section = sections(catalogue.report("triggers", FORMS, "--record", *flags, *command))
    assert (section["pdf-forms"]["evidence"], section["pdf-forms"]["f1"]) == ("replayed", 1)


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        (["--record"], "no model is named"),
        (["--record", "--model", "m", "--base-url", "localhost:1"], "not an HTTP address"),
        (["--model", "m"], "do nothing on their own"),
        (["--record", "--runs", "0"], "whole number"),
        (["--record", "--command", "x", "--skills-folder", "../up"], "leads out"),
    ],
)
def test_bad_flags_are_explained(catalogue, flags, says):
    result = catalogue.run("triggers", *flags)
    assert result.status == 2
    assert says in result.stderr


def test_a_credential_in_a_query_stays_out_of_the_recording():
    token = "ghp_" + "q7Lm2Zr9Xv4Bn8Kt1Wc5Yh3Jd6Fs0Pg7Ua2E"
    assert "ghp_" not in filed_as(f"is {token} valid?")
    assert filed_as(f"is {token} valid?") != filed_as(f"is {token} old?")


def test_recordings_match_their_schema(catalogue, server):
    schema = json.loads((PROJECT / "docs/schemas/trigger-recording.schema.json").read_text())
    record(catalogue, server, FORMS)
    for row in rows(catalogue):
        jsonschema.validate(row, schema)
    assert row["scripted"] is True
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(row | {"chose": ["pdf-forms"]}, schema)
