import pytest

from skillguard.github import api
from skillguard.github.context import read_context
from skillguard.github.runner import Runner
from skillguard.github.sticky import marker, post_comment
from tests.github_support import BOT, MARKER, REPOSITORY, TOKEN, Fault


@pytest.fixture
def post(github, monkeypatch):
    """Posts, and gives the log."""
    from dataclasses import replace

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    variables = {"GITHUB_SERVER_URL": github.url, "GITHUB_REPOSITORY": REPOSITORY}

    def post(*bodies, comment_id="", token=TOKEN):
        log = []
        context = replace(read_context(variables, token), pull_request=7, head="a" * 40)
        post_comment(context, Runner(log.append, {}), comment_id, bodies)
        return "".join(log)

    return post


def test_one_comment_is_kept_with_one_write_for_each_change(github, post):
    for text in ("first", "second", "second"):
        post(text)
    assert github.body == f"{MARKER}\nsecond"
    assert github.writes == ["POST", "PATCH"]


@pytest.mark.parametrize("earlier", [30, 99, 100, 250])
def test_ours_is_found_on_any_page(github, post, earlier):
    for _ in range(earlier):
        github.add_comment("Looks fine", "reviewer")
    ours = github.add_comment(f"{MARKER}\nold")
    post("new")
    assert ours["body"].endswith("new")
    assert len(github.comments) == earlier + 1


def test_author_and_marker_must_both_match(github, post):
    others = [
        ("another workflow's", BOT),
        (f"{MARKER}\ncopied", "reviewer"),
        (f"{MARKER}\nof a deleted account", None),
        (f"> {MARKER}\nquoted", BOT),
        (f"{marker('docs')}\nanother job's", BOT),
    ]
    for body, login in others:
        github.add_comment(body, login)
    post("ours")
    post("the other job again", comment_id="docs")
    assert [comment["body"] for comment in github.comments] == [
        *(body for body, _ in others[:4]),
        f"{marker('docs')}\nthe other job again",
        f"{MARKER}\nours",
    ]


def test_a_personal_token_finds_its_own_comment(github, post):
    github.viewer = "maintainer"
    post("first")
    post("second")
    assert github.body.endswith("second")


def test_an_id_cannot_end_the_marker():
    assert marker("a --> @b\n") == "<!-- skillguard:a-b -->"


def test_doubles_from_a_race_are_removed(github, post):
    github.add_comment(f"{MARKER}\nGO")
    github.add_comment(f"{MARKER}\nGO")
    post("NO-GO")
    assert github.body.endswith("\nNO-GO")


def test_a_slow_run_leaves_a_newer_verdict_alone(github, post):
    github.add_pull(7, "b" * 40)
    github.add_comment(f"{MARKER}\nNO-GO")
    assert "no open pull request is at aaaaaaa" in post("GO")
    assert github.writes == []


def test_a_refused_body_gives_way_to_the_short_one(github, post):
    github.comment_limit = 50
    github.add_comment(f"{MARKER}\nGO")
    post("NO-GO " * 100, "NO-GO")
    assert github.body == f"{MARKER}\nNO-GO"


@pytest.mark.parametrize("status", [500, 502, None])
def test_a_post_that_landed_despite_an_error_is_not_repeated(github, post, status):
    github.faults = [Fault("POST", status, takes_effect=True)]
    assert "warning" not in post("text")
    assert github.writes == ["POST"]
    assert github.body.endswith("text")


def test_a_post_that_the_server_lost_is_repeated(github, post):
    github.faults = [Fault("POST", 503)]
    post("text")
    assert github.body.endswith("text")


def test_a_post_that_timed_out_may_yet_land_so_is_not_repeated(github, post, monkeypatch):
    monkeypatch.setattr(api, "TIMEOUT_SECONDS", 1)
    github.faults = [Fault("POST", None, hangs=True)]
    assert "did not answer in time" in post("text")
    assert github.writes == ["POST"]


@pytest.mark.parametrize("status", [403, 404, 422, 429, 500, None])
@pytest.mark.parametrize(("method", "path"), [("GET", "comments"), ("PATCH", ""), ("*", "")])
def test_lasting_failure_is_a_warning_and_never_a_second_comment(
    github, post, status, method, path
):
    github.add_comment(f"{MARKER}\nold")
    github.faults = [Fault(method, status, path=path)] * 30
    assert "warning: No comment was posted" in post("new")
    assert len(github.comments) == 1


def test_without_knowing_the_author_nothing_is_doubled(github, post):
    github.viewer = "maintainer"
    post("first")
    github.faults = [Fault("POST", 502, path="graphql")] * 3
    assert "might be doubled" in post("second")
    assert len(github.comments) == 1


def test_the_workflow_bot_is_assumed_when_graphql_is_down(github, post):
    post("first")
    github.faults = [Fault("POST", 502, path="graphql")] * 3
    post("second")
    assert github.body.endswith("second")


@pytest.mark.parametrize(
    ("fault", "expected"),
    [
        (Fault("POST", 429, headers=(("Retry-After", "7"),)), 7),
        (
            Fault(
                "POST", 403, headers=(("x-ratelimit-remaining", "0"), ("x-ratelimit-reset", "1012"))
            ),
            12,
        ),
        (Fault("POST", 403, "You have exceeded a secondary rate limit"), 60),
    ],
)
def test_throttling_is_waited_out(github, post, waits, fault, expected):
    github.faults = [fault]
    post("text")
    assert waits == [expected]
    assert github.body.endswith("text")


def test_waiting_is_capped_and_throttling_is_not_blamed_on_permissions(github, post, waits):
    github.faults = [Fault("POST", 403, headers=(("Retry-After", "3600"),))]
    log = post("text")
    assert waits == []
    assert "run the job again" in log


def test_a_missing_permission_is_not_retried(github, post, waits):
    github.faults = [Fault("POST", 403, "Resource not accessible by integration")]
    assert "pull-requests: write" in post("text")
    assert waits == []


def test_a_malformed_token_is_not_printed(post):
    log = post("text", token="first-half\nsecond-half")
    assert "warning" in log
    assert "half" not in log
