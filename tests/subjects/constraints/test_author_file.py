import json

import jsonschema
import pytest
import yaml

from tests.coverage_support import GOOD_RUN, coverage_of, deploy_repo, entry_for, shell, state
from tests.support import PROJECT, findings_of

FILE = "skills/deploy/evals/constraints.yaml"
SCHEMA = json.loads((PROJECT / "docs/schemas/constraints.schema.json").read_text())


def report_with(repo, content, *steps):
    deploy_repo(repo, *(steps or GOOD_RUN)).write(FILE, content)
    return repo.report("coverage")


def test_an_added_constraint_is_measured_and_placed_on_its_entry(repo):
    section = coverage_of(report_with(repo, "add:\n- text: Name the release\n  pattern: 'r\\d+'"))
    entry = entry_for(section, "Name the release")
    assert (entry["path"], entry["line"], entry["origin"]) == (FILE, 2, "author")
    assert (state(entry), entry["evidence"]) == ("covered", "measured")


def test_a_correction_replaces_the_condition_and_what_is_looked_for(repo):
    content = "correct:\n- text: If the tests fail\n  when_pattern: E42\n  command: make clean"
    ignored = (*GOOD_RUN[:-1], shell("make check", "E42"), GOOD_RUN[-1])
    assert (
        state(entry_for(coverage_of(report_with(repo, content, *ignored)), "tests")) == "violated"
    )
    obeyed = (*ignored[:-1], shell("make clean"), GOOD_RUN[-1])
    assert state(entry_for(coverage_of(report_with(repo, content, *obeyed)), "tests")) == "covered"


def test_an_excluded_constraint_is_listed_apart(repo):
    identifier = entry_for(coverage_of(report_with(repo, "")), "git stash")["id"]
    section = coverage_of(report_with(repo, f"exclude:\n- id: {identifier}\n  reason: needs CI"))
    assert section["total"] == 4
    assert [item["reason"] for item in section["unobservable"]] == [
        "the author excluded it: needs CI"
    ]


def test_a_person_settles_the_ambiguous_but_not_the_measured(repo):
    content = """verdicts:
    - {text: git stash, verdict: covered, reason: seen by eye, trace: evals/traces/run.jsonl}
    - {text: git push, verdict: covered, reason: wishful}
    """
    section = coverage_of(report_with(repo, content, *GOOD_RUN, shell("git push --force")))
    stash = entry_for(section, "git stash")
    assert (state(stash), stash["judged_by"]) == ("covered", "person")
    assert state(entry_for(section, "git push")) == "violated"


@pytest.mark.parametrize(
    "content",
    [
        "exclude:\n- {id: gone-123456, reason: x}",
        "exclude:\n- {text: Run, reason: several match}",
        "verdicts:\n- {text: git stash, verdict: covered, reason: x, trace: gone.jsonl}",
    ],
)
def test_an_entry_that_names_nothing_warns_and_changes_nothing(repo, content):
    report = report_with(repo, content)
    assert [f["line"] for f in findings_of(report, "constraint-entry-stale")] == [2]
    assert (coverage_of(report)["covered"], coverage_of(report)["total"]) == (3, 5)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("version: 2", "Upgrade skillguard"),
        ("exlude: []", "Did you mean `exclude`"),
        ("- a", "must be a mapping"),
        ("add: text", "must be a list"),
        ("add:\n- {command: make}", "names no constraint"),
        ("exclude:\n- {id: a}", "`reason` is missing"),
        ("add:\n- {text: a, pattern: '('}", "not a regular expression"),
        ("verdicts:\n- {id: a, verdict: fine, reason: b}", "covered, violated, uncovered"),
    ],
)
def test_a_bad_file_is_explained_and_the_skill_is_still_measured(repo, content, said):
    report = report_with(repo, content)
    (finding,) = findings_of(report, "file-invalid")
    assert finding["path"] == FILE
    assert said in finding["message"] + finding["help"]
    assert coverage_of(report)["covered"] == 3


def test_the_file_reads_as_people_save_it(repo):
    content = "Exclude:\r\n- Text: GIT STASH\r\n  Reason: needs CI\r\n-\r\n".encode("utf-16")
    assert coverage_of(report_with(repo, content))["total"] == 4


def test_the_schema_accepts_the_example_and_no_misspelt_key():
    example = PROJECT / "examples/skills/release-notes/evals/constraints.yaml"
    jsonschema.validate(yaml.safe_load(example.read_text()), SCHEMA)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"add": [{"text": "a", "comand": "b"}]}, SCHEMA)


def test_the_file_in_the_manual_is_read(repo):
    manual = (PROJECT / "docs/coverage.md").read_text(encoding="utf-8")
    report = report_with(repo, manual.partition("```yaml\n")[2].partition("```")[0])
    assert not findings_of(report, "file-invalid")
    assert entry_for(coverage_of(report), "production database")["forbids"]
