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
