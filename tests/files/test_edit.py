import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from skillguard.core.problems import BadFile
from skillguard.files.documents import parse_document
from skillguard.files.edit import Inline, ListEditor, as_yaml, switched_off
from skillguard.files.encoding import saved_like


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "k:\n  - new\n"),
        ("# only this", "# only this\nk:\n  - new\n"),
        ("a:   1\n...\n", "a:   1\nk:\n  - new\n...\n"),
        ("K: []  # none\nb: 2\n", "K:  # none\n  - new\nb: 2\n"),
        ("k:\n# next\nb: 2\n", "k:\n  - new\n# next\nb: 2\n"),
        ("k:\n- a:\n\n# next\nb: 'x'\n", "k:\n- a:\n- new\n\n# next\nb: 'x'\n"),
        ("k:\n    -   a  # é\n        # in\n", "k:\n    -   a  # é\n        # in\n    - new\n"),
        ("k:\n- |+\n  a\n\nb: 2\n", "k:\n- |+\n  a\n\n- new\nb: 2\n"),
        ("x: &x 1\nk:\n  - *x\n", "x: &x 1\nk:\n  - *x\n  - new\n"),
        ("# top\n- a\n", "# top\n- a\n- new\n"),
        ("k: [a]  # c\n", "k: [a,\n    new]  # c\n"),
    ],
)
def test_appending_changes_no_other_byte(before, after):
    assert ListEditor(before, "f.yaml", "k").appended("- new\n") == after


def test_mixed_line_ends_stay_mixed():
    assert saved_like(b"k:\r\n- a\n", "k:\n- a\n- b\n") == b"k:\r\n- a\n- b\r\n"


def test_items_are_replaced_in_place():
    editor = ListEditor("k:\n  - a\n  # about b\n  - b\n  - c\nz: 1\n", "f.yaml", "k")
    edited = editor.edited({0: "- first\n", 1: "- A\n"}, dropped={0, 2})
    assert edited == "k:\n  - first\n  - A\n  # about b\n  - b\nz: 1\n"


@pytest.mark.parametrize(
    "text", ["k: text\n", "words\n", "k: &all\n  - a\ncopy: *all\n", "x: &x [a]\nk: *x\n", "{a: 1}"]
)
def test_an_edit_that_would_change_something_else_is_refused(text):
    with pytest.raises(BadFile, match="cannot be added to safely"):
        ListEditor(text, "f.yaml", "k").appended("- new\n")


def test_a_flag_that_something_else_needs_is_not_removed():
    with pytest.raises(BadFile, match="cannot be removed safely"):
        switched_off("draft: &d true\nother: *d\n", "f.yaml", "draft", ())


@given(
    st.text() | st.sampled_from(["no", "12e4", "08", "null", "~", "2026-01-01", "a: b", "a?", "="])
)
def test_text_reads_back_as_it_was(text):
    written = as_yaml([{"a": text, "b": (text,), "c": Inline(d=text)}])
    wanted = [{"a": text, "b": [text], "c": {"d": text}}]
    assert parse_document(written, "f.yaml").value == yaml.safe_load(written) == wanted
