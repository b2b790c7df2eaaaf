"""What a change removes, renames or stops testing is said."""

import shutil

import pytest

from tests.inventory_support import (
    BLOCKING,
    CASES,
    CRITERIA,
    QUERIES,
    RESPONSE,
    RUNS,
    SCENARIOS,
    TRACE,
    against_base,
    changes,
    edit,
    failing_repository,
    said,
)
from tests.support import findings_of, rules_in
from tests.tools_support import entry


def new_rules(report):
    return sorted(f["rule"] for f in report["findings"] if f["new"] and f["severity"] != "info")


@pytest.mark.parametrize(
    ("deleted", "path", "message"),
    [
        (RUNS, SCENARIOS, "1 scenario is no longer tested: `hours`"),
        (SCENARIOS, SCENARIOS, "1 scenario was removed: `hours`"),
        (RESPONSE, RESPONSE, "1 response was removed"),
        (CASES, CASES, "1 server case was removed: `ping`"),
        (CRITERIA, CRITERIA, "1 criterion was removed: `AC-1`"),
    ],
)
def test_a_deleted_test_is_a_warning(repo, deleted, path, message):
    failing_repository(repo)
    (repo.path / deleted).unlink()
    report = against_base(repo)
    assert said(report, "evidence-lost") == [(path, message)]
    assert (report["verdict"], new_rules(report)) == ("go", ["evidence-lost"])


@pytest.mark.parametrize(("settings", "flags"), [("", ["--strict"]), (BLOCKING, [])])
def test_lost_evidence_blocks_by_the_settings_of_the_base(repo, settings, flags):
    failing_repository(repo, settings)
    (repo.path / RESPONSE).unlink()
    repo.write("skillguard.toml", '[rules]\nevidence-lost = "off"\n')
    lost = findings_of(against_base(repo, *flags), "evidence-lost")
    assert [finding["severity"] for finding in lost] == ["error"]


def test_a_loss_that_a_feature_reports_is_said_once_unless_it_must_block(repo):
    failing_repository(repo)
    (repo.path / QUERIES).unlink()
    assert new_rules(against_base(repo)) == ["queries-removed"]
    [(path, message)] = said(against_base(repo, "--strict"), "evidence-lost")
    assert path == QUERIES
    assert message.startswith("8 queries were removed: `merge these two PDF files`")


def test_a_response_may_give_way_to_a_better_one(repo):
    failing_repository(repo)
    (repo.path / RESPONSE).unlink()
    repo.write(RESPONSE.replace("march", "april"), "## Summary\nOk.\n## Rollout checklist\n- Go\n")
    assert new_rules(against_base(repo)) == []


def test_renames_lose_nothing(repo):
    failing_repository(repo, BLOCKING)
    for old, new in (("pdf", "pdf-tools"), ("notes", "memos")):
        shutil.move(repo.path / "skills" / old, repo.path / "skills" / new)
        edit(repo, f"skills/{new}/SKILL.md", f"name: {old}", f"name: {new}")
    shutil.move(repo.path / TRACE, repo.path / TRACE.replace("run", "first"))
    shutil.move(repo.path / "scenarios", repo.path / "tests")
    edit(repo, CASES, "name: ping", "name: alive")
    repo.git("add", "-A")
    report = against_base(repo)
    assert new_rules(report) == []
    assert changes(report) == [
        ("renamed", "server case", "alive"),
        ("renamed", "skill", "memos"),
        ("renamed", "skill", "pdf-tools"),
    ]


def test_a_renamed_skill_keeps_its_traces_and_is_told_to_update_them(repo):
    failing_repository(repo)
    repo.git("mv", "skills/deploy", "skills/ship")
    edit(repo, "skills/ship/SKILL.md", "name: deploy", "name: ship")
    report = against_base(repo)
    assert (report["verdict"], new_rules(report)) == ("go", ["trace-outdated"])
    assert "calls the skill `deploy`" in said(report, "trace-outdated")[0][1]


def test_a_scenario_renamed_away_from_its_recording_is_no_longer_tested(repo):
    failing_repository(repo)
    edit(repo, SCENARIOS, "hours", "opening")
    report = against_base(repo)
    assert changes(report) == [
        ("renamed", "scenario", "opening"),
        ("untested", "scenario", "opening"),
    ]
    assert new_rules(report) == ["evidence-lost"]


