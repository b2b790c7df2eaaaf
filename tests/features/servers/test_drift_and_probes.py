import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from skillguard.features.servers.drift import differences
from skillguard.features.servers.probes import MAX_PROBES, derive_probes
from skillguard.subjects.checks.validation import violation
from skillguard.subjects.tools.entry import tool_from_entry
from tests.server_support import tool

TEXT, WHOLE, NUMBER = ({"type": kind} for kind in ("string", "integer", "number"))
OPTIONAL_TEXT = {"anyOf": [TEXT, {"type": "null"}]}


def shape(required=(), **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


def is_breaking(old, new, key):
    found = differences({"t": {key: old}}, {"t": {key: new}})
    assert found
    return any(change.breaking for change in found)


@pytest.mark.parametrize(
    ("old", "new", "as_input", "as_output"),
    [
        (shape(a=TEXT), shape(), True, True),
        (shape(), shape(a=TEXT), False, False),
        (shape(), shape("a", a=TEXT), True, False),
        (shape("a", a=TEXT), shape(a=TEXT), False, True),
        (shape(a=TEXT), shape(a=WHOLE), True, True),
        (shape(a=WHOLE), shape(a=NUMBER), False, True),
        (shape(a=OPTIONAL_TEXT), shape(a=TEXT), True, False),
        (shape(a=OPTIONAL_TEXT), shape(a={"type": ["string", "null"]}), False, False),
        (shape(a={"enum": [1, 2]}), shape(a={"enum": [1]}), True, False),
        (shape(a={"enum": [1]}), shape(a={"enum": [1, 2]}), False, False),
        (shape(a={**WHOLE, "maximum": 9}), shape(a={**WHOLE, "maximum": 5}), True, False),
        (shape(a={**WHOLE, "minimum": 9}), shape(a={**WHOLE, "minimum": 5}), False, False),
        (shape(a=TEXT), shape(a={**TEXT, "description": "New."}), False, False),
        (shape(a={"items": shape(b=TEXT)}), shape(a={"items": shape()}), True, True),
        (shape(a=TEXT), {**shape(a={"$ref": "#/$defs/a"}), "$defs": {"a": TEXT}}, False, False),
    ],
)
def test_what_breaks_a_caller(old, new, as_input, as_output):
    assert is_breaking(old, new, "inputSchema") == as_input
    assert is_breaking(old, new, "outputSchema") == as_output


def test_a_schema_that_refers_to_itself():
    def tree(kind):
        node = shape(value=kind, next={"$ref": "#/$defs/node"})
        return {**shape(root={"$ref": "#/$defs/node"}), "$defs": {"node": node}}

    assert is_breaking(tree(TEXT), tree(WHOLE), "inputSchema")
    assert derive_probes(tool_from_entry({"name": "t", "inputSchema": tree(TEXT)}, ""), None, 1)


def test_losing_a_tool_or_its_read_only_promise_breaks():
    assert [d.breaking for d in differences({"a": {}}, {"b": {}})] == [True, False]
    assert is_breaking({"readOnlyHint": True}, {}, "annotations")
    assert not is_breaking({}, {"readOnlyHint": True}, "annotations")


def test_a_made_up_id_is_sent_only_to_a_tool_that_reads():
    def kinds(name, **more):
        entry = tool(name, {"path": TEXT}, ["path"], **more)
        return {probe.error for probe in derive_probes(tool_from_entry(entry, ""), None, 1)}

    assert kinds("read_file") == {"invalid", "not-found"}
    assert kinds("delete_file") == {"invalid"}
    assert kinds("get_or_make", annotations={"readOnlyHint": False}) == {"invalid"}


def test_a_remote_reference_is_never_fetched():
    with pytest.raises(ValueError, match="Unresolvable"):
        violation({"$ref": "urn:example:schema"}, 1)


FIELDS = st.sampled_from(
    [
        *(TEXT, WHOLE, OPTIONAL_TEXT, {}, True, shape("b", b=TEXT)),
        {"enum": ["a", "b"]},
        {**WHOLE, "minimum": 1, "maximum": 5},
        {**TEXT, "minLength": 2, "pattern": "^x+$"},
        {"type": "array", "items": shape("b", b=TEXT), "minItems": 1},
    ]
)
PROPERTIES = st.dictionaries(st.sampled_from("abcdefgh"), FIELDS)


@given(PROPERTIES, st.integers(0, 8))
def test_every_invalid_probe_breaks_the_schema(properties, required):
    entry = tool("set_value", properties, list(properties)[:required])
    probes = derive_probes(tool_from_entry(entry, ""), None, 1)
    assert min(required, len(properties)) <= len(probes) <= MAX_PROBES
    validator = Draft202012Validator(entry["inputSchema"])
    assert not any(validator.is_valid(probe.arguments) for probe in probes)


@given(PROPERTIES, PROPERTIES)
def test_there_is_drift_exactly_when_the_tools_differ(old, new):
    assert bool(differences({"t": tool("t", old)}, {"t": tool("t", new)})) == (old != new)


def test_the_indentation_of_a_description_is_no_drift():
    old, new, other = ({"t": {"description": text}} for text in ("A.\n    B.\n  ", "A.\nB.", "A."))
    assert (len(differences(old, new)), len(differences(old, other))) == (0, 1)
