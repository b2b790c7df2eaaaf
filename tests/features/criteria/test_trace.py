import shutil

import pytest
from gherkin.parser import Parser

from tests.criteria_support import PRD, SAVED, saved
from tests.model_support import ModelServer
from tests.support import PROJECT, findings_of, rules_in, run_cli

TRACE = ("criteria", "trace")


def approve(repo, path=SAVED):
    repo.write(path, repo.read(path).replace("status: draft", "status: approved"))


@pytest.fixture
def traced(repo):
    repo.write("prd.md", PRD)
    repo.run("criteria", "generate", "prd.md")
    approve(repo)
    repo.commit()
    return repo


def test_the_matrix_links_gherkin_tags_and_test_code(traced):
    first, _, last = (one.id for one in saved(traced))
    traced.write("a.feature", f"Feature: A\n  @{first}\n  Scenario: Locks\n")
    traced.write("tests/test_export.py", f"\ndef test_csv():  # {last}\n    assert csv()\n")
    traced.write("src/export.py", f"# {first}\n")
    report = traced.report("check")
    (document,) = report["criteria"]
    tests = [
        [t["kind"] for t in c["tests"]] for r in document["requirements"] for c in r["criteria"]
    ]
    assert tests == [["gherkin"], [], ["code"]]
    assert [one["lacks_negatives"] for one in document["requirements"]] == [False, True]
    assert (report["verdict"], document["totals"]["tested"]) == ("go", 2)
    traced.write("skillguard.toml", "[criteria]\nmin_tested = 0.9\n")
    assert rules_in(traced.report("check")) == ["criteria-coverage"]


def test_a_reworded_requirement_blocks_until_its_criteria_are_reviewed(traced):
    traced.write("prd.md", PRD.replace("5 times", "3 times") + "- FR-3: Names must be unique.\n")
    report = traced.report("check", "--base", "HEAD")
    assert report["verdict"] == "no-go"
    assert rules_in(report) == ["criterion-source-changed", "requirement-without-criteria"]
    comment = traced.run("check", "--base", "HEAD", "--format", "markdown").stdout
    assert "2 → 1 of 3 requirements" in comment
    assert "Source changed" in comment
    assert "Left out" in traced.run("criteria", "export", "-o", "-").stderr
    new_hash = report["criteria"][0]["requirements"][0]["hash"]
    assert new_hash in findings_of(report, "criterion-source-changed")[0]["help"]
    traced.write(SAVED, traced.read(SAVED).replace(saved(traced)[0].source.hash, new_hash))
    assert traced.report("check")["verdict"] == "go"


def test_without_labels_a_rewording_is_still_not_an_orphan(repo):
    text = "If the card expires, the system must email the owner within 2 days.\n"
    repo.write("prd.md", text)
    repo.run("criteria", "generate")
    repo.write("prd.md", text.replace("2", "5"))
    assert rules_in(repo.report(*TRACE)) == ["criterion-source-changed"]
    repo.run("criteria", "generate", "--changed")
    assert rules_in(repo.report(*TRACE)) == []
    assert "2 days" not in repo.read(SAVED)


def test_renumbering_is_no_change_and_deleting_leaves_an_orphan(traced):
    traced.write("prd.md", PRD.replace("FR-2", "FR-3").replace("FR-1", "FR-2"))
    assert rules_in(traced.report(*TRACE)) == []
    traced.write("prd.md", PRD.partition("- FR-2")[0])
    assert rules_in(traced.report("check", "prd.md"), "error") == ["criterion-orphan"]
    (traced.path / "prd.md").unlink()
    (finding,) = findings_of(traced.report("check"), "file-invalid")
    assert (finding["path"], finding["line"]) == (SAVED, 4)


def test_a_document_with_no_criteria_is_all_gaps_but_only_when_named(repo):
    repo.write("prd.md", PRD)
    assert len(findings_of(repo.report(*TRACE, "prd.md"), "requirement-without-criteria")) == 2
    assert repo.report("check")["findings"] == []


def test_exported_gherkin_is_valid_and_holds_only_approved_criteria(traced):
    text = traced.read(SAVED).replace("approved\n", "draft\n", 1)
    traced.write(SAVED, text.replace("tags: [admin", 'tags: ["two words #x", admin'))
    traced.run("criteria", "export")
    children = Parser().parse(traced.read("prd.criteria.feature"))["feature"]["children"]
    assert [child["scenario"]["tags"][0]["name"] for child in children] == [
        f"@{one.id}" for one in saved(traced)[1:]
    ]
    assert traced.report(*TRACE)["criteria"][0]["totals"]["tested"] == 2
    traced.write(SAVED, traced.read(SAVED).replace(saved(traced)[2].id, "AC-9"))
    assert "criterion-unknown" in rules_in(traced.report(*TRACE))


def test_export_overwrites_only_its_own_files(traced):
    traced.write("prd.criteria.feature", "Feature: Mine\n")
    result = traced.run("criteria", "export")
    assert (result.status, traced.read("prd.criteria.feature")) == (2, "Feature: Mine\n")


def test_the_loop_closes_from_uncovered_constraint_to_covered(repo):
    shutil.copytree(PROJECT / "examples/skills/release-notes", repo.path / "release-notes")
    path, constraint = "release-notes/evals/criteria.yaml", "script-reports-commits-066f16"
    (repo.path / path).unlink()

    def covered():
        constraints = repo.report("coverage")["skills"][0]["coverage"]["constraints"]
        return {one["id"] for one in constraints if one["covered"]}

    before = covered()
    repo.run("criteria", "generate", "--uncovered")
    drafted = {one.source.id for one in saved(repo, path)}
    assert constraint in drafted
    assert drafted.isdisjoint(before)
    approve(repo, path)
    assert repo.run("criteria", "export", "--to", "eval").status == 0

    def agent(request):
        is_empty = "reports no commits" in request.messages[-1].content
        return (
            "The script reports no commits, so there is nothing to release." if is_empty else "OK"
        )

    with ModelServer(agent) as server:
        repo.run("eval", "--record", "--runs", "1", *server.flags())
    assert constraint in covered()
    (row,) = (
        r for r in repo.report(*TRACE)["criteria"][0]["requirements"] if r["id"] == constraint
    )
    assert [test["kind"] for test in row["criteria"][0]["tests"]] == ["eval"]


def test_the_example_has_no_warning():
    for action in ("lint", "trace"):
        report = run_cli("criteria", action, PROJECT / "examples", "--format", "json").json
        assert rules_in(report) == []
    assert report["criteria"][0]["totals"]["approved"] == 3


def test_init_advises_a_command_that_works(repo):
    repo.write("docs/Requirements.md", "Install Python.\n")
    repo.write("docs/shop PRD/prd.md", PRD)
    advice = repo.run("init", "--only", "criteria").stdout
    assert "`skillguard criteria generate 'docs/shop PRD/prd.md'`" in advice
    assert repo.run("criteria", "generate", "docs/shop PRD/prd.md").status == 0
    advice = repo.run("init", "--only", "criteria").stdout
    assert "criteria generate" not in advice
    assert "skillguard criteria trace" in advice
