import contextlib
import io
import json

from hypothesis import given, settings
from hypothesis import strategies as st

from skillguard.core.problems import BadFile
from skillguard.files.tree import Tree
from skillguard.subjects.traces import records as records_module
from skillguard.subjects.traces.reader import TraceReader
from skillguard.subjects.traces.records import Records
from tests.traces_support import RUNS

values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3)
    ),
    max_leaves=6,
)


def in_pieces(text, size):
    stream = io.StringIO(text)
    return Records(lambda _: stream.read(size))


@given(st.lists(values, max_size=4), values, st.integers(1, 40), st.sampled_from([None, 1]))
def test_any_document_reads_the_same_however_it_is_split(contents, extra, size, indent):
    messages = [{"role": "user", "content": content} for content in contents]
    text = json.dumps({"before": extra, "messages": messages}, indent=indent)
    found = list(records := in_pieces(text, size))
    assert [record.value for record in found] == [{"before": extra}, *messages]
    assert (records.bad_lines, records.cut_off_line) == (0, 0)
    assert all("{" in text.split("\n")[record.line - 1] for record in found)


def test_an_oversized_record_is_skipped(monkeypatch):
    monkeypatch.setattr(records_module, "MAX_RECORD_CHARACTERS", 100)
    records = in_pieces(f'{{"type": "{"x" * 500}"}}\n{{"type": "next"}}\n', 20)
    assert [(record.line, record.value) for record in records] == [(2, {"type": "next"})]
    assert records.too_large_line == 1


class OneFile(Tree):
    def __init__(self, text):
        super().__init__("")
        self.text = text

    def open(self, path):
        return io.BytesIO(self.text.encode())

    def _list_files(self):
        return set()

    def exists(self, path):
        return True

    def is_link(self, path):
        return False


def slots(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from slots(value[key])


@settings(max_examples=300)
@given(st.sampled_from([text for _, text in RUNS]), st.integers(0, 10_000), values)
def test_a_field_of_the_wrong_type_never_crashes_a_reader(text, place, junk):
    try:
        records = [json.loads(text)]
    except ValueError:
        records = [json.loads(line) for line in text.splitlines()]
    holders = list(slots(records))
    holder, key = holders[place % len(holders)]
    holder[key] = junk
    with contextlib.suppress(BadFile):
        events = list(TraceReader(OneFile("\n".join(map(json.dumps, records))), "run"))
        assert all(isinstance(event.text, str) and event.line > 0 for event in events)
