import html
import re

import pytest

from tests.coverage_support import DEPLOY, GOOD_RUN, call, deploy_repo, load, says, shell, trace

HOSTILE = (
    '\n## Notes\n\nAdd the <img src=x onerror="alert(1)"> </details><script>a()</script> tag.\n'
)


@pytest.fixture
def page(repo):
    deploy_repo(repo, *GOOD_RUN, shell("git push --force"), body=DEPLOY + HOSTILE)
    assert repo.run("coverage", "--format", "html", "-o", "page.html").status == 0
    return repo.read("page.html")


def test_the_page_is_self_contained_and_shows_every_line_as_text(repo, page):
    assert not re.search(r"<(?:script|img)\b|url\(", page)
    shown = [html.unescape(line) for line in re.findall(r'class="text[ a-z]*">(.*?)</span>', page)]
    assert shown == repo.read("skills/deploy/SKILL.md").splitlines()


def test_a_file_that_one_run_opened_is_not_said_to_be_unopened(repo):
    repo.skill("deploy", body="# Deploy\n\nRead [the guide](references/guide.md) first.\n")
    repo.write("skills/deploy/references/guide.md", "# Guide\n\nAlways run `make audit`.\n")
    opening = call("Read", file_path="skills/deploy/references/guide.md")

    def reason():
        found = repo.report("coverage")["skills"][0]["coverage"]["constraints"]
        return next(each["reason"] for each in found if "audit" in each["text"])

    repo.write("skills/deploy/evals/traces/a.jsonl", trace(load(), says("Hm", final=False)))
    assert "never opened" in reason()
    repo.write("skills/deploy/evals/traces/b.jsonl", trace(load(), opening))
    assert reason() == "the behaviour was not seen"


def test_traced_skills_come_first_and_untraced_ones_cannot_swell_the_page(repo):
    deploy_repo(repo, *GOOD_RUN)
    steps = "".join(f"- Run `make step{number}`.\n" for number in range(400))
    for number in range(8):
        repo.skill(f"a{number}", body=steps)
    page = repo.run("coverage", "--format", "html").stdout
    assert re.findall("<h2>(.*?)</h2>", page) == ["deploy", "a0", "a1", "a2"]
    assert "skills/a7/SKILL.md" in page
    assert page.count('<details class="file" open>') == 1
    assert "make step399" in repo.run("coverage", "skills/a7", "--format", "html").stdout


def test_skills_of_one_name_are_told_apart(repo):
    paths = [repo.skill("pdf", under=folder) for folder in ("new", "old")]
    page = repo.run("coverage", "--format", "html").stdout
    assert re.findall("<h2>(.*?)</h2>", page) == [f"pdf ({path})" for path in paths]
