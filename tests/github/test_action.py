"""`skillguard action`, in this process. test_action_steps.py runs action.yml itself."""

import json
import shlex

import cmarkgfm
import pytest

from skillguard.cli import check
from skillguard.core.finding import FILE_INVALID
from skillguard.github.publish import outputs_of
from tests.github_support import (
    MARKER,
    REPOSITORY,
    TOKEN,
    Fault,
    broken_skill,
    commands_in,
    good_skill,
    made_up_report,
)
from tests.server_support import scripted
from tests.support import skill_text


def test_a_harmless_change_merges_despite_old_faults(job, github):
    job.open_pull_request(good_skill("pdf"))
    outcome = job.action()
    assert outcome.status == 0
    assert (outcome.outputs["verdict"], outcome.outputs["errors"]) == ("go", "0")
    assert (outcome.outputs["skills"], outcome.outputs["base"]) == ("2", job.base)
    assert int(outcome.outputs["existing"]) >= 1
    assert outcome.outputs["comment-url"] == github.comments[0]["html_url"]
    assert outcome.annotations("error") == []
    assert "NO-GO" not in github.body
    assert github.body == f"{MARKER}\n{outcome.summary}"


def test_the_outputs_count_what_the_comment_counts():
    old = FILE_INVALID.at("a/SKILL.md", 3, "it is broken")._replace(new=False)
    report = made_up_report(old, old._replace(severity="info", line=4))
    assert (outputs_of(report)["errors"], outputs_of(report)["existing"]) == (0, 1)


def test_a_new_fault_blocks_and_is_shown_at_its_line(job, github):
    job.open_pull_request(broken_skill("pdf"))
    outcome = job.action()
    assert (outcome.status, outcome.outputs["verdict"]) == (1, "no-go")
    assert outcome.outputs["errors"] == "1"
    (error,) = outcome.annotations("error")
    assert (error.properties["file"], error.properties["line"]) == ("skills/pdf/SKILL.md", "2")
    assert "NO-GO" in github.body.splitlines()[1]
    assert f"Commit {job.head[:7]}" in github.body


def test_links_lead_to_the_server_that_runs_the_job(job, github):
    job.open_pull_request(broken_skill("pdf"))
    job.action()
    assert f"{github.url}/{REPOSITORY}/blob/{job.head}/skills/pdf/SKILL.md" in github.body
    assert f"{github.url}/{REPOSITORY}/actions/runs/42" in github.body
    assert "github.com" not in github.body


def test_no_go_need_not_fail_the_step_nor_be_commented(job, github):
    job.open_pull_request(broken_skill("pdf"))
    outcome = job.action(fail_on_no_go="False", comment="false")
    assert (outcome.status, outcome.outputs["verdict"]) == (0, "no-go")
    assert "NO-GO" in outcome.summary
    assert github.requests == []


def test_a_root_in_a_subfolder_is_published_with_repository_paths(job, github):
    job.open_pull_request({"my agents/skillguard.toml": "", **broken_skill("pdf", "my agents")})
    outcome = job.action(path="my agents", sarif="out/a.sarif", junit="a.xml", html="a.html")
    assert outcome.annotations("error")[0].properties["file"] == "my agents/pdf/SKILL.md"
    assert f"/blob/{job.head}/my%20agents/pdf/SKILL.md" in github.body
    result = json.loads(job.checkout.read("out/a.sarif"))["runs"][0]["results"][0]
    place = result["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == "my%20agents/pdf/SKILL.md"
    assert "<failure" in job.checkout.read("a.xml")
    assert "NO-GO" in job.checkout.read("a.html")


def test_inputs_reach_the_check(job):
    job.open_pull_request({"lax.toml": '[rules]\nname-mismatch = "off"\n', **broken_skill("pdf")})
    assert job.action(config="lax.toml").outputs["verdict"] == "go"
    assert job.action(args="--ignore 'name-mismatch'").outputs["verdict"] == "go"
    report = job.action(strict="true", profile="codex", router="lexical").report
    assert report["strict"]
    assert report["skills"][0]["profile"] == "codex"


def test_a_template_replaces_the_comment_but_not_its_marker(job, github):
    job.open_pull_request({"comment.j2": "Ours says {{ report.verdict }}"})
    job.action(template="comment.j2", comment_id="docs")
    assert github.body == "<!-- skillguard:docs -->\nOurs says go"


@pytest.mark.parametrize("name", ["template", "sarif"])
def test_a_file_input_does_not_follow_a_link_out_of_the_checkout(job, github, tmp_path, name):
    job.open_pull_request(good_skill("pdf"))
    (outside := tmp_path / "outside.txt").write_text("private")
    (job.checkout.path / "link").symlink_to(outside)
    assert job.action(**{name: "link"}).status == 2
    assert "private" not in github.body
    assert outside.read_text() == "private"


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        ({"path": "nowhere"}, "nowhere does not exist"),
        ({"router": "psychic"}, "invalid choice: 'psychic'"),
        ({"strict": "very"}, "`strict` is 'very'"),
        ({"args": "'open"}, "`args` cannot be split"),
        ({"base": "no-such-branch"}, "neither in the checkout nor on origin"),
        ({"template": "missing.j2"}, "cannot read the template"),
    ],
)
def test_a_run_that_cannot_finish_replaces_an_earlier_go(job, github, inputs, cause):
    job.open_pull_request(good_skill("pdf"))
    github.add_comment(f"{MARKER}\n## GO")
    outcome = job.action(fail_on_no_go="false", **inputs)
    assert (outcome.status, outcome.outputs["verdict"]) == (2, "error")
    assert "no verdict" in github.body
    assert cause in github.body
    assert cause in outcome.annotations("error")[0].message


