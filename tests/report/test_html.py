"""What the HTML report holds. test_html_in_browsers.py uses it as a reader does."""

import html
import json
import re

from hypothesis import given

from skillguard.core.blocks import (
    Bullets,
    Code,
    Columns,
    Fold,
    Paragraph,
    Place,
    Status,
    Table,
    Verbatim,
    clipped,
)
from skillguard.files.origin import Origin
from skillguard.report.markdown_blocks import MarkdownWriter
from skillguard.report.page.links import Links
from skillguard.report.page.writer import PageWriter
from skillguard.report.text_blocks import TextWriter
from tests.report.test_rendering import HOSTILE, Page
from tests.support import BODY, PROJECT, skill_text

WRITER = PageWriter(Links({"skills": [], "rules": {}}, Origin()))


def page_of(repo, *arguments):
    return repo.run(*(arguments or ["check"]), "--format", "html").stdout


def rows_of(page):
    return re.findall(r'<details class="member[^>]* id="([^"]*)"', page)


def queries(repo, skill, *texts):
    listed = [{"query": text, "should_trigger": True} for text in texts]
    repo.write(f"skills/{skill}/evals/triggers.yaml", {"version": 1, "queries": listed})


@given(HOSTILE, HOSTILE)
def test_any_text_stays_text(one, other):
    def tags(one, other):
        line = [one, Code(other), Place(one + "x", 1), Status("warn", other), clipped(one, 5)]
        inner = [Table([f'"{one}', other], [[line, line]]), Bullets([line]), Paragraph(line)]
        blocks = [Fold(line, inner), Columns([(line, [Verbatim(line, f"x{other}")])])]
        return [tag for tag in Page(WRITER.blocks(blocks)).tags if tag != "code"]

    assert tags(one, other) == tags("a", "b")


def test_only_the_page_has_the_whole_of_a_clipped_text_and_its_own_blocks():
    blocks = [Paragraph(clipped("a long\ntext", 6)), Fold("Runs", [Verbatim("Answer", "Yes")])]
    assert [TextWriter(False).block(block) for block in blocks] == [["`a lon…`"], []]
    assert [MarkdownWriter().block(block) for block in blocks] == ["`a lon…`", ""]
    assert Page(WRITER.blocks(blocks)).prose.split() == ["RunsAnswerYes"]
    assert "a long text" in WRITER.blocks(blocks)


def test_the_page_names_its_origin_and_two_clones_give_the_same_bytes(repo, tmp_path):
    repo.write("skills/pdf/SKILL.md", skill_text("other"))
    commit = repo.commit()
    repo.git("remote", "add", "origin", "https://me:SECRET@github.com/acme/kit.git")
    page = page_of(repo)
    assert f"<title>NO-GO · acme/kit · {commit[:7]} · skillguard</title>" in page
    assert f'"https://github.com/acme/kit/blob/{commit}/skills/pdf/SKILL.md?plain=1#L2"' in page
    assert "SECRET" not in page
    clone = tmp_path / "clone"
    repo.git("clone", "-q", ".", str(clone))
    repo.git("-C", str(clone), "remote", "set-url", "origin", "git@github.com:acme/kit")
    assert page_of(repo, "check", clone) == page


def test_a_saved_report_of_another_project_is_not_put_down_to_this_one(repo):
    repo.skill("pdf")
    commit = repo.commit()
    repo.write("own.json", repo.report("lint"))
    repo.write("other.json", repo.report("lint", PROJECT / "examples"))
    assert commit[:12] in page_of(repo, "merge", "own.json")
    assert commit[:12] not in page_of(repo, "merge", "other.json")


def test_a_step_names_the_worst_case_and_every_other_error_is_a_click_away(repo):
    for name, lines in (("a", 520), ("b", 590), ("c", 550)):
        repo.skill(name, body=BODY + "".join(f"Step {name}{n}.\n" for n in range(lines)))
    for name in "defghi":
        repo.write(f"skills/{name}/SKILL.md", skill_text(f"not-{name}"))
    steps = page_of(repo).split('id="fix-first"')[1].split("</section>")[0]
    skills = re.findall(r'<small><a href="#skill-([\w-]+)">', steps)
    assert (skills[:4], skills[-1]) == (["not-d", "not-e", "not-f", "not-g"], "b")
    assert '<a href="#rule-name-mismatch">2 more like it</a>' in steps


