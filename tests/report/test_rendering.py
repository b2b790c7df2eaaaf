import json
from html.parser import HTMLParser

import cmarkgfm
import jsonschema
import pytest
from cmarkgfm.cmark import Options
from hypothesis import given
from hypothesis import strategies as st

from skillguard.core.blocks import Bullets, Code, Paragraph, Place, Table
from skillguard.report.markdown import render_markdown
from skillguard.report.markdown_blocks import MarkdownWriter
from tests.support import PROJECT, skill_text

PIECES = [
    "@all",
    "#12",
    "|",
    "\\",
    "`",
    "``",
    "<img src=x>",
    "</details>",
    "[a](b)",
    "![",
    "*",
    "_",
]
PIECES += ["\n", "\n::error::x", "##[error]", " ", "- ", "1. ", "https://x.test", "a", "&amp;", ">"]
HOSTILE = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


class Page(HTMLParser):
    """The tags of a page, and its text outside code."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.prose, self.in_code = [], "", False
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.in_code |= tag == "code"

    def handle_endtag(self, tag):
        self.in_code &= tag != "code"

    def handle_data(self, data):
        self.prose += " " if self.in_code else data


def as_github_shows(markdown):
    return Page(cmarkgfm.github_flavored_markdown_to_html(markdown, Options.CMARK_OPT_UNSAFE))


@given(HOSTILE, HOSTILE)
def test_any_text_stays_text_in_markdown(one, other):
    line = [one, Code(other), Place(one + "x", 1), other]
    blocks = (Table(["A", "B"], [[line, "last"]]), Bullets([line]), Paragraph(line))
    markdown = "\n\n".join(map(MarkdownWriter().block, blocks))
    page = as_github_shows(markdown)
    structure = ["table", "thead", "tr", "th", "th", "tbody", "tr", "td", "td", "ul", "li", "p"]
    assert [tag for tag in page.tags if tag != "code"] == structure
    assert "last" in page.prose
    assert not any(active in page.prose for active in ("@all", "#12"))
    assert "##[" not in markdown


@pytest.mark.parametrize("format", ["markdown", "html"])
def test_a_hostile_skill_adds_no_markup(repo, format):
    hostile = "".join(PIECES)
    repo.write("skills/pdf/SKILL.md", skill_text(json.dumps(hostile), hostile))
    text = repo.run("check", "--format", format).stdout
    page = as_github_shows(text) if format == "markdown" else Page(text)
    assert "img" not in page.tags
    assert "@all" not in page.prose


def test_comment_answers_in_order_and_links_to_lines(repo):
    repo.write("skills/pdf/SKILL.md", skill_text("other"))
    comment = render_markdown(repo.report("check"), link_base="https://git.test/blob/1/")
    parts = ["NO-GO", "Fix first", "about 2 min", "Not tested", "<details>", "- [ ]"]
    assert [comment.index(part) for part in parts] == sorted(map(comment.index, parts))
    assert "(https://git.test/blob/1/skills/pdf/SKILL.md?plain=1#L2)" in comment


@pytest.mark.parametrize("limit", [500, 3000, 9000])
def test_a_long_comment_is_cut_at_a_section(repo, limit):
    for number in range(30):
        repo.write(f"skills/s{number}/SKILL.md", skill_text(f"é{number}"))
    comment = render_markdown(repo.report("check"), limit=limit, footer="The run.")
    assert len(comment.encode()) <= limit
    assert comment.count("<details>") == comment.count("</details>")
    assert all(part in comment for part in ("NO-GO", "left out to fit", "The run."))


def test_a_template_overrides_blocks_inside_a_sandbox(repo):
    repo.skill("pdf")
    flags = ("check", "--format", "markdown", "--template", "mine.j2")
    repo.write("mine.j2", '{% extends "comment.md.j2" %}{% block details %}Ask us.{% endblock %}')
    comment = repo.run(*flags).stdout
    assert ("GO" in comment, "Ask us." in comment, "<details>" in comment) == (True, True, False)
    repo.write("mine.j2", "{{ code.__globals__ }}")
    assert "mine.j2: the template failed" in repo.run(*flags).stderr


def test_colour_follows_the_environment(repo, monkeypatch):
    repo.skill("pdf")
    assert "\x1b[" not in repo.run("check").stdout
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[32m" in repo.run("check").stdout
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b[" not in repo.run("check").stdout


def test_the_example_report_fits_the_published_schema(repo):
    schema = json.loads((PROJECT / "docs/schemas/report.schema.json").read_text())
    report = repo.report("check", PROJECT / "examples")
    jsonschema.validate(report, schema)
    verdicts = {skill["name"]: skill["verdict"] for skill in report["skills"]}
    assert verdicts == {"incident-triage": "no-go", "migration-review": "go", "release-notes": "go"}
