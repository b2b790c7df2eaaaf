from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from skillguard.text.markdown import code_spans, scan
from skillguard.text.numbers import decimal, percent, wilson_interval

LINES = [
    "",
    "text",
    "# One",
    "## Two ##",
    "#tag",
    "```",
    "```py",
    "````",
    "~~~",
    "~~~ a`b",
    "``` a`b",
]


@given(st.lists(st.sampled_from(LINES), max_size=14))
def test_scanner_agrees_with_the_parser(lines):
    text = "\n".join(lines) + "\n"
    tokens = MarkdownIt().parse(text)
    outline = scan(text)
    assert [(f.line, f.code) for f in outline.fences] == [
        (token.map[0] + 1, token.content) for token in tokens if token.type == "fence"
    ]
    assert [(h.line, h.text) for h in outline.headings] == [
        (token.map[0] + 1, tokens[index + 1].content)
        for index, token in enumerate(tokens)
        if token.type == "heading_open"
    ]
    assert outline.prose.count("\n") == text.count("\n")


def test_fences_inside_lists_and_quotes():
    text = "1. Run:\n   ```sh\n   ls\n   ```\n\n> ```\n> a\n> ```\n- ```\n  b\n  ```\n"
    assert [(fence.line, fence.closed) for fence in scan(text).fences] == [
        (2, True),
        (6, True),
        (9, True),
    ]


def test_code_spans():
    assert [span[2] for span in code_spans("`a` and ``b`c`` but `d\n\ne")] == ["a", "b`c"]


def test_rounding_never_crosses_a_threshold():
    assert [decimal(0.8496, 0.85), decimal(0.85, 0.85), decimal(0.999)] == [
        "0.8496",
        "0.85",
        "0.999",
    ]
    assert [percent(0.0504, 0.05), percent(0.001), percent(None)] == ["5.04%", "0.1%", "–"]


def test_wilson_interval():
    assert [round(bound, 4) for bound in wilson_interval(8, 10)] == [0.4902, 0.9433]
    assert wilson_interval(0, 0) is None
