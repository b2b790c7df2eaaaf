"""The HTML pages as a reader uses them. They share a file so that each browser starts once."""

import json
from io import BytesIO

import pytest
from pypdf import PdfReader

from skillguard.report import html
from tests.browser_support import LAPTOP, PHONE
from tests.coverage_support import DEPLOY, GOOD_RUN, deploy_repo, shell
from tests.support import BODY, PROJECT, Repo, run_cli, skill_text

HOSTILE = '<img src=x onerror="document.title=1"></details></script><slot 0>"' + "w" * 90
NAMES = "shown('#skills .member > summary > :nth-child(2) code').map(name => name.textContent)"
UNFOLD = "all('details').forEach(each => each.open = true)"


@pytest.fixture(scope="module")
def example():
    return run_cli("check", PROJECT / "examples", "--format", "html").stdout


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Forty skills: two that block, two with a warning, and three with a recall."""
    repo = Repo(tmp_path_factory.mktemp("many"))
    for number in range(36):
        repo.skill(f"s{number:02}", f"Handle topic{number}. Use when the user says topic{number}.")
    for name, hits in (("s07", 1), ("s20", 0), ("s30", 2)):
        texts = [f"topic{int(name[1:])} {n}" if n < hits else f"zebra {n}" for n in range(2)]
        queries = [{"query": text, "should_trigger": True} for text in texts]
        repo.write(f"skills/{name}/evals/triggers.yaml", {"version": 1, "queries": queries})
    for name in ("w1", "w2"):
        body = BODY + "".join(f"Step {name}{n}.\n" for n in range(600))
        repo.skill(name, f"Use when the user needs {name}.", body)
    repo.write("skills/x/SKILL.md", skill_text("wrong", "Sort mail. Use when mail is unsorted."))
    repo.write("skills/y/SKILL.md", skill_text(json.dumps(HOSTILE)))
    return repo.report("check")


@pytest.fixture
def packed(report, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(html, "PAGE_BYTES", 1)
        return html.render_html(report)


@pytest.mark.parametrize("size", [PHONE, LAPTOP])
def test_the_verdict_and_the_first_fix_are_in_view_and_nothing_is_too_wide(browser, example, size):
    browser.open(example, size)
    assert "NO-GO" in browser.see("one('h1').innerText")
    assert browser.see("one('.steps strong').getBoundingClientRect().bottom") < size[1]
    browser.see(UNFOLD)
    assert not browser.overflows()
    assert browser.see("shown('figure').filter(each => each.offsetHeight > 40).length") >= 6
    left, right = browser.see("all('.columns > div').slice(0, 2).map(arm => arm.offsetTop)")
    assert (left == right) == (size == LAPTOP)
    is_dark = browser.see("matchMedia('(prefers-color-scheme: dark)').matches")
    paper = browser.see("getComputedStyle(document.body).backgroundColor")
    assert paper == ("rgb(13, 17, 23)" if is_dark else "rgb(255, 255, 255)")
    assert (browser.requests[1:], browser.errors) == ([], [])


def test_skills_are_filtered_searched_and_sorted(browser, packed):
    browser.open(packed)
    assert browser.see(NAMES)[:4] == [HOSTILE, "wrong", "s20", "s07"]
    assert len(browser.see(NAMES)) == 20
    browser.click("#skills .all input")
    assert len(browser.see(NAMES)) == 40
    browser.click("#skills [value=no-go]")
    assert browser.see(NAMES) == [HOSTILE, "wrong"]
    assert browser.see("one('#skills output').value") == "2 of 40 skills"
    browser.click("#skills [value=warnings]")
    assert {"w1", "w2"} <= set(browser.see(NAMES)) - {"s01"}
    browser.click("#skills button[value='']")
    browser.type("#skills input", "zebra")  # Only packed details hold this word.
    assert browser.see(NAMES) == ["s20", "s07"]
    browser.type("#skills input", "recall >= 0.5")
    assert browser.see(NAMES) == ["s07", "s30"]
    browser.type("#skills input", "")
    for expected in (["s20", "s07", "s30"], ["s30", "s07", "s20"]):
        browser.click("#skills .titles > :nth-child(5) button")
        assert browser.see(NAMES)[:3] == expected
    assert browser.errors == []


def test_a_link_shows_its_target_and_a_tick_outlives_the_page(browser, packed):
    browser.open(packed, PHONE)
    browser.click("#skills [value=no-go]")
    browser.click("#fix-first summary")
    browser.click(".steps a[href='#rule-body-too-long']")
    browser.click("#rule-body-too-long a[href='#skill-w2']")
    top = browser.see("one('#skill-w2').getBoundingClientRect().top")
    assert browser.see("one('nav').getBoundingClientRect().bottom") <= top < PHONE[1] - 40
    assert "the advice is" in browser.see("one('#skill-w2').innerText")
    browser.click("#skill-w2 details:has(.checkbox) > summary")
    browser.click("#skill-w2 .checkbox input")
    browser.open(packed, PHONE, fragment="#skill-w2")
    browser.click("#skill-w2 details:has(.checkbox) > summary")
    browser.see(UNFOLD)
    browser.click("#skills .all input")
    assert browser.see("all('.checkbox :checked').map(box => box.closest('[id]').id)") == [
        "skill-w2"
    ]
    assert (browser.overflows(), browser.see("all('img').length")) == (False, 0)
    assert browser.see("document.title").startswith("NO-GO")


def test_without_scripts_every_skill_and_its_details_can_be_read(browser, report, packed):
    browser.open(html.render_html(report), PHONE, scripts=False, fragment="#skill-s35")
    assert browser.see("shown('.controls, .ready').length") == 0
    assert "skills/s35/SKILL.md" in browser.see("shown('#skill-s35 > div')[0].innerText")
    assert "differs from its folder" in browser.see("one('#skill-wrong').innerText")
    browser.click("#skills .all input")
    assert len(browser.see(NAMES)) == 40
    browser.open(packed, scripts=False)
    assert "--verbose" in browser.see("one('#skill-wrong').innerText")
    assert 'class="packed"' not in html.render_html(report, whole=True)


def test_print_has_the_rows_that_the_screen_holds_back(browser, report):
    browser.open(html.render_html(report))
    text = "".join(page.extract_text() for page in PdfReader(BytesIO(browser.printed())).pages)
    assert "s35" not in browser.see(NAMES)
    assert ("s35" in text, "Show all" in text) == (True, False)


def test_the_coverage_page_colours_lines_and_a_click_shows_the_evidence(browser, repo):
    deploy_repo(repo, *GOOD_RUN, shell("git push --force"), body=f"{DEPLOY}\n{HOSTILE}\n")
    browser.open(repo.run("coverage", "--format", "html").stdout, PHONE)
    colour = "getComputedStyle(one('details.{} > summary')).backgroundColor"
    states = ("covered", "uncovered", "violated")
    assert len({browser.see(colour.format(state)) for state in states}) == 3
    assert browser.see("shown('.evidence').length") == 0
    browser.click("details.covered > summary")
    evidence = browser.see("shown('.evidence')[0].innerText")
    assert "shell call at skills/deploy/evals/traces/run.jsonl:3" in evidence
    assert "always →" not in evidence
    assert (browser.overflows(), browser.see("all('img, script').length")) == (False, 0)
    assert browser.requests[1:] == []

    browser.click("#gaps")
    lines = browser.see("shown('.text').map(line => line.textContent)")
    assert lines[lines.index("- Run `git push --force`.") - 1] == "## MUST NOT"
    assert "1. Run `make build` first." not in lines
