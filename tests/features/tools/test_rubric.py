import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.rubric_filler import fillers, paddings
from skillguard.features.tools.model import COMPONENTS
from skillguard.features.tools.rubric.assess import assess
from skillguard.subjects.tools.entry import tool_from_entry
from skillguard.subjects.tools.model import Tool
from tests.tools_support import GOOD, THIN, entry

SUMMARY, USAGE, LIMIT = GOOD.split("\n")
SUBSTANCE = ("purpose", "guidelines", "limitations", "parameters")


def scores(description, name="get_order"):
    return assess(Tool(name, description, "tools.json", 1)).scores


def test_a_short_full_description_passes_and_its_words_are_quoted():
    result = assess(tool_from_entry(entry(), "tools.json"))
    assert result.smells(3) == []
    assert result.earned_by["guidelines"] == [USAGE]
    assert result.earned_by["limitations"] == [LIMIT]


@pytest.mark.parametrize(("sentence", "component"), [(USAGE, "guidelines"), (LIMIT, "limitations")])
def test_removing_a_sentence_costs_its_component(sentence, component):
    assert scores(GOOD.replace(sentence, ""))[component] < 3 <= scores(GOOD)[component]


def test_no_description_scores_one_throughout():
    assert scores("") == dict.fromkeys(COMPONENTS, 1)


@pytest.mark.parametrize(
    "description", [THIN, "Retrieve the delivery route of a parcel by barcode"]
)
def test_filler_lifts_nothing(description):
    for kind, filler in fillers("get_order", description).items():
        for text in paddings(description, filler):
            assert max(scores(text)[component] for component in SUBSTANCE) < 3, kind


def test_a_vague_limit_is_worse_than_none():
    hedged = assess(Tool("get_order", GOOD + " It may not work in some cases.", "t.json", 1))
    assert hedged.scores["limitations"] == scores(GOOD)["limitations"] - 1
    assert hedged.vague == ["It may not work in some cases."]
    assert "vague" in hedged.advice["limitations"]


def test_examples_do_not_stand_in_for_prose():
    calls = "\n".join(f'get_order(order_id="A-{number}", full=true)' for number in range(12))
    result = assess(Tool("get_order", f"{THIN}\nExamples:\n{calls}", "t.json", 1))
    assert result.scores["examples"] < 3
    assert "prose" in result.advice["examples"]
    assert assess(Tool("get_order", THIN, "t.json", 1)).advice["examples"] == "explain more"


@pytest.mark.parametrize(
    ("description", "schema", "score"),
    [
        (THIN, {"type": "string"}, 1),
        (THIN, {"type": "string", "description": "The order id"}, 2),
        (THIN, {"type": "string", "description": "Printed on the receipt, as A-1001"}, 5),
        (
            THIN + "\n\nArgs:\n    order_id: Printed on the receipt, as A-1001",
            {"type": "string"},
            5,
        ),
        (THIN + "\n\nArgs:\n    other: Printed on the receipt, as A-1001", {"type": "string"}, 1),
    ],
)
def test_parameters_are_credited_in_the_schema_or_the_prose(description, schema, score):
    tool = tool_from_entry(entry(description=description, order_id=schema), "t.json")
    assert assess(tool).scores["parameters"] == score


def test_a_tool_that_takes_nothing_has_nothing_to_explain():
    closed = {"type": "object", "additionalProperties": False}
    assert assess(Tool("now", THIN, "t.json", 1, closed)).scores["parameters"] == 5


def test_chinese_is_read():
    text = (
        "查询指定城市未来七天的天气预报，返回气温、降水和风力。当用户询问出行天气时使用。"
        "仅支持中国大陆城市，不包含历史天气记录。"
    )
    assert min(scores(text, "forecast")[name] for name in SUBSTANCE[:3]) >= 3


@given(st.lists(st.sampled_from([*GOOD.split(), "\n", "\n\n", "Args:", "```", "- ", "x:", "例如"])))
def test_any_mixture_scores_from_one_to_five(pieces):
    assert set(scores(" ".join(pieces)).values()) <= {1, 2, 3, 4, 5}


@given(st.text(max_size=200))
def test_any_text_is_scored(text):
    assert tuple(scores(text)) == COMPONENTS
