import json

import pytest
from jsonschema import Draft202012Validator

from tests.model_support import ModelServer
from tests.support import PROJECT, findings_of, rules_in, run_cli
from tests.traces_support import lines, load, message, result, use

BODY = """
## MUST NOT DO

- Write "various fixes".

## Output Template

1. **Summary**: one sentence.
2. **Rollout checklist**: the steps.
"""
GOOD = "## Summary\nFaster.\n\n## Rollout checklist\n- [ ] Back up\n"
OUTPUTS = "skills/notes/evals/outputs"
TRACE = "skills/notes/evals/traces/run.jsonl"


@pytest.fixture(autouse=True)
def _notes(repo):
    repo.skill("notes", body=BODY)


def section(report):
    return report["skills"][0]["outputs"]


def test_without_responses_nothing_is_claimed(repo):
    repo.skill("other")
    report = repo.report("outputs")
    assert [skill["outputs"] for skill in report["skills"]] == [{"evidence": "not-tested"}] * 2
    assert (report["verdict"], [len(gap["paths"]) for gap in report["not_tested"]]) == ("go", [2])
    assert repo.run("outputs", "--strict").status == 1


@pytest.mark.parametrize(
    ("text", "rules", "verdict"),
    [
        (GOOD, [], "go"),
        (" \n", ["output-empty"], "no-go"),
        (GOOD + "```python\npass  # placeholder\n```", ["output-sentinel"], "no-go"),
        (GOOD + "1. Identify the specific use case", ["output-generic-phrase"], "go"),
        (GOOD + "- Various fixes", ["output-must-not-broken"], "no-go"),
        (GOOD.replace("## Summary", ""), ["output-section-missing"], "go"),
        ("## Summary\nFaster.", ["output-essential-section-missing"], "no-go"),
    ],
)
def test_each_fault_has_its_weight(repo, text, rules, verdict):
    repo.write(f"{OUTPUTS}/a.md", text)
    repo.write(f"{OUTPUTS}/README.md", "What these files are.")
    report = repo.report("outputs")
    assert (rules_in(report), report["verdict"], report["skills"][0]["verdict"]) == (
        rules,
        verdict,
        verdict,
    )
    assert section(report)["total"] == 1


def test_an_estimate_only_warns(repo):
    repo.skill("notes", body="## MUST DO\n\n- Include a rollback plan.\n")
    repo.write(f"{OUTPUTS}/a.md", "Apply it on Monday.")
    report = repo.report("outputs")
    assert (rules_in(report, "warning"), report["verdict"]) == (["output-must-do-missed"], "go")


def test_a_skill_with_no_template_requires_no_sections(repo):
    repo.skill("notes")
    repo.write(f"{OUTPUTS}/a.md", "Done.")
    assert section(repo.report("outputs"))["requirements"] == []


def test_settings_name_sections_and_a_least_number(repo):
    repo.write("skillguard.toml", '[outputs]\nrequired_sections = ["Risks"]\nmin_responses = 2\n')
    repo.write(f"{OUTPUTS}/a.md", "Done.")
    assert rules_in(repo.report("outputs")) == ["output-section-missing", "output-too-few"]


def test_json_files_hold_many_responses(repo):
    rows = [{"prompt": "p", "Response": GOOD}, {"output": GOOD + "Various fixes"}]
    repo.write(f"{OUTPUTS}/a.jsonl", lines(rows).encode("utf-16"))
    repo.write(f"{OUTPUTS}/b.json", {"responses": rows})
    repo.write(f"{OUTPUTS}/c.jsonl", lines(rows) + "{")
    report = repo.report("outputs")
    assert (section(report)["compliant"], section(report)["total"]) == (2, 4)
    assert [f["line"] for f in findings_of(report, "output-must-not-broken")] == [2, 7]
    assert [f["line"] for f in findings_of(report, "file-invalid")] == [3]


def test_the_schema_describes_a_response():
    schema = json.loads((PROJECT / "docs/schemas/response.schema.json").read_text())
    assert Draft202012Validator(schema).is_valid([{"prompt": "p", "response": "r"}])
    assert not Draft202012Validator(schema).is_valid({"prompt": "p"})


