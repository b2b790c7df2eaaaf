"""`skillguard comment`, and the workflow_run recipe for forks."""

import json
import re

import cmarkgfm
import pytest

from skillguard.core.finding import FILE_INVALID
from tests.github_support import MARKER, REPOSITORY, TOKEN, Fault, made_up_report
from tests.support import PROJECT

HEAD = "c" * 40
FAILING = made_up_report(FILE_INVALID.at("a/SKILL.md", 3, "it is broken"))


@pytest.fixture
def fork_run(job, github):
    """The run of a fork's pull request, number 9, has finished."""
    github.add_pull(5, HEAD, "bystander/skills")
    github.add_pull(6, HEAD, "visitor/another-fork")
    github.add_pull(9, HEAD, "visitor/skills")
    job.event = "workflow_run"
    run = {"id": 41, "event": "pull_request", "head_sha": HEAD, "head_branch": "topic"}
    run |= {"head_repository": {"full_name": "visitor/skills"}, "pull_requests": []}
    job.payload = {"workflow_run": run}
    return job


def comment(job, *flags):
    return job.command("comment", "report.json", *flags, GITHUB_TOKEN=TOKEN)


def test_the_pull_request_is_found_by_its_head(fork_run, github):
    fork_run.checkout.write("report.json", {**FAILING, "pull_request": 5})
    comment(fork_run)
    assert [posted["pull"] for posted in github.comments] == [9]


def test_the_action_publishes_with_no_checkout_and_annotates_nothing(fork_run, github):
    fork_run.checkout.write("report.json", FAILING)
    outcome = fork_run.action(reports="report.json", path="agents", fail_on_no_go="false")
    assert (outcome.status, outcome.annotations("error")) == (0, [])
    assert f"/blob/{HEAD}/agents/a/SKILL.md" in github.body
    assert "actions/runs/41" in github.body
    assert "as reported by the pull request's own run" in github.body


def test_a_run_that_was_overtaken_posts_nothing(fork_run, github):
    github.pulls[2]["head"]["sha"] = "d" * 40
    fork_run.checkout.write("report.json", FAILING)
    assert comment(fork_run).status == 1
    assert github.comments == []


def test_the_verdict_follows_from_the_findings_not_from_the_file(fork_run, github):
    fork_run.checkout.write("report.json", {**FAILING, "verdict": "go"})
    assert comment(fork_run).status == 1
    assert "NO-GO" in github.body


@pytest.mark.parametrize(
    "content", [None, "## GO @everyone", {"schema": 1, "verdict": "@everyone"}]
)
def test_a_missing_or_bad_artifact_replaces_an_earlier_go(fork_run, github, content):
    github.add_comment(f"{MARKER}\n## GO", pull=9)
    if content:
        fork_run.checkout.write("report.json", content)
    assert comment(fork_run).status == 2
    assert "no verdict" in github.body
    assert "@everyone" not in github.body


def test_a_report_whose_parts_disagree_is_refused(fork_run, github, repo):
    report = repo.report("check", PROJECT / "examples/scenarios", "--no-cache")
    report["evals"]["first_broken_link"] = {}
    fork_run.checkout.write("report.json", report)
    for outcome in (
        comment(fork_run),
        comment(fork_run, "--dry-run"),
        fork_run.action(reports="report.json"),
        fork_run.command("merge", "report.json", "--format=html"),
    ):
        assert outcome.status == 2
        assert "report.json: this is not a valid report: its parts do not agree" in outcome.log
        assert "Traceback" not in outcome.log
    assert "no verdict" in github.body


def test_no_string_of_an_artifact_becomes_markup(repo):
    hostile = "x` @everyone <img src=x> [link](https://example.invalid) ![i](//i) | </details>\n# x"
    schema = (PROJECT / "docs/schemas/report.schema.json").read_text(encoding="utf-8")
    report = repo.report("check", PROJECT / "examples", "--no-cache")
    names = {*re.findall(r'"([\w-]+)"', schema), *re.findall(r'"([\w-]+)":', json.dumps(report))}

    def spoil(value):
        if isinstance(value, dict):
            return {key: spoil(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(spoil, value))
        return value + hostile if isinstance(value, str) and value not in names else value

    repo.write("report.json", spoil(report))
    text = repo.run("comment", "report.json", "--dry-run").stdout
    page = cmarkgfm.github_flavored_markdown_to_html(text, cmarkgfm.Options.CMARK_OPT_UNSAFE)
    live = re.sub("<code>.*?</code>", "", page)
    assert "everyone" in page
    assert re.findall("@everyone|<img|<a |<h1", live) == []
    assert page.count("<details>") == page.count("</details>")


def test_outside_a_workflow_the_flags_say_where(job, github):
    job.event = ""
    job.checkout.write("report.json", FAILING)
    assert "--pr" in comment(job).log
    assert "no token" in job.command("comment", "report.json", "--pr=3", GH_TOKEN="").log
    assert comment(job, "--pr=3", "--repo", REPOSITORY, "--commit", HEAD, "--root=x/").status == 1
    assert github.comments[0]["pull"] == 3
    assert f"/blob/{HEAD}/x/a/SKILL.md" in github.body


def test_a_mistyped_file_name_outside_a_workflow_posts_nothing(job, github):
    job.event = ""
    assert comment(job, "--pr=3").status == 2
    assert github.requests == []


def test_a_refusal_is_a_warning(job, github):
    job.checkout.write("report.json", made_up_report())
    github.faults = [Fault("POST", 403)]
    outcome = comment(job, "--pr=3")
    assert outcome.status == 0
    assert "pull-requests: write" in outcome.annotations("warning")[0].message


def test_a_dry_run_only_prints(job, github):
    job.checkout.write("report.json", FAILING)
    assert comment(job, "--dry-run").log.startswith(MARKER)
    assert github.requests == []
