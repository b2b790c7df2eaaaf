import html
import json
import re
import shutil
import subprocess

import pytest

from tests.coverage_support import DEPLOY, GOOD_RUN, deploy_repo, shell

BROWSER = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
HOSTILE = (
    '\n## Notes\n\nAdd the <img src=x onerror="alert(1)"> </details><script>a()</script> tag.\n'
)
# The page allows no script, so a second page frames it and acts as the reader.
DRIVER = """<iframe src="page.html" width="420" height="800" onload="
  const page = this.contentDocument, one = selector => page.querySelector(selector);
  const colour = state => getComputedStyle(one(`details.${state} > summary`)).backgroundColor;
  const evidence = one('details.covered .evidence');
  const seen = {colours: ['covered', 'uncovered', 'violated'].map(colour)};
  seen.before = evidence.checkVisibility();
  one('details.covered > summary').click();
  seen.after = evidence.checkVisibility() && evidence.innerText;
  seen.overflows = page.documentElement.scrollWidth > page.documentElement.clientWidth;
  seen.injected = page.querySelectorAll('img, script').length;
  one('#gaps').click();
  seen.filtered = ['covered', 'violated'].map(state => one(`details.${state}`).checkVisibility());
  document.querySelector('pre').textContent = JSON.stringify(seen);
"></iframe><pre></pre>"""


@pytest.fixture
def page(repo):
    deploy_repo(repo, *GOOD_RUN, shell("git push --force"), body=DEPLOY + HOSTILE)
    assert repo.run("coverage", "--format", "html", "-o", "page.html").status == 0
    return repo.read("page.html")


def test_the_page_is_self_contained_and_shows_every_line_as_text(repo, page):
    assert not re.search(r"<(?:script|img|link)\b|url\(", page)
    shown = [html.unescape(line) for line in re.findall(r'class="text">(.*?)</span>', page)]
    assert shown == repo.read("skills/deploy/SKILL.md").splitlines()


@pytest.mark.skipif(not BROWSER, reason="no Chromium on PATH")
def test_in_a_browser_lines_are_coloured_and_a_click_shows_the_evidence(repo, page, tmp_path):
    driver = repo.write("driver.html", DRIVER)
    options = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
    options += ["--allow-file-access-from-files", f"--user-data-dir={tmp_path / 'profile'}"]
    command = [BROWSER, *options, "--dump-dom", driver.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    seen = json.loads(html.unescape(re.search(r"<pre>(.*)</pre>", dom)[1]))
    assert len(set(seen["colours"])) == 3
    assert seen["before"] is False
    assert "shell call at skills/deploy/evals/traces/run.jsonl:3" in seen["after"]
    assert (seen["overflows"], seen["injected"], seen["filtered"]) == (False, 0, [False, True])
