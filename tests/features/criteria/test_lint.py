import json

import jsonschema
import pytest
import yaml

from skillguard.cli.hook import main as hook
from skillguard.features.criteria.read.gherkin import parse_feature
from skillguard.features.criteria.rules.quality import check_feature
from tests.support import PROJECT, findings_of, rules_in

GOOD = {
    "Given": "an admin with 3 invoices",
    "When": "she opens invoice 2",
    "Then": 'she sees "Paid"',
}
FILE = """\
skillguard_criteria: 1
criteria:
  - id: AC-1
    title: Pays
    status: approved
    given: user is ready
    when:
      - she creates an invoice
      - she deletes the customer
    then: system works correctly
"""


def feature(**steps):
    lines = (f"    {keyword} {text}\n" for keyword, text in {**GOOD, **steps}.items() if text)
    return "Feature: Invoices\n  Scenario: Paying\n" + "".join(lines)


def faults(text, strict=False):
    found = check_feature(parse_feature(text, "a.feature"), strict, 0)
    return [(finding.rule.id.removeprefix("criterion-"), finding.line) for finding in found]


@pytest.mark.parametrize(
    ("keyword", "text", "rule"),
    [
        ("Given", "user is ready", "vague-given"),
        ("Given", "the system is set up correctly", "vague-given"),
        ("Given", "everything is in place", "vague-given"),
        ("Given", "some data exists", "vague-given"),
        ("Given", "the application is in a valid state", "vague-given"),
        ("When", "the user enters valid data", "placeholder"),
        ("When", "the user does something", "placeholder"),
        ("When", "TBD", "placeholder"),
        ("When", "she fills in some details", "placeholder"),
        ("When", "the clerk opens the till and counts the coins", "several-actions"),
        ("Given", "things are as they should be", "vague-given"),
        ("Then", "the request is dealt with correctly", "unobservable-then"),
        ("Then", "the guest has a good experience", "unobservable-then"),
        ("When", 'she enters valid data and clicks "Save"', "placeholder"),
        ("When", "she types something", "placeholder"),
        ("Then", 'the "Export" button works correctly', "unobservable-then"),
        ("Then", "the expected output is shown", "unobservable-then"),
        ("When", "the user logs in and deletes the project", "several-actions"),
        ("When", 'I open "a", rename it and then export it', "several-actions"),
        ("Then", "the system works correctly", "unobservable-then"),
        ("Then", "the checkout page behaves as expected", "unobservable-then"),
        ("Then", "errors are handled gracefully", "unobservable-then"),
        ("Then", "everything should be fine", "unobservable-then"),
        ("Then", "the interface is intuitive", "unobservable-then"),
        ("Then", "an appropriate error message is shown", "placeholder"),
    ],
)
def test_a_vague_step_is_reported_on_its_line(keyword, text, rule):
    assert faults(feature(**{keyword: text})) == [(rule, 3 + list(GOOD).index(keyword))]


@pytest.mark.parametrize(
    "steps",
    [
        {"Given": "the order is ready for pickup"},
        {"Given": ""},
        {"When": "she fills in the form and submits it"},
        {"When": "she enters her email and password and clicks the button"},
        {"When": "she enters her password and logs in"},
        {"When": "she saves and publishes the page"},
        {"When": "she accepts the terms and conditions"},
        {"When": "she opens the import and export page"},
        {"When": "she opens the list\n    And she deletes the invoice"},
        {"When": "she enters valid data:\n      | name |\n      | x |"},
        {"When": "she signs in with valid credentials"},
        {"Then": 'she sees "Everything works correctly"'},
        {"Then": "the build should pass"},
        {"When": "she drags and drops the card"},
        {"When": 'she creates an invoice\n    And she adds the line "Tea"\n    And she saves it'},
        {"When": "she creates an invoice\n    Then she sees 1\n    When she deletes it"},
        {"When": 'she enters the invalid value "x"'},
    ],
)
def test_common_style_passes(steps):
    assert faults(feature(**steps)) == []


def test_strict_gherkin_adds_the_rules_of_criteria_files(repo):
    repo.write("a.feature", feature(When="she opens the list\n    And she deletes the invoice"))
    assert rules_in(repo.report("criteria", "lint")) == []
    expected = ["criteria-few-negatives", "criterion-several-actions"]
    assert rules_in(repo.report("criteria", "lint", "--strict"), "error") == expected
    repo.write("skillguard.toml", "[criteria]\nstrict_gherkin = true\n")
    assert rules_in(repo.report("lint")) == expected