def test_a_forgotten_checkout_is_not_a_go(job):
    outcome = job.action()
    assert outcome.status == 2
    assert "actions/checkout" in outcome.log


def test_a_crash_replaces_an_earlier_go_and_its_details_stay_in_the_log(job, github, monkeypatch):
    def crash(arguments):
        print("::add-mask::from a child, with no line end", end="")
        raise RuntimeError(f"inner detail {TOKEN}")

    monkeypatch.setattr(check, "run", crash)
    job.open_pull_request(good_skill("pdf"))
    github.add_comment(f"{MARKER}\n## GO")
    outcome = job.action()
    assert outcome.status == 2
    assert "no verdict" in github.body
    assert "inner detail" in outcome.log
    assert "inner detail" not in github.body
    assert [command.name for command in commands_in(outcome.log)] == ["error"]


@pytest.mark.parametrize(("files", "status"), [(good_skill("a"), 0), (broken_skill("a"), 1)])
def test_a_fork_keeps_its_verdict_and_is_told_the_remedy(job, github, files, status):
    job.open_pull_request(files, fork="visitor/skills")
    github.faults = [Fault("POST", 403, "Resource not accessible by integration")]
    outcome = job.action()
    assert outcome.status == status
    assert "workflow_run" in outcome.annotations("warning")[0].message
    assert "GO" in outcome.summary


def test_github_failing_never_changes_the_verdict(job, github):
    job.open_pull_request(good_skill("pdf"))
    for status in (403, 404, 422, 429, 500, None):
        github.faults = [Fault("*", status)] * 30
        outcome = job.action()
        assert (outcome.status, outcome.outputs["verdict"]) == (0, "go")
        assert "No comment was posted" in outcome.annotations("warning")[0].message


def test_a_report_too_long_for_a_comment_is_cut_with_the_verdict_first(job, github):
    names = [f"skill-{number}-{'é' * 20}" for number in range(130)]
    job.open_pull_request({p: text for name in names for p, text in broken_skill(name).items()})
    outcome = job.action()
    assert len(outcome.summary) > 65_536
    assert github.writes == ["POST"]
    assert "NO-GO" in github.body.splitlines()[1]
    assert "left out" in github.body
    assert "actions/runs/42" in github.body
    assert github.body.count("<details>") == github.body.count("</details>")
    assert len(outcome.annotations("error")) == 10


def test_skill_text_issues_no_command_and_mentions_nobody(job, github):
    name = json.dumps("@everyone | </details>\n::error::forged ##[add-mask]x")
    job.open_pull_request({"skills/a,b::c/SKILL.md": skill_text(name)})
    outcome = job.action()
    commands = commands_in(outcome.log)
    assert {command.properties["file"] for command in commands} == {"skills/a,b::c/SKILL.md"}
    page = cmarkgfm.github_flavored_markdown_to_html(github.body, cmarkgfm.Options.CMARK_OPT_UNSAFE)
    outside_code = "".join(part.rpartition("</code>")[2] for part in page.split("<code>"))
    assert "@everyone" in page
    assert "@everyone" not in outside_code
    assert page.count("<details>") == page.count("</details>")


def test_a_named_server_is_tested_and_issues_no_command(job, tmp_path):
    cases = "cases:\n  - {name: it answers, tool: ping, expect: {text: pong}}\n"
    job.open_pull_request({"server-tests.yaml": cases})
    server = scripted(tmp_path, "print('::error::forged', file=sys.stderr)")
    outcome = job.action(server_command=shlex.join(server))
    assert outcome.status == 1, outcome.log
    assert {c.properties.get("file") for c in commands_in(outcome.log)} == {"server-tests.yaml"}


def test_named_traces_reach_the_check(job):
    job.open_pull_request(good_skill("pdf"))
    assert "missing.jsonl does not exist" in job.action(traces="missing.jsonl").log


def test_a_server_is_refused_where_it_would_have_secrets(job):
    job.open_pull_request(good_skill("pdf"))
    job.event = "pull_request_target"
    outcome = job.action(server_command="touch started")
    assert outcome.status == 2
    assert "would have your secrets" in outcome.log
    assert not (job.checkout.path / "started").exists()


def test_shards_stay_silent_and_their_merge_speaks(job, github, tmp_path):
    job.open_pull_request({**broken_skill("pdf"), **good_skill("csv"), **broken_skill("doc")})
    folder = tmp_path / "shards"
    job.action(shard="1/2", json=folder / "1.json")
    assert github.requests == []
    assert job.action(reports=folder).status == 2
    assert "missing: 2/2" in github.body
    job.action(shard="2/2", json=folder / "2.json")
    merged = job.action(reports=folder)
    joined_comment = github.body
    whole = job.action()
    assert (merged.status, merged.report, joined_comment) == (1, whole.report, github.body)
