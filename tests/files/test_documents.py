import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from skillguard.core.problems import BadFile
from skillguard.files.documents import load_json, parse_document
from skillguard.files.encoding import decode
from skillguard.files.plain_yaml import read_plain_yaml
from skillguard.files.yaml_document import parse_yaml

WORDS = st.text("abc é:#-'\"[\n", max_size=8)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-99, 99) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=10,
)


@given(VALUES)
def test_yaml_reads_what_pyyaml_writes(value):
    assert parse_document(yaml.safe_dump(value), "a.yaml").value == value


@given(VALUES)
def test_json_lines_agree_with_the_yaml_parser(value):
    text = json.dumps(value, indent=1)
    assert dict(load_json(text, "a.json").lines) == parse_document(text, "a.yaml").lines


@given(st.text("ab:-[]{}&*!|>'\"#\n\t ,?%", max_size=30), st.sampled_from(["a.yaml", "a.json"]))
def test_any_text_is_read_or_refused_with_a_remedy(text, path):
    problem = None
    try:
        assert parse_document(text, path).line() >= 1
    except BadFile as error:
        problem = error
    assert problem is None or (problem.path == path and problem.remedy.endswith("."))


def test_scalars_follow_yaml_1_2_and_merges_work():
    text = "a: &x {b: no, c: 1.5}\nd: {<<: *x, c: 2026-01-01}"
    assert parse_document(text, "a.yaml").value["d"] == {"b": "no", "c": "2026-01-01"}


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("text", "path", "words"),
    [
        ("[" * 5000, "a.yaml", "levels deep"),
        ("[" * 100_000, "a.json", "levels deep"),
        ("[" * 70 + "]" * 70, "a.json", "levels deep"),
        (BOMB, "a.yaml", "aliases expand"),
        ("a: &a [*a]", "a.yaml", "no such anchor"),
        ("a: 1\na: 2", "a.yaml", "repeated from line 1"),
        ("a: 1\n---\nb: 2", "a.yaml", "second YAML document"),
        ("a: \x07", "a.yaml", r"U\+0007"),
        ("[1,]", "a.json", "comma follows"),
        ("// note\n[]", "a.json", "comment"),
        ("[1", "a.json", "cut off"),
        ("```json\n[]\n```", "a.json", "code fence"),
        ("```yaml\na: 1\n```", "a.yaml", "code fence"),
        ('{"a":\xa01}', "a.json", "no-break space"),
        ("a:\xa01\nb: 2", "a.yaml", "no-break space"),
        ("a:\n  b: 1\n  c:\xa02\n  d: 3", "a.yaml", "no-break space"),
        ("version https://git-lfs.github.com/spec/v1\nsize 9\n", "a.yaml", "LFS pointer"),
    ],
    ids=range(17),
)
def test_refusals_name_the_cause(text, path, words):
    with pytest.raises(BadFile, match=words):
        parse_document(text, path)


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_encodings_read_alike(encoding):
    assert decode("a: é\r\nb\r".encode(encoding), "a") == "a: é\nb\n"


KEYS = st.sampled_from(["a", "b-c", "d_1", "  a", "  b", "   c", " d", "é", "- a", "#", "", "'a'"])
TEXTS = st.lists(
    st.sampled_from(
        ["x", "y z", "é", " ", ":", "#", "'", '"', "\\", "1", "true", "[", "\t", "\xa0"]
    ),
    max_size=3,
).map("".join)


@settings(max_examples=1500)
@given(
    st.lists(st.tuples(KEYS, st.sampled_from([":", ": ", ": x"]), TEXTS).map("".join), max_size=3)
)
def test_the_shortcut_for_plain_frontmatter_agrees_with_the_parser(lines):
    text = "".join(line + "\n" for line in lines)
    document = read_plain_yaml(text, "a", 2)
    assert document is None or parse_yaml(text, "a", 2)[:2] == (document, [])


WRAPS = st.sampled_from(["\n ", "\n  ", " \n   ", "\n    ", "\n\n   ", "\n"])


@settings(max_examples=1500)
@given(
    st.sampled_from(["a: ", "a:\n  b: "]),
    st.sampled_from(["", "", "'", '"']),
    st.lists(st.tuples(TEXTS | st.just("1.0.2"), WRAPS).map("".join), max_size=2).map("".join),
    TEXTS | st.just("1.0.2"),
)
def test_the_shortcut_unwraps_a_value_as_the_parser_does(key, quote, wrapped, last):
    text = f"{key}{quote}{wrapped}{last}{quote}\nz: x\n"
    document = read_plain_yaml(text, "a", 2)
    assert document is None or parse_yaml(text, "a", 2)[:2] == (document, [])


def test_the_shortcut_reads_usual_frontmatter():
    text = 'name: a\nmetadata:\n  version: "1.0"\n  url: https://x.test/#a\nlicense: MIT\n'
    text += "version: 1.0.2\ndescription: Fills in\n  forms\n"
    assert read_plain_yaml(text, "a", 2) == parse_yaml(text, "a", 2).document
