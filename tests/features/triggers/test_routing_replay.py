import itertools
from collections import defaultdict

import pytest

from tests.model_support import ModelServer, calls
from tests.support import findings_of, rules_in
from tests.triggers_support import (
    FORMS,
    PDF,
    PDF_POSITIVES,
    described_catalogue,
    new_findings,
    skill_in,
)


@pytest.fixture
def repo(repo):
    described_catalogue(repo)
    repo.write("skillguard.toml", "[triggers]\nmin_queries = 1\n")
    return repo


def record(repo, choose, runs=1):
    def answer(request):
        name = choose(request.messages[1].content)
        return calls("Skill", skill=name) if name else "none"

    with ModelServer(answer) as server:
        result = repo.run(
            "triggers", "skills/pdf", "--record", "--runs", runs, *server.flags("openai")
        )
    assert result.status in (0, 1), result.stderr


def rightly(query):
    return "pdf" if query in PDF_POSITIVES else None


def test_replayed_answers_face_the_gates_until_they_are_stale(repo):
    record(repo, lambda query: None)
    report = repo.report("triggers")
    assert skill_in(report, "pdf")["triggers"]["evidence"] == "replayed"
    assert rules_in(report, "error") == ["trigger-recall"]
    repo.skill("pdf", f"{PDF} Also crops pages.")
    report = repo.report("triggers")
    [stale] = findings_of(report, "trigger-recording-stale")
    assert "skillguard triggers skills/pdf --record" in stale["help"]
    assert (skill_in(report, "pdf")["triggers"]["evidence"], report["verdict"]) == (
        "estimated",
        "go",
    )
    assert rules_in(repo.report("triggers", "skills/pdf", "--strict"), "error") == [stale["rule"]]


def test_an_unstable_edge_case_blocks_only_under_strict(repo):
    turns = itertools.cycle(["pdf", None])
    record(repo, lambda query: next(turns) if query == "ok" else rightly(query), runs=2)
    assert rules_in(repo.report("triggers"), "warning") == ["edge-case-unstable"]
    assert rules_in(repo.report("triggers", "skills/pdf", "--strict"), "error") == [
        "edge-case-unstable"
    ]


def test_a_replayed_theft_blocks(repo):
    record(repo, rightly)
    repo.commit()
    repo.skill("forms", f"{FORMS} Also merges and splits PDF files.")
    record(repo, lambda query: "forms" if query in PDF_POSITIVES[:2] else rightly(query))
    [theft] = new_findings(repo.report("triggers", "--base", "HEAD"), "queries-stolen")
    assert theft["severity"] == "error"
    assert "`forms` take 2 of `pdf`'s 5 queries through" in theft["message"]


def test_a_broken_recording_is_a_finding_and_mending_it_passes(repo):
    repo.write("skills/pdf/evals/recordings/triggers.jsonl", "<<<<<<< HEAD\n{\n")
    assert rules_in(repo.report("triggers"), "error") == ["file-invalid"]
    repo.commit()
    (repo.path / "skills/pdf/evals/recordings/triggers.jsonl").unlink()
    record(repo, rightly)
    assert repo.report("triggers", "--base", "HEAD")["verdict"] == "go"


def test_deleting_a_recording_is_shown_and_a_stale_one_is_not_shown_twice(repo):
    record(repo, rightly)
    repo.commit()
    repo.skill("pdf", f"{PDF} Also crops pages.")
    assert not findings_of(repo.report("triggers", "--base", "HEAD"), "routing-evidence-weakened")
    repo.skill("pdf", PDF)
    (repo.path / "skills/pdf/evals/recordings/triggers.jsonl").unlink()
    [finding] = new_findings(repo.report("triggers", "--base", "HEAD"), "routing-evidence-weakened")
    assert "was replayed by the recorded router" in finding["message"]


def test_an_unstable_empty_query_is_not_quoted(repo):
    turns = defaultdict(lambda: itertools.cycle(["pdf", None]))
    record(repo, lambda query: rightly(query) if query.strip() else next(turns[query]), runs=2)
    [finding] = findings_of(repo.report("triggers"), "edge-case-unstable")
    assert "such as" not in finding["message"]
