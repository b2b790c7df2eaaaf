import pytest

from skillguard.features.tools.rubric.assess import assess
from skillguard.subjects.tools.model import Tool


def scores(description):
    return assess(Tool("create_event", description, "tools.json", 1)).scores


def test_a_brief_description_in_everyday_words_passes():
    found = scores(
        "Creates a calendar event and returns its id. "
        "Use this when the user wants to book an appointment. "
        "Recurring invitations are not supported."
    )
    assert [name for name, score in found.items() if score < 3] == ["parameters"]


def test_a_date_pattern_after_a_marker_is_scored():
    assert scores("Creates a calendar event. Returns YYYY-MM-DD dates.")["purpose"] >= 1


@pytest.mark.parametrize(
    "filler",
    [
        "It will not let you down. It is great. Only the finest algorithms run under the hood.",
        "Note: rate limits and usage quotas may apply.",
    ],
)
def test_filler_that_reads_like_a_limit_is_none(filler):
    start = "Creates a calendar event. The event is added to the primary calendar's agenda."
    assert scores(f"{start} {filler}")["limitations"] < 3


@pytest.mark.parametrize(
    ("name", "description"),
    [
        (
            "free_locker",
            "Frees a gym locker and returns its last holder. Use it when a locker is given up. "
            "Does not refund the deposit.",
        ),
        (
            "tide_table",
            "Returns the tide times of a harbour, with heights. Use this when a sailor plans a "
            "crossing. Does not cover tides of past years.",
        ),
        (
            "rotate_keys",
            "Rotates the signing keys and returns the new fingerprint. Call it after a laptop is "
            "stolen. It never revokes keys held by partners.",
        ),
    ],
)
def test_plain_sentences_in_the_tools_own_voice_are_credited(name, description):
    found = assess(Tool(name, description, "tools.json", 1)).scores
    assert min(found["purpose"], found["guidelines"], found["limitations"]) >= 3


def test_the_advice_names_a_sentence_that_was_discounted():
    tool = Tool("create_event", "Creates a calendar event. Use it when needed.", "tools.json", 1)
    assert "than `Use it when needed.`" in assess(tool).advice["guidelines"]


def test_an_arguments_examples_do_not_swallow_the_next_argument():
    description = (
        "Finds books.\n\nArgs:\n    where: Filter on the shelf mark\n        Examples:\n"
        '        - {"shelf": 4}\n    sort: Column that orders the catalogue\n'
    )
    schema = {"type": "object", "properties": {"where": {}, "sort": {}}}
    assert len(assess(Tool("find", description, "t.json", 1, schema)).earned_by["parameters"]) == 2
