import json

import jsonschema
import pytest

from tests.support import DESCRIPTION, PROJECT, findings_of, skill_text

BROKEN = "Read [the guide](references/gone.md).\n"


@pytest.fixture
def indebted(repo):
    repo.skill("pdf", body=BROKEN, description=DESCRIPTION + "x" * 1000)
    repo.skill("csv", "Cleans CSV tables. Use when rows have stray commas.", BROKEN)
    repo.commit()
    return repo


def edit(repo, old, new, path="skills/pdf/SKILL.md"):
    repo.write(path, repo.read(path).replace(old, new))


def lint(repo):
    return repo.report("lint", "--base", "HEAD")


def new_rules(report):
    return sorted(f["rule"] for f in report["findings"] if f["new"])


def test_old_faults_on_moved_lines_do_not_block(indebted):
    edit(indebted, "Read", "First look.\n\nThen read")
    report = lint(indebted)
    assert (report["verdict"], new_rules(report), len(report["findings"])) == ("go", [], 3)
    assert [skill["change"] for skill in report["skills"]] == ["unchanged", "changed"]
    assert indebted.run("lint").status == 1


@pytest.mark.parametrize("staged", [True, False])
def test_old_faults_follow_a_renamed_folder(indebted, staged):
    (indebted.path / "skills/pdf").rename(indebted.path / "skills/forms")
    edit(indebted, "name: pdf", "name: forms", "skills/forms/SKILL.md")
    if staged:
        indebted.git("add", "-A")
    assert new_rules(lint(indebted)) == []


def test_new_and_worse_faults_block(indebted):
    edit(indebted, "Read", "See [more](references/lost.md). Read")
    edit(indebted, 'x"', 'xx"')
    report = lint(indebted)
    assert new_rules(report) == ["field-too-long", "link-broken"]
    assert [skill["verdict"] for skill in report["skills"]] == ["go", "no-go"]


def test_mended_faults_are_counted(indebted):
    indebted.write("skills/pdf/references/gone.md", "Back.")
    assert lint(indebted)["base"]["fixed"] == 1


def test_later_work_on_the_base_branch_is_not_held_against_the_head(indebted):
    indebted.git("branch", "topic")
    indebted.write("skills/pdf/references/gone.md", "Back.")
    indebted.commit()
    indebted.git("checkout", "-q", "topic")
    assert indebted.run("lint", "--base", "main").status == 0


def test_a_root_below_the_top_of_the_repository(repo):
    repo.write("app/skillguard.toml", "")
    repo.skill("pdf", body=BROKEN, under="app/skills")
    repo.commit()
    report = repo.report("lint", "app", "--base", "HEAD")
    assert [(f["path"], f["new"]) for f in report["findings"]] == [("skills/pdf/SKILL.md", False)]


def test_unknown_revision(indebted):
    result = indebted.run("check", "--base", "nope")
    assert (result.status, "no revision 'nope'" in result.stderr) == (2, True)


def test_loosening_the_gate_is_shown(indebted):
    edit(indebted, "Read", "<!-- skillguard: ignore[link-broken] built later -->\nRead")
    indebted.write(
        "skillguard.toml",
        'exclude = ["skills/csv"]\n[lint]\nmax-body-lines = 900\nmax-reference-depth = 1\n'
        '[[overrides]]\npaths = ["skills/pdf"]\nrules.field-too-long = "info"',
    )
    report = lint(indebted)
    assert sorted(f["message"] for f in findings_of(report, "gate-weakened")) == [
        "`exclude` now hides `skills/csv/SKILL.md`",
        "`link-broken` is newly suppressed: `built later`",
        "`lint.max-body-lines` goes from 500 to 900",
        "`rules.field-too-long` goes from error to info for `skills/pdf/SKILL.md`",
    ]
    assert report["base"]["fixed"] == 0
    comment = indebted.run("check", "--base", "HEAD", "--format", "markdown").stdout
    assert "The gate was loosened" in comment


def test_baseline_excuses_only_what_it_holds(indebted):
    assert indebted.run("baseline").status == 0
    schema = json.loads((PROJECT / "docs/schemas/baseline.schema.json").read_text())
    jsonschema.validate(json.loads(indebted.read("skillguard-baseline.json")), schema)
    assert indebted.run("check").status == 0
    assert indebted.run("check", "--no-baseline").status == 1
    assert new_rules(lint(indebted)) == ["gate-weakened"]
    indebted.write("skills/new/SKILL.md", skill_text("new", body=BROKEN))
    assert new_rules(indebted.report("lint")) == ["link-broken"]


def test_pruning_the_baseline_accepts_nothing_new(indebted):
    indebted.run("baseline")
    indebted.write("skills/csv/references/gone.md", "Back.")
    indebted.skill("new", body=BROKEN)
    indebted.run("baseline", "--prune")
    entries = json.loads(indebted.read("skillguard-baseline.json"))["findings"]
    assert {entry["path"] for entry in entries} == {"skills/pdf/SKILL.md"}


def test_a_damaged_baseline_stops_the_run(indebted):
    indebted.write("skillguard-baseline.json", {"version": 1, "findings": [{"rule": 3}]})
    result = indebted.run("lint")
    assert (result.status, "skillguard-baseline.json:4" in result.stderr) == (2, True)


def test_strict_blocks_on_missing_evidence_only_for_new_skills(repo):
    repo.skill("pdf")
    repo.commit()
    assert [repo.run("check", *flags).status for flags in ([], ["--strict"])] == [0, 1]
    assert repo.run("check", "--strict", "--base", "HEAD").status == 0
    repo.skill("csv", "Cleans CSV tables. Use when rows have stray commas.")
    assert set(new_rules(repo.report("check", "--strict", "--base", "HEAD"))) == {"not-tested"}


def test_a_change_cannot_silence_the_report_of_its_own_loosening(repo):
    repo.write("skillguard.toml", 'rules.gate-weakened = "error"')
    repo.commit()
    repo.skill("pdf", body=BROKEN)
    repo.write("skillguard.toml", 'exclude = ["skills"]\nrules.gate-weakened = "off"')
    report = lint(repo)
    assert (report["verdict"], new_rules(report)) == ("no-go", ["gate-weakened"] * 2)


def test_an_old_stub_does_not_excuse_one_in_another_function(repo):
    repo.skill("pdf", body="```py\ndef load():\n    return {}\n```")
    repo.commit()
    edit(repo, "load", "save")
    assert new_rules(lint(repo)) == ["stub-sentinel"]


def test_a_moved_skill_is_followed_when_it_alone_is_checked(indebted):
    (indebted.path / "skills/more").mkdir()
    (indebted.path / "skills/pdf").rename(indebted.path / "skills/more/pdf")
    assert indebted.run("lint", "skills/more", "--base", "HEAD").status == 0


def test_a_large_catalogue_counts_every_untested_skill_against_a_base(repo):
    for number in range(70):
        repo.skill(f"s{number}", f"Handles widget{number} orders. Use when given widget{number}.")
    draft = "version: 1\nqueries:\n- {query: Order a widget, should_trigger: true, draft: true}"
    repo.write("skills/s1/evals/triggers.yaml", draft)
    repo.commit()
    against_base = repo.report("triggers", "--base", "HEAD", "--strict")
    assert against_base["not_tested"] == repo.report("triggers")["not_tested"]
    assert against_base["verdict"] == "go"
