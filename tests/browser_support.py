"""A page in a real browser."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

BROWSER = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
needs_browser = pytest.mark.skipif(not BROWSER, reason="no Chromium on PATH")

# Our pages allow no script, so a second page frames one and acts as its reader.
DRIVER = """<iframe src="{page}" width="420" height="800" onload="
  const page = this.contentDocument, one = selector => page.querySelector(selector), seen = {{}};
  {script}
  seen.overflows = page.documentElement.scrollWidth > page.documentElement.clientWidth;
  seen.injected = page.querySelectorAll('img, script').length;
  document.querySelector('pre').textContent = JSON.stringify(seen);
"></iframe><pre></pre>"""
OPTIONS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync --allow-file-access-from-files --dump-dom"""


def observe(page, script):
    """What `script` puts in `seen`, with the page at a phone's width."""
    driver = page.with_name("driver.html")
    driver.write_text(DRIVER.format(page=page.name, script=script))
    options = [*OPTIONS.split(), f"--user-data-dir={page.parent.with_name('profile')}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.append("--no-sandbox")
    command = [BROWSER, *options, driver.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    return json.loads(html.unescape(re.search(r"<pre>(.*)</pre>", dom)[1]))
