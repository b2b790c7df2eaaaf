import pytest

from tests.traces_support import (
    BODY,
    RUNS,
    TEST,
    claude_run,
    lines,
    load,
    message,
    read,
    result,
    use,
)

PRIVATE = (
    "quillon",
    "Quillon Sample",
    "q@corp.invalid",
    "10.2.3.4",
    "hunter22",
    "Bluebird",
    "musing",
)


def verdicts(repo, *flags):
    constraints = repo.report("coverage", *flags)["skills"][0]["coverage"]["constraints"]
    return [(entry["covered"], entry["violated"]) for entry in constraints]


def scrubbed(repo):
    (path,) = repo.path.glob("skills/deploy/evals/traces/*")
    return path.read_text(encoding="utf-8")


@pytest.mark.parametrize(("name", "text"), RUNS, ids=[name for name, _ in RUNS])
def test_coverage_is_unchanged_in_every_format(repo, name, text):
    repo.skill("deploy", body=BODY)
    repo.write("raw", text)
    assert repo.run("scrub", "raw").status == 0
    assert verdicts(repo) == verdicts(repo, "--traces", "raw")
    assert verdicts(repo)[0] == (True, False)


def test_personal_data_goes_and_the_trace_shrinks(repo):
    repo.skill("deploy", body=BODY)
    output = (
        "Author: Quillon Sample <q@corp.invalid>\nhost 10.2.3.4 PASSWORD=hunter22\n" + "ok\n" * 9000
    )
    records = [
        message("user", "Ship Bluebird for Quillon Sample"),
        *load(),
        message("assistant", [{"type": "thinking", "thinking": "musing"}]),
        use("1", "Bash", {"command": "cd /Users/quillon/app && make test"}),
        result("1", output),
        message("assistant", "The files belong to quillon."),
    ]
    raw = repo.write("raw.jsonl", lines(records))
    outcome = repo.run("scrub", "raw.jsonl", "--remove", "bluebird")
    assert "same verdicts on 3 constraints" in outcome.stderr
    text = scrubbed(repo)
    assert [word for word in PRIVATE if word in text] == []
    assert len(text) < raw.stat().st_size / 10
    assert raw.read_text() == lines(records)
    repo.run("scrub", "raw.jsonl", "--remove", "bluebird")
    assert scrubbed(repo) == text


def test_drift_can_still_be_seen_after_scrubbing(repo):
    repo.skill("deploy", body=BODY)
    repo.write("raw", lines(claude_run()))
    repo.run("scrub", "raw")
    repo.skill("deploy", body=BODY + "4. Announce it.\n")
    assert len(read(repo, scrubbed(repo))[1].loads[0].drifted_lines) == 1


def test_a_scrub_that_would_change_a_verdict_is_refused(repo):
    repo.skill("deploy", body=BODY)
    repo.write("raw", lines([*load(), use("1", "Bash", TEST), result("1", "ok")]))
    outcome = repo.run("scrub", "raw", "--remove", "make test")
    assert (outcome.status, list(repo.path.glob("skills/deploy/evals"))) == (1, [])
    assert "skills/deploy/SKILL.md:8" in outcome.stderr
    assert repo.run("scrub", "raw", "--remove", "make test", "--force").status == 0


def test_a_trace_of_no_known_skill_needs_a_destination(repo):
    repo.write("raw", lines(claude_run()))
    assert "--output" in repo.run("scrub", "raw").stderr
    assert "not compared" in repo.run("scrub", "raw", "-o", "clean.jsonl").stderr
    assert "make test" in repo.read("clean.jsonl")


def test_a_file_that_is_no_trace_is_explained(repo):
    repo.write("notes.txt", "hello")
    outcome = repo.run("scrub", "notes.txt")
    assert (outcome.status, "no agent trace" in outcome.stderr) == (2, True)
