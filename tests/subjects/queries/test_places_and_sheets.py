"""Queries in spreadsheets, among fixtures and at the root."""

import pytest

from tests.support import findings_of, rules_in
from tests.triggers_support import PDF_POSITIVES, keyword_skill, skill_in, write_queries

SHEET = "skills/pdf/evals/triggers.csv"


def figures(report, name="pdf"):
    section = skill_in(report, name)["triggers"]
    return len(section["queries"]), section.get("sources")


@pytest.mark.parametrize(
    "data",
    [
        'query,should_trigger\n"merge a, b à la carte",TRUE\nbook a table,FALSE\n'.encode(),
        "\ufeffQuery;Should Fire\r\nmerge a, b à la carte;WAHR\r\n;\r\nhi;FALSCH".encode(),
        "sep=;\nPrompt;Label;\nmerge a, b à la carte;1,0;\nbook a table;0;\n".encode("cp1252"),
        "Cases\t\n\nq\texpected\nmerge a, b à la carte\tyes\nbook a table\tno\n".encode("utf-16"),
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(repo, data):
    keyword_skill(repo, "pdf", "split")
    repo.write(SHEET, data)
    report = repo.report("triggers")
    assert figures(report) == (2, [SHEET])
    assert "recall is 0.00" in findings_of(report, "trigger-recall")[0]["message"]
    assert "merge a, b à la carte" in repo.run("triggers").stdout


@pytest.mark.parametrize(
    ("text", "rule", "line"),
    [
        ("query,should_trigger\nsplit it,true\nmerge a, b,true\n", "query-unlabelled", 3),
        ('query,should_trigger\nsplit it,true\n"merge,true\nx,false\n', "file-invalid", 3),
        ("split it,true\n", "query-format-unknown", 1),
        ("query,should_trigger\n", "query-set-empty", 1),
    ],
)
def test_a_fault_in_a_sheet_is_named_with_its_line(repo, text, rule, line):
    keyword_skill(repo, "pdf", "split")
    repo.write(SHEET, text)
    assert [f["line"] for f in findings_of(repo.report("lint"), rule)] == [line]


@pytest.mark.parametrize(
    "path",
    [
        "skills/pdf/evals/fixtures/cases.yaml",
        "evals/fixtures/pdf.yaml",
        "tests/fixtures/pdf/triggers.yaml",
    ],
)
def test_queries_among_fixtures_are_run(repo, path):
    keyword_skill(repo, "pdf", "merge")
    keyword_skill(repo, "forms", "visa form")
    write_queries(repo, "pdf", PDF_POSITIVES, path=path)
    report = repo.report("check")
    assert figures(report) == (8, [path])
    assert report["verdict"] == "no-go"


def test_broken_fixtures_and_those_of_a_fixture_skill_are_left_alone(repo):
    keyword_skill(repo, "pdf", "merge")
    repo.write("tests/fixtures/pdf-triggers.yaml", "queries: [{should_trigger: ")
    repo.skill("pdf", under="tests/fixtures")
    write_queries(repo, "pdf", PDF_POSITIVES, path="tests/fixtures/pdf/evals/triggers.yaml")
    report = repo.report("check")
    assert (figures(report), rules_in(report, "error")) == ((0, None), [])


@pytest.mark.parametrize("path", ["triggers.yaml", "evals/eval_set.yaml", "tests/queries.yml"])
def test_a_file_that_names_no_skill_is_for_the_only_one(repo, path):
    keyword_skill(repo, "pdf", "merge")
    write_queries(repo, "pdf", PDF_POSITIVES, path=path)
    assert figures(repo.report("check")) == (8, [path])
    keyword_skill(repo, "forms", "visa form")
    assert "query-file-orphaned" in rules_in(repo.report("check"))


@pytest.mark.parametrize(
    ("entry", "is_cut"),
    [
        ("Ticket #81 has an invoice", True),
        ("Merge the files in #general", True),
        ("Merge these files  # the commonest ask", False),
        ("'Ticket #81 has an invoice'", False),
    ],
)
def test_a_query_that_yaml_cuts_short_is_reported(repo, entry, is_cut):
    keyword_skill(repo, "pdf", "merge")
    repo.write(
        "skills/pdf/evals/triggers.yaml", f"queries:\n- should_trigger: true\n  query: {entry}\n"
    )
    assert [f["line"] for f in findings_of(repo.report("lint"), "query-cut")] == [3] * is_cut