def test_a_deleted_skill_is_named_and_may_take_its_tests_with_it(repo):
    failing_repository(repo, BLOCKING)
    shutil.rmtree(repo.path / "skills/notes")
    assert new_rules(against_base(repo)) == []
    comment = repo.run("check", "--base", "HEAD", "--format", "markdown").stdout
    assert "**Removed:** skill `notes`" in comment


@pytest.mark.parametrize("place", ["skills/Broken/SKILL.md.txt", "fixtures/Broken/SKILL.md"])
def test_a_skill_moved_out_of_sight_is_lost(repo, place):
    failing_repository(repo)
    repo.write(place, repo.read("skills/Broken/SKILL.md"))
    (repo.path / "skills/Broken/SKILL.md").unlink()
    assert [path for path, _ in said(against_base(repo), "evidence-lost")] == [place]


def test_added_and_removed_tools_are_listed(repo):
    repo.write("tools.json", {"tools": [entry("get_order"), entry("ping", "Answers pong.")]})
    repo.commit()
    repo.write("tools.json", {"tools": [entry("get_order")]})
    assert changes(against_base(repo)) == [("removed", "tool", "ping")]


def test_a_snapshot_that_git_cannot_follow_is_still_compared(repo):
    tools = [entry("get_order"), entry("ping", "Answers pong.")]
    repo.write("tools.json", {"skillguard_snapshot": 1, "tools": tools})
    repo.commit()
    (repo.path / "tools.json").unlink()
    repo.write("server/listing.json", {"skillguard_snapshot": 1, "tools": tools[:1]})
    assert against_base(repo)["verdict"] == "no-go"


LONG = "".join(f"{number}. Weigh the flour for loaf {number}.\n" for number in range(1, 21))


@pytest.mark.parametrize(
    ("body", "rest", "message"),
    [
        ("Bake it.\n", "", "`dough` went from 143 words of instructions to 2"),
        (LONG, "More.", "`dough` no longer points to 1 file that it ships: `references/rye.md`"),
        ("Read [the steps](references/rye.md).\n", LONG, None),
        (LONG + "Read the file for the flour in `references/`.\n", "More.", None),
    ],
)
def test_a_skill_is_gutted_only_if_its_text_is_out_of_reach(repo, body, rest, message):
    repo.skill("dough", body=LONG + "See references/rye.md.\n")
    reference = repo.write("skills/dough/references/rye.md", "More.")
    repo.commit()
    repo.skill("dough", body=body)
    reference.write_text(rest) if rest else reference.unlink()
    found = [text for _, text in said(against_base(repo), "skill-gutted")]
    assert found == ([message] if message else [])


def test_the_verdict_says_what_it_rests_on(repo):
    repo.skill("plain")
    assert repo.run("check").stdout.endswith("in 1 skill. Rests on static checks alone.\n")
    failing_repository(repo)
    grounds = "Rests on 8 queries, 1 response, 1 trace (measured); 1 scenario (replayed).\n"
    assert repo.run("check").stdout.endswith(grounds)


@pytest.mark.parametrize("command", ["check", "lint", "tools", "eval", "triggers"])
def test_checking_nothing_is_never_go_under_strict(repo, command):
    failing_repository(repo)
    repo.write("guide/index.md", "# Guide\n")
    assert repo.report(command, "guide")["verdict"] == "go"
    assert rules_in(repo.report(command, "guide", "--strict", "--select=safety")) == [
        "nothing-checked"
    ]


def test_deleting_everything_is_no_go_under_strict(repo):
    repo.skill("only")
    repo.commit()
    shutil.rmtree(repo.path / "skills")
    assert new_rules(against_base(repo, "--strict")) == ["nothing-checked"]


def test_a_root_that_moves_with_its_settings_keeps_its_history(repo):
    repo.write("old/skillguard.toml", "")
    repo.write("old/skills/broken/SKILL.md", "No frontmatter.\n")
    repo.skill("pdf", under="old/skills")
    repo.commit()
    repo.git("mv", "old", "new")
    report = against_base(repo, "new")
    assert (report["verdict"], changes(report)) == ("go", [])
    repo.skill("pdf", body="See [it](gone.md).\n", under="new/skills")
    assert new_rules(against_base(repo, "new")) == ["link-broken"]