def test_whole_tasks_in_separate_steps_are_several_actions():
    when = "she creates an invoice\n    And she deletes the customer\n    And she waits"
    assert faults(feature(When=when)) == [("several-actions", 5)]


@pytest.mark.parametrize("text", [feature(Then="it works"), feature() + "  stray words\n"])
def test_a_faulty_feature_blocks_those_who_ask_about_it(repo, monkeypatch, text):
    repo.write("a.feature", text)
    repo.commit()
    monkeypatch.chdir(repo.path)
    assert repo.run("criteria", "lint", "a.feature").status == 1
    assert hook(["criteria", "a.feature"]) == 1
    assert hook(["all", "a.feature"]) == 0
    assert repo.run("check").status == 0


def test_negatives_are_counted_across_the_suite(repo):
    repo.write("a.feature", feature())
    assert repo.report("criteria", "lint")["findings"] == []
    repo.write("b.feature", feature())
    repo.commit()
    (finding,) = repo.report("criteria", "lint", "--base", "HEAD")["findings"]
    assert (finding["severity"], finding["new"]) == ("warning", False)
    assert "0 negative scenarios for 2 happy paths" in finding["message"]
    assert repo.report("check")["findings"] == []
    repo.write("c.feature", feature(Then="the payment is refused"))
    assert repo.report("criteria", "lint")["findings"] == []


def test_a_missing_outcome_and_a_vague_background_are_found():
    assert faults(feature(Then="")) == [("incomplete", 2)]
    assert faults("Feature: A\n Rule: B\n  Background:\n   Given user is ready\n") == [
        ("vague-given", 4)
    ]


def test_no_feature_file_blocks_an_unconfigured_check(repo):
    repo.write("vague.feature", feature(Then="it works"))
    repo.write("broken.feature", feature() + "  stray words\n")
    repo.write("latin.feature", "Feature: Café\n".encode("latin-1"))
    repo.write("sharepoint.feature", "<feature/>\n")
    repo.write("de.feature", "# language: de\nFunktionalität: A\n Szenario: B\n  Wenn TBD\n")
    repo.write("criteria.yaml", "another: [tool's\n")
    report = repo.report("check")
    assert report["verdict"] == "go"
    assert "criteria" not in report
    assert [(one["path"], one["line"]) for one in report["findings"]] == [
        ("broken.feature", 6),
        ("latin.feature", 1),
        ("vague.feature", 5),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_faults_block_only_once_a_criterion_is_approved(repo, encoding):
    repo.write("a.criteria.yaml", FILE.replace("\n", "\r\n").encode(encoding))
    errors = [one for one in repo.report("lint")["findings"] if one["severity"] == "error"]
    assert [one["line"] for one in errors] == [6, 9, 10]
    repo.write("a.criteria.yaml", FILE.replace("approved", "Draft"))
    assert repo.report("lint")["verdict"] == "go"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("criteria: 1", "criteria: 2", "format 2"),
        ("given:", "gvien:", "`gvien` is not known"),
        ("approved", "done", "must be one of"),
        ("skillguard_criteria: 1\n", "", "not marked with the key `skillguard_criteria`"),
        ("criteria:\n", "criteria:\n  - id: ac-1\n", "already used on line 3"),
        ("criteria:\n", "source: ../x.md\ncriteria:\n", "outside the checked root"),
    ],
)
def test_a_malformed_file_names_its_cause(repo, old, new, cause):
    repo.write("mine.yaml", FILE.replace(old, new))
    (finding,) = repo.report("criteria", "lint", "mine.yaml")["findings"]
    assert cause in finding["message"]


def test_against_a_base_only_the_new_fault_is_new(repo):
    repo.write("a.feature", feature(Then="it works"))
    repo.commit()
    repo.write("a.feature", "\n" + feature(Then="it works", Given="user is ready"))
    report = repo.report("criteria", "lint", "--base", "HEAD")
    assert [one["new"] for one in findings_of(report, "criterion-vague-given")] == [True]
    assert [one["new"] for one in findings_of(report, "criterion-unobservable-then")] == [False]


def test_the_schema_accepts_the_example_and_generated_files_and_not_a_bad_one(repo):
    schema = json.loads((PROJECT / "docs/schemas/criteria.schema.json").read_bytes())
    repo.write("prd.md", "If the card expires, the system must email the owner. It must be red.\n")
    repo.run("criteria", "generate", "prd.md")
    example = PROJECT / "examples/skills/release-notes/evals/criteria.yaml"
    for path in (example, repo.path / "prd.criteria.yaml"):
        jsonschema.validate(yaml.safe_load(path.read_bytes()), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(yaml.safe_load(FILE.replace("approved", "done")), schema)
