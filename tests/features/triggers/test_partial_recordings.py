"""Adding a query neither turns a gate off nor makes an old fault new."""

from tests.features.triggers.scenes import record
from tests.support import findings_of, rules_in
from tests.triggers_support import (
    NEGATIVES,
    PDF,
    PDF_POSITIVES,
    described_catalogue,
    keyword_skill,
    write_queries,
)


def test_current_answers_gate_when_the_missing_ones_cannot_save_the_figure(repo):
    described_catalogue(repo)
    record(repo, fires=PDF_POSITIVES[:2].__contains__)
    write_queries(repo, "pdf", [*PDF_POSITIVES, "join these scans"])
    [finding] = findings_of(repo.report("triggers"), "trigger-recall")
    assert finding["severity"] == "error"
    assert finding["message"].startswith("at best, recall is 0.50")


def test_they_do_not_when_the_missing_ones_could(repo):
    described_catalogue(repo)
    record(repo, fires=PDF_POSITIVES[:3].__contains__)
    write_queries(repo, "pdf", [*PDF_POSITIVES, *(f"join {n} scans" for n in range(2, 7))])
    assert rules_in(repo.report("triggers"), "error") == []


def test_a_stale_recording_is_lost_evidence_and_a_new_query_is_not(repo):
    described_catalogue(repo)
    repo.write("skillguard.toml", '[rules]\nevidence-lost = "error"\n')
    record(repo)
    repo.commit()
    write_queries(repo, "pdf", PDF_POSITIVES, [*NEGATIVES, "what is the weather"])
    assert repo.report("check", "--base", "HEAD")["verdict"] == "go"
    repo.skill("pdf", PDF + " Also crops.")
    [finding] = findings_of(repo.report("check", "--base", "HEAD"), "evidence-lost")
    assert finding["severity"] == "error"
    assert finding["message"].startswith("8 queries are now only estimated")


def test_one_more_query_that_shows_an_old_fault_does_not_block(repo):
    keyword_skill(repo, "pdf", "merge, split, rotate, compress, combine")
    write_queries(repo, "pdf", PDF_POSITIVES, [*NEGATIVES, "merge this branch"])
    repo.commit()
    write_queries(repo, "pdf", PDF_POSITIVES, [*NEGATIVES, "merge this branch", "split the bill"])
    report = repo.report("check", "--base", "HEAD")
    assert [f["new"] for f in findings_of(report, "trigger-fpr")] == [False]
    assert report["verdict"] == "go"
