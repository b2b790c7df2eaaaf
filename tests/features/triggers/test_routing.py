import os
import subprocess

import pytest

from tests.support import PROJECT, SCRIPTS, findings_of, rules_in, run_cli
from tests.triggers_support import (
    PDF,
    PDF_POSITIVES,
    described_catalogue,
    keyword_catalogue,
    keyword_skill,
    skill_in,
    write_queries,
)


def test_metrics_blame_and_the_edit_that_mends_them(repo):
    keyword_skill(repo, "stops", "stop-loss, risk", anti="paper")
    positives = ["set a stop loss", "stop-loss risk", "a stop loss on paper", "cap my downside"]
    write_queries(repo, "stops", positives, ["a brisk walk", "risk of rain", "the weather"])
    report = repo.report("triggers")
    section = skill_in(report, "stops")["triggers"]
    assert [section[key] for key in ("tp", "fp", "fn", "tn")] == [2, 2, 2, 1]
    assert (section["precision"], section["recall"], section["fpr"]) == (0.5, 0.5, 2 / 3)
    assert section["intervals"]["recall"] == [0.15, 0.85]
    blame = [(b["term"], b["positives"], b["negatives"]) for b in section["blame"]]
    assert blame == [("stop-loss", 2, 0), ("risk", 1, 2), ("paper", 1, 0)]
    assert section["queries"][2]["suppressed_by"] == "paper"
    assert rules_in(report, "error") == ["trigger-fpr", "trigger-precision", "trigger-recall"]
    [precision], [recall] = (findings_of(report, f"trigger-{m}") for m in ("precision", "recall"))
    assert precision["help"].startswith("Drop `risk`: precision 0.50 → 1.00, recall unchanged")
    assert recall["help"].startswith("Drop the anti-trigger `paper`")


@pytest.mark.parametrize(
    ("hits", "rules"), [(15, ["trigger-recall"]), (16, ["trigger-recall-target"]), (17, [])]
)
def test_a_figure_exactly_at_its_gate_passes(repo, hits, rules):
    keyword_skill(repo, "a", "alpha")
    positives = [f"{'alpha' if n < hits else 'beta'} {n}" for n in range(20)]
    write_queries(repo, "a", positives, ["alpha no", *(f"gamma {n}" for n in range(19))])
    assert rules_in(repo.report("triggers", "--ignore", "query-set-small")) == rules


def test_an_estimate_is_gated_only_on_request(repo):
    described_catalogue(repo)
    write_queries(repo, "pdf", ["make it smaller", "make it lighter"])
    report = repo.report("triggers")
    section = skill_in(report, "pdf")["triggers"]
    assert (section["evidence"], section["recall"], report["verdict"]) == ("estimated", 0, "go")
    repo.write("skillguard.toml", "[triggers]\ngate_estimates = true\n")
    assert rules_in(repo.report("triggers"), "error") == ["trigger-recall"]


def test_a_score_depends_on_no_label_or_other_query(repo):
    described_catalogue(repo)
    before = skill_in(repo.report("triggers"), "pdf")["triggers"]["queries"][0]
    write_queries(repo, "pdf", [], PDF_POSITIVES[:1])
    assert (
        skill_in(repo.report("triggers"), "pdf")["triggers"]["queries"][0]["score"]
        == before["score"]
    )


def test_missing_evidence_is_no_pass(repo):
    described_catalogue(repo)
    report = repo.report("triggers", "--router", "keyword")
    assert {skill["triggers"]["evidence"] for skill in report["skills"]} == {"not-tested"}
    assert "not-tested" in rules_in(repo.report("triggers", "--strict"), "error")
    unrecorded = repo.report("triggers", "--router", "recorded")
    assert skill_in(unrecorded, "pdf")["triggers"]["evidence"] == "estimated"
    assert "--record" in findings_of(unrecorded, "trigger-recording-stale")[0]["help"]


def test_a_hidden_skill_neither_fires_nor_competes(repo):
    described_catalogue(repo)
    repo.skill("manual", PDF, extra="disable-model-invocation: true")
    write_queries(repo, "manual", PDF_POSITIVES)
    report = repo.report("triggers")
    assert [skill_in(report, name)["triggers"]["recall"] for name in ("pdf", "manual")] == [1, 0]
    assert (report["collisions"], len(findings_of(report, "skill-not-routable"))) == ([], 1)