def test_only_a_workspaces_latest_runs_with_the_skill_count(repo):
    home = "skills/notes-workspace"
    repo.write(f"{home}/iteration-9/eval-a/with_skill/outputs/r.md", "")
    repo.write(f"{home}/iteration-10/eval-a/without_skill/outputs/r.md", "")
    repo.write(f"{home}/iteration-10/eval-a/with_skill/run-1/outputs/r.md", GOOD)
    repo.write(f"{home}/iteration-10/eval-b/with_skill/outputs/r.md", "See the file.")
    repo.write(f"{home}/iteration-10/eval-b/with_skill/outputs/notes.pdf", b"%PDF\0")
    report = repo.report("outputs")
    assert (rules_in(report), section(report)["total"]) == ([], 2)
    assert section(report)["requirements"][0]["cannot_tell"] == 1


def test_responses_may_be_named(repo, tmp_path):
    (tmp_path / "reply.txt").write_text("Various fixes")
    assert repo.run("outputs", "skills/notes", "--responses", tmp_path / "reply.txt").status == 1
    repo.skill("other")
    assert "needs one skill" in repo.run("outputs", "--responses", tmp_path / "reply.txt").stderr


def test_an_answer_in_a_trace_is_cited_and_never_quoted(repo):
    answer = message("assistant", GOOD + "Various fixes for Bluebird")
    later = [message("user", "Thanks"), message("assistant", "Any time.")]
    repo.write(TRACE, lines([*load("notes", BODY), answer, *later]))
    report = repo.report("outputs")
    assert [(f["rule"], f["path"], f["line"]) for f in report["findings"]] == [
        ("output-must-not-broken", TRACE, 4)
    ]
    assert "Bluebird" not in json.dumps(report)


@pytest.mark.parametrize(
    "records",
    [
        [*load("notes", BODY), message("assistant", "Which version?")],
        [*load("notes", "An older text."), message("assistant", "Done.")],
        [
            *load("notes", BODY),
            use("1", "Write", {"path": "n.md", "content": GOOD}),
            result("1", "ok"),
            message("assistant", "Done."),
        ],
    ],
    ids=["a question", "an older skill", "written to a file"],
)
def test_a_trace_is_not_blamed_unfairly(repo, records):
    repo.write(TRACE, lines(records))
    report = repo.report("outputs")
    assert (rules_in(report), section(report)["total"]) == ([], 1)


def test_a_trace_of_another_skill_gives_no_response(repo):
    repo.write(TRACE, lines([*load("other", "Hello."), message("assistant", "Various fixes")]))
    assert section(repo.report("outputs")) == {"evidence": "not-tested"}


def test_with_a_base_only_what_is_new_blocks(repo):
    repo.write(f"{OUTPUTS}/old.md", "")
    repo.commit()
    repo.write(f"{OUTPUTS}/new.md", GOOD)
    outcome = repo.run("outputs", "--base", "HEAD")
    assert (outcome.status, "0/1 → 1/2" in outcome.stdout) == (0, True)
    repo.skill("notes", body=BODY + "3. **Email template**: to send.\n")
    assert repo.run("outputs", "--base", "HEAD").status == 1


def test_recording_replays_until_the_skill_changes(repo):
    repo.write(
        "skills/notes/evals/evals.json",
        {"evals": [{"id": 1, "prompt": "Notes for v2", "expectations": ["x"]}]},
    )
    with ModelServer(lambda request: GOOD) as server:
        record = ("outputs", "--record", *server.flags("openai"))
        assert (repo.run(*record, "--dry-run").status, server.requests) == (0, [])
        assert repo.run(*record).status == 0
        system, user = server.requests[0].messages
        assert ("Rollout checklist" in system.content, user.content) == (True, "Notes for v2")
        assert section(repo.report("outputs"))["responses"][0]["scripted"]
        repo.skill("notes", body=BODY + "\nBe brief.\n")
        report = repo.report("outputs")
        assert (rules_in(report), section(report)["evidence"]) == (
            ["output-recording-stale"],
            "not-tested",
        )
        repo.run(*record)
    assert (len(server.requests), section(repo.report("outputs"))["total"]) == (2, 1)


def test_recording_needs_a_task(repo):
    with ModelServer([]) as server:
        outcome = repo.run("outputs", "--record", *server.flags("openai"))
    assert (outcome.status, "--prompt" in outcome.stderr) == (2, True)


def test_the_example_shows_compliance_in_its_comment():
    outcome = run_cli("outputs", PROJECT / "examples", "--format", "markdown")
    assert (outcome.status, "Output compliance" in outcome.stdout) == (0, True)
