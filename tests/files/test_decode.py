from collections.abc import Mapping
from typing import Annotated, Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillguard.core.document import Document
from skillguard.core.problems import BadFile
from skillguard.core.settings import Option
from skillguard.features import features
from skillguard.files.decode import Format, Shape, decode, keys_of
from skillguard.files.documents import parse_document
from skillguard.files.fields import Exact, Node, Stored


class Step(Shape):
    shorthand = "run"
    run: str
    max_tries: Annotated[int, Option("", 1, 5)] = 1


class Job(Shape):
    version: Annotated[int, Format(1)] = 1
    mode: Literal["fast", "in-order"] = "fast"
    steps: tuple[Step, ...] = ()
    limits: Mapping[str, float] = {}


def read(text, kind=Node):
    return decode(kind.root(parse_document(text, "job.yaml")), Job)


def test_a_file_is_read_as_people_write_it():
    job = read("version:\nMode: In_Order\nsteps:\n- 7\n-\n- {run: b, maxTries: '2'}\n")
    assert job.mode == "in-order"
    assert [(s.run, s.max_tries, s.node.line) for s in job.steps] == [("7", 1, 4), ("b", 2, 6)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("steps:\n- run: a\n  max_trys: 2", "3: the key `max_trys` is not known here. Did you"),
        ("steps:\n- run: a\n  max_tries: 9", "3: `max_tries` must be a whole number from 1 to 5"),
        ("steps:\n- max_tries: 2", "2: `run` is missing"),
        ("limits:\n  cpu: inf", "2: `cpu` must be a number"),
        ("mode: fats", "Did you mean `fast`?"),
        ("new_key: 1\nversion: 2", "2: the file has format 2, and this skillguard reads 1"),
    ],
)
def test_a_fault_names_its_line_and_cause(text, words):
    with pytest.raises(BadFile) as caught:
        read(text)
    assert words in str(caught.value)


@pytest.mark.parametrize("text", ["Mode: fast", "mode: Fast", "steps: a", "limits: {a: '1'}"])
def test_a_typed_format_converts_nothing(text):
    read(text)
    with pytest.raises(BadFile):
        read(text, Exact)


def test_a_stored_file_may_have_keys_from_a_later_release():
    assert read("mode: in-order\nlater: 1", Stored).mode == "in-order"


FORMATS = [each.load(name) for each in features() for name in each.formats.values()]
VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["id", "name", "tool", "query", "calls", "when"]), inner)
    ),
    max_leaves=5,
)


@given(st.sampled_from([kind for kind in FORMATS if isinstance(kind, type)]), st.data())
def test_any_value_is_read_or_explained(kind, data):
    marks = {name: 1 for name in keys_of(kind) if name.startswith(("skillguard", "version"))}
    value = marks | {data.draw(st.sampled_from(list(keys_of(kind)))): data.draw(VALUES)}
    try:
        outcome = decode(Node.root(Document("f.yaml", value, {})), kind)
    except BadFile as problem:
        outcome = problem
    assert isinstance(outcome, kind) or all((outcome.cause, outcome.remedy))
