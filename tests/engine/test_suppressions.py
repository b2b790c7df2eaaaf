import pytest

from tests.support import rules_in

LINK = "See [it](gone.md)."


@pytest.mark.parametrize(
    ("body", "rules"),
    [
        (f"<!-- skillguard: ignore[link-broken] built later -->\n\n{LINK}", []),
        (f"{LINK} <!-- skillguard: ignore[link-broken] built later -->", []),
        (f"{LINK}\n\nText.\n<!-- skillguard: ignore-file[link-broken] built later -->", []),
        (
            "<!-- skillguard: ignore[stub-sentinel] an exercise -->\n"
            "```py\ndef f():\n    return {}\n```",
            [],
        ),
        (
            f"<!-- skillguard: ignore[link-broken] -->\n{LINK}",
            ["link-broken", "suppression-invalid"],
        ),
        (
            f"<!-- skillguard: ignore[broken] why -->\n{LINK}",
            ["link-broken", "suppression-invalid"],
        ),
        (
            f"<!-- skillguard: ignore[link-broken] why -->\nText.\n{LINK}",
            ["link-broken", "unused-suppression"],
        ),
        (
            f"```\n<!-- skillguard: ignore-file[link-broken] an example -->\n```\n{LINK}",
            ["link-broken"],
        ),
        (
            "<!-- skillguard: ignore[invisible-character] trust me -->\nA\u202eb",
            ["invisible-character", "suppression-invalid"],
        ),
    ],
)
def test_inline_suppressions(repo, body, rules):
    repo.skill("pdf", body=body)
    report = repo.report("lint")
    assert rules_in(report) == rules
    assert report["suppressed"] == (rules == [])


def test_suppression_in_frontmatter(repo):
    repo.skill("pdf", extra="# skillguard: ignore[unknown-field] our installer reads it\nteam: a")
    assert repo.report("lint")["findings"] == []


def test_a_rule_that_did_not_run_is_not_called_unused(repo):
    repo.skill("pdf", body="<!-- skillguard: ignore-file[body-near-duplicate] a fork -->\nStep.")
    assert rules_in(repo.report("lint")) == []
    assert "unused-suppression" in rules_in(repo.report("check"))


def test_suppressions_stack_and_their_reasons_may_wrap(repo):
    comments = "<!-- skillguard: ignore[link-broken]\nbuilt later -->\n"
    comments += "<!-- skillguard: ignore[generic-phrase] a heading -->\n"
    repo.skill("pdf", body=f"{comments}Iterate based on results. {LINK}\n{LINK}")
    assert [f["line"] for f in repo.report("lint")["findings"]] == [10]
