"""The base is found at fetch depth 1, whatever the event."""

import base64

import pytest

from tests.github_support import TOKEN, broken_skill, good_skill


def land_on_main(job, files):
    for path, text in files.items():
        job.origin.write(path, text)
    return job.origin.commit()


def test_a_pull_request_is_compared_with_what_it_was_merged_into(job):
    stale = job.origin.git("rev-parse", "main")
    land_on_main(job, broken_skill("someone-elses"))
    job.open_pull_request(good_skill("pdf"))
    job.payload["pull_request"]["base"]["sha"] = stale
    outcome = job.action()
    assert (outcome.status, outcome.outputs["base"]) == (0, job.base)


def test_a_checkout_of_the_head_is_compared_with_its_fork_point(job):
    job.open_pull_request(good_skill("pdf"))
    fork_point = job.base
    land_on_main(job, good_skill("old"))
    job.open_pull_request(good_skill("csv"))
    job.check_out(job.head)
    outcome = job.action()
    assert (outcome.status, outcome.outputs["base"]) == (0, fork_point)


@pytest.mark.parametrize("event", ["push", "merge_group"])
def test_other_events_gate_without_commenting(job, github, event):
    before = job.origin.git("rev-parse", "main")
    land_on_main(job, broken_skill("pdf"))
    job.check_out(land_on_main(job, good_skill("csv")))
    job.event = event
    job.payload = {"before": before} if event == "push" else {"merge_group": {"base_sha": before}}
    outcome = job.action()
    assert (outcome.status, outcome.outputs["errors"], outcome.outputs["base"]) == (1, "1", before)
    assert github.requests == []


@pytest.mark.parametrize("before", ["0" * 40, "1234567" + "8" * 33])
def test_a_push_with_no_usable_base_checks_everything_and_says_so(job, before):
    job.check_out(land_on_main(job, good_skill("pdf")))
    job.event, job.payload = "push", {"before": before}
    outcome = job.action()
    assert (outcome.status, outcome.outputs["base"]) == (1, "")
    assert "Everything is checked" in outcome.annotations("notice")[0].message
    assert "everything was checked" in outcome.summary


def test_the_base_can_be_named_or_switched_off(job):
    job.open_pull_request(good_skill("pdf"))
    assert job.action(base="none").outputs["verdict"] == "no-go"
    for ref in ("main", "origin/main"):
        assert job.action(base=ref).outputs["base"] == job.base


def test_a_full_clone_stays_full(job):
    job.open_pull_request(good_skill("pdf"))
    job.checkout.git("fetch", "-q", "--unshallow", "origin", job.sha)
    job.event, job.payload = "push", {"before": land_on_main(job, good_skill("csv"))}
    assert job.action().outputs["base"] == job.base
    assert job.checkout.git("rev-parse", "--is-shallow-repository") == "false"


@pytest.mark.parametrize("persisted", [False, True])
def test_a_private_repository_is_fetched_with_the_token(job, github, persisted):
    job.open_pull_request(good_skill("pdf"))
    github.git_root = job.origin.path
    job.checkout.git("remote", "set-url", "origin", f"{github.url}/acme/skills.git")
    if persisted:
        secret = base64.b64encode(f"x-access-token:{TOKEN}".encode()).decode()
        job.checkout.git(
            "config", f"http.{github.url}/.extraheader", f"AUTHORIZATION: basic {secret}"
        )
    else:
        assert job.action(token="").outputs["base"] == ""
    settings = job.checkout.read(".git/config")
    assert job.action().outputs["base"] == job.base
    assert job.checkout.read(".git/config") == settings


def test_pull_request_target_cannot_pass_a_change_that_it_never_saw(job):
    job.open_pull_request(broken_skill("pdf"))
    job.check_out(job.base)
    job.event = "pull_request_target"
    outcome = job.action()
    assert outcome.status == 2
    assert "would pass unseen" in outcome.log
