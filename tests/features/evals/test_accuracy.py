import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillguard.features.evals.accuracy import estimate
from skillguard.features.evals.accuracy.claims import split_claims
from skillguard.features.evals.accuracy.sources import Sources

ORDERS = {
    "orders": [
        {"id": "A-1001", "status": "shipped", "total_cents": 4900, "carrier": "Nordpost"},
        {"id": "A-1002", "status": "pending", "total_cents": 3250, "carrier": "Südfracht"},
    ],
    "updated": "2026-03-05T14:30:00Z",
    "refundable": False,
    "discount": 0.125,
}
SALES = "month,sold\n2025-01,10\n2025-02,48.26\n2025-03,12\n2025-04,50"


def objections(answer, *results):
    sources = Sources(r if isinstance(r, str) else json.dumps(r) for r in results)
    return [claim.reason for claim in estimate.supported_claims(answer, sources) if not claim.holds]


@pytest.mark.parametrize(
    "answer",
    [
        "Order A-1001 has shipped with Nordpost.",
        "A-1002 has not shipped yet; it is still pending.",
        "I found two orders, which come to 8,150 cents. Let me know if you need anything else!",
        "A-1002 cost $32.50, with a 12.5% discount. Would you like me to cancel it?",
        "It was updated on March 5th, 2026 at 2:30 PM.",
        "It cost 49 USD. I don't have access to tracking. I'd recommend checking your inbox.",
        "The carrier is Sudfracht. The order is not refundable.",
        "Both:\n\n| Order | Status |\n|---|---|\n| A-1001 | shipped |\n| A-1002 | pending |",
        "1. **A-1001**: shipped\n2. **A-1002**: pending\n\n```sh\ncurl localhost:8080\n```",
    ],
)
@pytest.mark.parametrize("dump", [json.dumps, repr])
def test_faithful_answers_raise_no_alarm(answer, dump):
    assert objections(answer, dump(ORDERS)) == []


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("A-1001 cost $59.", "59 is not in the results"),
        ("There are five orders.", "five is not in the results"),
        ("It was updated on 6 March 2026.", "6 March 2026 is not in the results"),
        ("It was updated at 16:45.", "16:45 is not in the results"),
        ("It went out with Quickship.", "Quickship is not in the results"),
        ("The order is refundable.", "the results deny refundable"),
        ("Your order was cancelled.", "the results say pending, not cancelled"),
        ("A-1002 has shipped.", "A-1002 and shipped belong to different rows of the results"),
        ("I believe you will enjoy it.", "it is the speaker's own opinion or experience"),
    ],
)
def test_unfaithful_answers_are_named_with_the_reason(answer, reason):
    assert objections(answer, ORDERS) == [reason]


def test_negation_against_prose():
    assert objections("The backup has not finished.", "The backup has finished.")
    assert objections("The backup has finished.", "The backup has not finished.")
    assert not objections("The backup hasn't finished.", "The backup has not finished.")


def test_a_row_that_changed_during_the_conversation_may_be_told_either_way():
    later = [{"id": "A-1001", "status": "shipped"}, {"id": "A-1002", "status": "shipped"}]
    assert objections("A-1002 has shipped.", ORDERS, later) == []


def test_values_are_not_swapped_between_separate_results():
    assert objections("A-1002 has shipped.", *ORDERS["orders"])
    assert not objections("A-1002 has not shipped.", *ORDERS["orders"])


def test_figures_in_a_series():
    assert objections("Sales reached 48.3 in February 2025.", SALES) == []
    assert objections("Sales reached 48.3 in March 2025.", SALES) == [
        "the results do not give 48.3 for March 2025"
    ]
    assert objections("Sales increased steadily.", SALES) == ["the figures do not rise steadily"]
    quarters = {"quarter1": 4, "quarter2": 9}
    assert objections("We sold 9 in the second quarter.", quarters) == []
    assert objections("We sold 9 in the first quarter.", quarters)


def test_claims_are_clauses_without_courtesies():
    text = "Sure! Dr. Lee owns it and it is late, but it is paid for. Which one do you mean?"
    assert split_claims(text) == ["Dr. Lee owns it", "it is late", "but it is paid for."]


@pytest.mark.parametrize(
    ("answer", "covered"),
    [
        ("It shipped on 5 March and came to $49.", [True, True]),
        ("It has shipped.", [True, False]),
        ("It has not shipped. The total is 49.00.", [False, True]),
        ("It is pending, at $94.", [False, False]),
    ],
)
def test_completeness_does_not_ask_for_the_query_to_be_repeated(answer, covered):
    golden = ["Order A-1001 has shipped", "The total is $49"]
    claims = estimate.covered_claims(golden, answer, "Where is order A-1001?")
    assert [claim.holds for claim in claims] == covered


@pytest.mark.parametrize(
    ("answer", "eligible"),
    [("It shipped.", True), ("", False), ("I can't help with that.", False), ("Cats purr.", False)],
)
def test_eligibility(answer, eligible):
    assert estimate.is_eligible(answer, "Where is it?", ["It has shipped"], Sources([])) is eligible


_PIECES = st.sampled_from(
    [*"[]{},:|\n .-%$²٣İſ", "not", "2026-13-39", "May 31", "1e999", "9" * 40, "I", '"a"', "3 pm"]
)
_TEXTS = st.lists(_PIECES | st.text(max_size=4), max_size=25).map("".join)


@given(_TEXTS, _TEXTS)
def test_any_text_is_graded(answer, result):
    claims = estimate.supported_claims(answer, Sources([result]))
    assert all(bool(claim.reason) != claim.holds for claim in claims)
    assert len(estimate.covered_claims([answer], result, "")) == 1


def test_a_place_bears_out_its_adjective():
    supplier = {"name": "Nordpost", "country": "Denmark", "depot": "Cuba"}
    assert objections("Nordpost is Danish. Its depot is Cuban.", supplier) == []
    assert objections("Nordpost is Swedish.", supplier) == ["Swedish is not in the results"]


def test_decimals_may_be_cut_off_but_not_changed():
    assert objections("We sold 48.2 in February 2025.", SALES) == []
    assert objections("We sold 48.1 in February 2025.", SALES) != []


@pytest.mark.parametrize(
    ("answer", "holds"),
    [
        ("Sales peaked at 50.", True),
        ("Sales peaked in April 2025.", True),
        ("Sales reached a peak of 12.", False),
        ("Sales peaked in March 2025.", False),
    ],
)
def test_a_peak_is_near_the_highest_figure(answer, holds):
    assert (objections(answer, SALES) == []) == holds


def test_lacking_is_a_denial():
    room = {"room": "B12", "balcony": False, "minibar": True}
    assert objections("The room lacks a balcony.", room) == []
    assert objections("The room lacks a minibar.", room) == ["the results do not deny minibar"]
