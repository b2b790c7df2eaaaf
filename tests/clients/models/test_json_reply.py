import json
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillguard.clients.models.json_reply import extract_json


@pytest.mark.parametrize(
    "text",
    [
        '{"a": [1]}',
        'Here it is:\n```json\n{"a": [1]}\n```\nAnything else?',
        'Fill in {name} like so: {"a": [1]} and {"b": 2}',
        '<think>maybe {"a": 0}</think>{"a": [1]}',
        'The form is {"a": ...}. Mine: {"a": [1]}',
    ],
)
def test_whole_json_is_found_among_other_text(text):
    assert extract_json(text) == ({"a": [1]}, False)


@pytest.mark.parametrize("text", ['{"a": [1],}', "{'a': [1]}", "{a: [1]}", '```json\n{"a": [1'])
def test_broken_json_is_repaired_and_says_so(text, monkeypatch):
    assert extract_json(text) == ({"a": [1]}, True)
    assert extract_json(text, repair=False) is None
    monkeypatch.setitem(sys.modules, "json_repair", None)
    assert extract_json(text) is None


def test_a_part_of_a_cut_off_answer_does_not_pass_for_the_whole():
    assert extract_json('{"items": [{"n": 1}, {"n"', repair=False) is None


@pytest.mark.parametrize("text", ["", "No.", "use {braces}", "[1, 2]", '{"a":' * 5000])
def test_no_object_gives_none(text):
    assert extract_json(text) is None


def test_a_list_can_be_asked_for():
    assert extract_json('Sure: [{"a": 1}]', list) == ([{"a": 1}], False)


@given(st.dictionaries(st.text(), st.text() | st.just("</think>")), st.sampled_from([None, 2]))
def test_any_object_comes_back(value, indent):
    assert extract_json(json.dumps(value, indent=indent)) == (value, False)