def test_the_worst_router_is_first_and_marked_and_its_queries_are_whole(repo):
    long = "please deal with the zebra " + "and then some more of it " * 8 + "to the very end"
    repo.skill("a-pdf", "Merge and split PDF files. Use when the user wants to merge PDF files.")
    repo.skill("z-mail", "Send email messages. Use when the user wants to send an email.")
    queries(repo, "a-pdf", "merge these PDF files", "split PDF files")
    queries(repo, "z-mail", long, "merge and split my PDF files")
    page = page_of(repo)
    assert rows_of(page) == ["skill-z-mail", "skill-a-pdf"]
    assert '<span data-label="Recall" data-value="0"><b class="warn">' in page
    assert long in page
    assert "skills/z-mail/evals/triggers.yaml" in page
    assert 'taken by <a href="#skill-a-pdf">' in page


def test_the_misses_of_a_manual_skill_are_not_blamed_on_another(repo):
    repo.skill("pdf", "Merge and split PDF files. Use when the user wants to merge PDF files.")
    repo.skill("manual", "Combine documents.", extra="disable-model-invocation: true\n")
    queries(repo, "manual", "merge and split my PDF files")
    page = page_of(repo)
    assert ("taken by" in page, "No model may choose it" in page) == (False, True)


def test_skills_of_one_name_have_their_paths_and_their_own_anchors(repo):
    paths = [repo.skill("pdf", under=under) for under in ("one/skills", "two/skills")]
    page = page_of(repo)
    assert rows_of(page) == ["skill-pdf", "skill-pdf-2"]
    assert all(f"<code>pdf</code> <small>{path}</small>" in page for path in paths)


def test_each_tool_on_one_line_has_its_own_findings(repo):
    tools = [{"name": name, "inputSchema": {"type": "object"}} for name in ("get_a", "get_b")]
    repo.write("tools.json", json.dumps({"tools": tools}))
    rows = page_of(repo, "tools").split('<details class="member')[1:]
    for row, own, other in zip(rows, ("get_a", "get_b"), ("get_b", "get_a"), strict=True):
        said = re.findall(r"</b> <code>(\w+)</code>", row.split("</section>")[0])
        assert (own in said, other in said) == (True, False)


def test_a_repeated_error_message_is_one_row_with_every_place(repo):
    message = "Oops, that went badly " + "and then got worse " * 4 + "at last"
    tool = f'\n@mcp.tool()\ndef {{}}():\n    raise ValueError("{message}")\n'
    server = 'from mcp.server.fastmcp import FastMCP\nmcp = FastMCP("s")\n'
    repo.write("src/server.py", server + tool.format("one") + tool.format("two"))
    table = page_of(repo, "errors").split('id="error-messages"')[1]
    assert table.count(message) == 1
    assert "<code>src/server.py:6</code>, <code>10</code>" in table
    assert "says it" in table


def test_a_tasks_runs_stand_side_by_side_and_no_link_is_dead(repo):
    report = repo.report("check", PROJECT / "examples")
    page = page_of(repo, "check", PROJECT / "examples")
    cases = [case for skill in report["skills"] for case in skill.get("tasks", {}).get("cases", ())]
    assert page.count("<h4>With the skill</h4>") == page.count("<h4>Without it</h4>") == len(cases)
    samples = [run["sample"] for case in cases for run in case["runs"] if "sample" in run]
    texts = [s["answer"] for s in samples] + [t["text"] for s in samples for t in s["transcript"]]
    assert len(texts) > 2 * len(cases)
    assert all(html.escape(text.strip("\n")) in page for text in texts)
    assert 'aria-label="Lift, in points against extra' in page
    anchors = re.findall(r' id="([^"]+)"', page)
    assert len(anchors) == len(set(anchors))
    assert set(re.findall(r'href="#([^"]*)"', page)) <= set(anchors)
