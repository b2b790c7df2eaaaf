import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillguard.clients.models.chat import ToolSpec
from skillguard.features.evals.call_matching import match_calls
from skillguard.features.evals.grading import first_broken_link
from skillguard.features.evals.run import Exchange
from skillguard.subjects.checks.model import Check
from skillguard.subjects.checks.text import first_objection
from skillguard.subjects.tasks.model import ExpectedCall, Turn
from tests.evals_support import call, exchange, failures, grade


def expect(tool, **arguments):
    return ExpectedCall(tool, {name: (Check("equals", v),) for name, v in arguments.items()})


def broken_link(graded):
    return first_broken_link(graded)[1].link


@pytest.mark.parametrize(
    ("check", "passing", "failing"),
    [
        (Check("equals", "Paris"), " Paris\n", "Paris, France"),
        (Check("equals", {"a": [1]}), '```json\n{"a": [1]}\n```', '{"a": [true]}'),
        (Check("one_of", ["yes", "no"]), "no", "maybe"),
        (Check("contains", "desk  Lamp"), "a Desk lamp.", "a desk"),
        (Check("contains", "A-10"), "Order A-10.", "Order A-1001."),
        (Check("excludes", "refund"), "Shipped.", "REFUNDED"),
        (Check("regex", r"^A-\d{4}$"), "A-1001", "A-100"),
        (Check("number", 1234.5, 0.1), "It is $1,234.55.", "It is 1,234.7."),
        (Check("number", -3), "It is -3 outside.", "Room A-3."),
        (Check("schema", {"required": ["id"], "type": "object"}), '{"id": 1}', "id: 1"),
    ],
)
def test_each_check_can_pass_and_fail(check, passing, failing):
    assert first_objection([check], passing, is_text=True) is None
    assert first_objection([check], failing, is_text=True)


def test_an_argument_keeps_its_type():
    assert first_objection([Check("equals", 7)], "7") == 'is `"7"`, not `7`'
    assert first_objection([Check("equals", 1)], True)
    assert first_objection([Check("equals", 7)], 7.0) is None


def test_a_schema_reference_that_leads_nowhere_is_an_objection():
    objection = first_objection([Check("schema", {"$ref": "other.json"})], {})
    assert "schema is unusable" in objection


@pytest.mark.parametrize(
    ("order", "made", "failed"),
    [
        ("in-order", "axb", []),
        ("in-order", "ba", ["order"]),
        ("in-order", "bab", []),
        ("any", "ba", []),
        ("exact", "ab", []),
        ("exact", "axb", ["tool choice"]),
        ("any", "a", ["tool choice", "results"]),
    ],
)
def test_order(order, made, failed):
    turn = Turn("q", calls=(expect("a"), expect("b")), order=order)
    assert failures(grade(turn, exchange("done", *map(call, made)))) == failed


def test_forbidden_calls_and_limits_on_steps():
    turn = Turn("q", forbidden=("delete_*",), max_steps=1)
    assert failures(grade(turn, exchange("done", call("get")))) == []
    graded = grade(turn, exchange("done", call("get"), call("delete_all")))
    assert failures(graded) == ["forbidden calls", "steps"]
    assert failures(grade(turn, Exchange(cut_off=True))) == ["steps"]


def test_a_retry_that_works_counts():
    turn = Turn("q", calls=(expect("get", id=1),))
    made = exchange("done", call("get", "no", True, id=9), call("get", "busy", True, id=1))
    assert failures(grade(turn, made)) == ["results"]
    assert failures(grade(turn, exchange("done", *made.calls, call("get", id=1)))) == []


def test_an_expected_refusal_must_happen():
    turn = Turn("q", calls=(ExpectedCall("get", error=True),))
    assert failures(grade(turn, exchange("no", call("get", "unknown", True)))) == []
    assert failures(grade(turn, exchange("yes", call("get")))) == ["results"]


def test_a_refusal_of_arguments_outside_the_schema_is_not_blamed_on_the_server():
    tools = [ToolSpec("get", "", {"type": "object", "required": ["id"]})]
    turn = Turn("q", calls=(ExpectedCall("get"),))
    refused = [call("get", "bad", True), call("get", "bad", True, id=1)]
    links = [broken_link(grade(turn, exchange("sorry", one), tools=tools)) for one in refused]
    assert links == ["arguments", "result"]


def test_an_answer_true_to_a_wrong_result_is_the_results_fault():
    calls = (ExpectedCall("get"),)
    for turn in (
        Turn("Total?", calls=calls, golden="The total is 49."),
        Turn("Total?", calls=calls, answer=(Check("number", 49),)),
    ):
        wrong_result = exchange("The total is 12.", call("get", {"total": 12}))
        wrong_answer = exchange("The total is 12.", call("get", {"total": 49}))
        assert broken_link(grade(turn, wrong_result)) == "result"
        assert broken_link(grade(turn, wrong_answer)) == "synthesis"


@given(
    st.lists(st.sampled_from([None, 1, 2]), max_size=4),
    st.lists(st.sampled_from([1, 2, 3]), max_size=5),
)
def test_matching_finds_a_full_assignment_whenever_there_is_one(wanted, made):
    expected = [expect("t") if value is None else expect("t", id=value) for value in wanted]
    matches = match_calls(expected, [call("t", id=value) for value in made])
    possible = any(
        all(want in (None, got) for want, got in zip(wanted, chosen, strict=True))
        for chosen in itertools.permutations(made, len(wanted))
    )
    positions = [match.position for match in matches if match]
    assert len(set(positions)) == len(positions)
    assert all(match and not match.wrong_arguments for match in matches) == possible


@pytest.mark.parametrize("text", ['{"id":7,"copies":2}', '{\n  "id": 7,\n  "copies": 2\n}'])
def test_contains_does_not_depend_on_how_json_is_spaced(text):
    for phrase in ('"copies": 2', '"copies":2', '{"id": 7, "copies": 2}'):
        assert first_objection([Check("contains", phrase)], text, is_text=True) is None
    assert first_objection([Check("excludes", '"copies": 2')], text, is_text=True)
    assert first_objection([Check("contains", '"copies": 3')], text, is_text=True)