@pytest.mark.parametrize("extra", ["", "metadata:\n  triggers: x"])
def test_every_skill_gets_an_edge_case_matrix_that_does_not_block(repo, extra):
    repo.skill("x", "X", extra=extra)
    report = repo.report("triggers")
    cases = skill_in(report, "x")["edge_cases"]
    assert len(cases) >= 20
    assert {"empty", "ambiguous", "overlapping", "multi-domain", "adversarial"} < {
        case["category"] for case in cases
    }
    assert max(len(case["query"].split()) for case in cases) > 500
    assert cases[0] == {"category": "empty", "query": "", "expected": False, "fired": False}
    assert any(case["fired"] != case["expected"] for case in cases)
    assert report["verdict"] == "go"


def test_a_router_that_crashes_blocks(repo, monkeypatch):
    keyword_skill(repo, "a", "alpha")
    monkeypatch.setattr(
        "skillguard.features.triggers.keyword.Keywords.hits", lambda _, q: q.encode("ascii")
    )
    monkeypatch.setattr("skillguard.features.triggers.keyword._strength", len)
    report = repo.report("triggers")
    assert rules_in(report, "error") == ["edge-case-crash"]


def test_standing_collisions_and_overlaps_warn(repo):
    keyword_catalogue(repo)
    keyword_skill(repo, "forms", "merge, split")
    repo.skill("one", PDF)
    repo.skill("two", PDF + " Also crops.")
    report = repo.report("triggers")
    [contested] = findings_of(report, "queries-contested")
    assert "`forms` takes 2 of `pdf`'s 5 queries through `merge`, `split`" in contested["message"]
    assert "`one` and `two`" in findings_of(report, "descriptions-overlap")[0]["message"]
    assert report["verdict"] == "go"


def test_siblings_that_their_names_set_apart_are_only_noted(repo):
    repo.skill("pdf-stamp", PDF + " Also stamps.")
    repo.skill("pdf-crop", PDF + " Also crops.")
    found = findings_of(repo.report("triggers"), "descriptions-overlap")
    assert [finding["severity"] for finding in found] == ["info", "info"]


@pytest.mark.parametrize(
    ("more", "level"), [("", "warning"), (" Also crops, stamps, signs and shrinks.", "info")]
)
def test_check_warns_only_of_a_near_copy(repo, more, level):
    repo.skill("one", PDF)
    repo.skill("two", PDF + more)
    found = [findings_of(repo.report(c), "descriptions-overlap")[0] for c in ("check", "triggers")]
    assert [finding["severity"] for finding in found] == [level, "warning"]


def test_the_listing_budget_is_for_each_folder(repo):
    for number in range(10):
        repo.skill(f"s{number}", f"w{number} " * 300, under=f"p{number % 2}/.claude/skills")
    assert "listing-over-budget" not in rules_in(repo.report("triggers"))
    repo.write("skillguard.toml", "[triggers]\nlisting_budget = 4000\n")
    found = findings_of(repo.report("triggers"), "listing-over-budget")
    assert [finding["severity"] for finding in found] == ["warning"] * 2


def test_shards_add_up(repo):
    described_catalogue(repo)
    parts = [repo.report("triggers", "--shard", f"{n}/2") for n in (1, 2)]
    measured = [s["name"] for part in parts for s in part["skills"] if "triggers" in s]
    assert sorted(measured) == ["forms", "pdf", "sql"]


def test_route_says_who_fires_and_why(repo):
    described_catalogue(repo)
    keyword_skill(repo, "git", "merge", anti="pdf")
    matches = repo.report("route", "merge these PDF files")["route"]["matches"]
    assert [(m["name"], m["fired"]) for m in matches] == [("pdf", True), ("git", False)]
    assert "suppressed by pdf" in repo.run("route", "merge these PDF files").stdout
    assert "No skill would fire" in repo.run("route", "").stdout


def test_the_examples_pass_and_fail_as_they_say():
    report = run_cli("triggers", PROJECT / "examples", "--format", "json").json
    good, bad = skill_in(report, "migration-review"), skill_in(report, "incident-triage")
    assert (good["verdict"], len(good["triggers"]["queries"]) >= 100) == ("go", True)
    best = bad["triggers"]["edits"][0]
    assert (bad["verdict"], best["edit"], best["passes"]) == ("no-go", "drop `error`", True)


def test_the_hash_seed_changes_nothing(repo):
    described_catalogue(repo)
    keyword_skill(repo, "git", "merge, rebase")
    write_queries(repo, "git", ["squash commits", "squash my commits"], PDF_POSITIVES)
    command = [SCRIPTS / "skillguard", "triggers", repo.path, "--format", "json"]
    one, two = (
        subprocess.run(command, capture_output=True, env={**os.environ, "PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert one.stdout == two.stdout != b""
