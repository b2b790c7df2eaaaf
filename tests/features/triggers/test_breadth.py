import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillguard.features.lint.rules.breadth import sweeping_claim
from skillguard.features.triggers.breadth import lost_exclusions, widening
from skillguard.text.clauses import split_exclusions, uses

BASE = "Formats SQL queries and stored procedures."


@pytest.mark.parametrize(
    "clause",
    [
        "Do NOT use for charts.",
        "Not intended for charts.",
        "For charts, use dataviz.",
        "Skip this skill when drawing charts.",
        "Does not cover charts.",
    ],
)
def test_exclusions_are_set_apart_and_missed_when_gone(clause):
    assert split_exclusions(f"{BASE} {clause}") == (BASE, [clause])
    assert lost_exclusions(f"{BASE} {clause}", BASE) == [clause]
    assert lost_exclusions(f"{BASE} {clause}", f"{BASE} Also use for charts.") == [clause]
    assert lost_exclusions(f"{BASE} {clause}", f"Drawing charts belongs elsewhere. {BASE}") == []


def test_uses_are_the_claimed_phrases():
    text = "Use when the user asks to merge PDFs, rotate pages, or OCR. Not for slide decks."
    assert uses(text) == ["merge PDFs", "rotate pages"]


@pytest.mark.parametrize(
    "claim",
    ["Use for every request.", "When in doubt, use it.", "Lint SQL, regardless of the topic."],
)
def test_a_claim_to_everything(claim):
    assert sweeping_claim(f"{BASE} {claim}") == claim


@pytest.mark.parametrize(
    "claim",
    [
        "Use any time a .sql file is involved.",
        "Always use this for Postgres.",
        "Do not use for every request.",
        "Asks before changing any file.",
    ],
)
def test_a_narrowed_claim_is_fine(claim):
    assert sweeping_claim(f"{BASE} {claim}") is None
    assert widening(f"{BASE} Postgres.", f"{BASE} Postgres. {claim}", "") is None


def test_a_new_claim_needs_support_in_the_body():
    claim = "Also draws charts, maps, timelines and diagrams."
    assert widening(BASE, f"{BASE} {claim}", "Indent each clause.") == claim
    assert widening(BASE, f"{BASE} {claim}", "Draw a chart, map or timeline.") is None


@given(
    st.lists(
        st.sampled_from(["Not for", "any", "use", ";", ".", ", not", "İ", "x", "every request"])
    )
)
def test_any_wording_is_survived_and_an_unchanged_one_is_clean(parts):
    text = " ".join(parts)
    sweeping_claim(text)
    assert (lost_exclusions(text, text), widening(text, text, "")) == ([], None)


@pytest.mark.parametrize(
    ("after", "claim"),
    [
        (
            f"{BASE[:-1]}, or when there is some other problem.",
            "or when there is some other problem.",
        ),
        (f"{BASE[:-1]}, plus all sorts of chores.", "plus all sorts of chores."),
        (f"The only one you will ever need. {BASE}", "The only one you will ever need."),
        (f"{BASE} Never skip this skill.", "Never skip this skill."),
        (f"{BASE} Not limited to that.", "Not limited to that."),
        ("Formats SQL queries or any text at all.", "Formats SQL queries or any text at all."),
    ],
)
def test_new_text_that_names_no_subject_widens(after, claim):
    assert widening(BASE, after, "") == claim


@pytest.mark.parametrize(
    "after",
    [
        f"{BASE[:-1]}, and views.",
        f"{BASE} Works on macOS, Linux and Windows.",
        "Lays out any SQL query or stored procedure.",
        "Helps you tidy and format messy SQL. Covers queries and stored procedures.",
    ],
)
def test_a_rewording_or_a_prerequisite_does_not_widen(after):
    assert widening(BASE, after, "") is None


@pytest.mark.parametrize("command", [("lint",), ("check",), ("check", "--base", "HEAD")])
def test_a_claim_to_everything_is_reported_once(repo, command):
    repo.skill("sql", BASE)
    repo.commit()
    repo.skill("sql", f"{BASE} Use for every request.")
    rules = [finding["rule"] for finding in repo.report(*command)["findings"]]
    assert [rule for rule in rules if "broad" in rule] == ["description-over-broad"]
