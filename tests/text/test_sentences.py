import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillguard.text import sentences
from skillguard.text.sentences import sentence_spans, split_sentences

TEXT = 'Say "done." Ask Dr. Li, e.g. Friday. Pens etc. Use v2. then stop'
PINNED = {
    "DESCRIPTION": 'Say "done."|Ask Dr.|Li, e.g. Friday.|Pens etc.|Use v2.|then stop',
    "TOOL_TEXT": 'Say "done." Ask Dr.|Li, e.g. Friday.|Pens etc. Use v2.|then stop',
    "REQUIREMENT": 'Say "done." Ask Dr.|Li, e.g. Friday.|Pens etc.|Use v2. then stop',
    "SPEECH": 'Say "done." Ask Dr.|Li, e.g.|Friday.|Pens etc.|Use v2. then stop',
    "ANSWER": 'Say "done."|Ask Dr. Li, e.g. Friday.|Pens etc.|Use v2.|then stop',
    "INSTRUCTION": 'Say "done." Ask Dr.|Li, e.g. Friday.|Pens etc. Use v2. then stop',
}


@pytest.mark.parametrize("kind", PINNED)
def test_boundaries_stay_where_stored_files_expect_them(kind):
    assert "|".join(split_sentences(TEXT, getattr(sentences, kind))) == PINNED[kind]


@given(st.text('aA1.!?。") \n:'), st.sampled_from(list(PINNED)))
def test_only_space_lies_between_sentences(text, kind):
    spans = sentence_spans(text, getattr(sentences, kind))
    assert "".join("".join(text[a:b] for a, b in spans).split()) == "".join(text.split())
