"""Makes the README's pictures: the report and the comment, for a pull request to the example.

python scripts/pictures.py
"""

import io
import os
import shutil
import sys
import tempfile
from pathlib import Path

import cmarkgfm
from PIL import Image

PROJECT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(PROJECT))

from skillguard.report.markdown import render_markdown  # noqa: E402
from tests.browser_support import Browser, launch, programs_of  # noqa: E402
from tests.support import Repo  # noqa: E402

PICTURES = PROJECT / "docs" / "pictures"
FAULTY_SKILL = "skills/incident-triage/SKILL.md"
SCALE = 1.5
COMMENT = """<!doctype html><meta charset="utf-8"><style>
body { margin: 1px; color: #1f2328; font: 14px/1.5 "Liberation Sans", Helvetica, Arial, sans-serif }
article { overflow: hidden; border: 1px solid #d1d9e0; border-radius: 6px }
header { padding: 8px 16px; border-bottom: 1px solid #d1d9e0; color: #59636e; background: #f6f8fa }
header b { color: #1f2328 }
header span { padding: 1px 6px; border: 1px solid #d1d9e0; border-radius: 1em; font-size: 12px }
main { padding: 16px }
h2, h3 { margin: 24px 0 16px; line-height: 1.25 }
h2 { margin-top: 0; padding-bottom: .3em; border-bottom: 1px solid #d1d9e0 }
h3 { font-size: 1.25em }
p, ul, ol, table, details { margin: 0 0 16px }
ul, ol { padding-left: 2em }
a { color: #0969da }
code { padding: .2em .4em; border-radius: 6px; background: #818b981f;
  font: 85% "Liberation Mono", ui-monospace, monospace }
table { border-collapse: collapse }
th, td { padding: 6px 13px; border: 1px solid #d1d9e0 }
tr:nth-child(2n) { background: #f6f8fa }
</style><article><header><b>github-actions</b> <span>bot</span> commented</header><main>"""


def pull_request(folder: Path) -> Repo:
    """The example's deliberate fault, as one commit on top of a base that lacks it."""
    os.environ["GIT_CONFIG_GLOBAL"] = os.devnull
    for role in ("AUTHOR", "COMMITTER"):  # Fixed, so that the commits' ids are.
        for key, value in (
            ("NAME", "Example"),
            ("EMAIL", "a@example.invalid"),
            ("DATE", "@0 +0000"),
        ):
            os.environ[f"GIT_{role}_{key}"] = value
    repo = Repo(folder)
    junk = shutil.ignore_patterns("__pycache__")
    shutil.copytree(PROJECT / "examples", folder, dirs_exist_ok=True, ignore=junk)
    repo.git("remote", "add", "origin", "https://github.com/example/agent-skills")
    faulty = repo.read(FAULTY_SKILL)
    sound = faulty.replace("on-call, error\n", "on-call\n")
    if sound == faulty:
        sys.exit(f"{FAULTY_SKILL} no longer has the trigger `error`. Update scripts/pictures.py.")
    repo.write(FAULTY_SKILL, sound)
    repo.commit()
    repo.git("switch", "-q", "-c", "more-triggers")
    repo.write(FAULTY_SKILL, faulty)
    repo.commit()
    return repo


def save(browser: Browser, name: str, last: str) -> None:
    """Down to the end of the element `last`, with few colours to keep the file small."""
    bottom = browser.see(f"one('{last}').getBoundingClientRect().bottom + 2")
    picture = Image.open(io.BytesIO(browser.screenshot(whole=True))).convert("RGB")
    picture = picture.crop((0, 0, picture.width, min(picture.height, round(bottom * SCALE))))
    picture.quantize(128, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE).save(
        PICTURES / name, optimize=True
    )
    print(f"docs/pictures/{name}: {(PICTURES / name).stat().st_size // 1000} kB")


def main() -> None:
    if not programs_of("chromium"):
        sys.exit("This needs Chromium and chromedriver on PATH.")
    with tempfile.TemporaryDirectory() as folder, launch("chromium") as browser:
        repo = pull_request(Path(folder))
        browser.open(repo.run("check", "--format", "html").stdout, (1280, 3000), scale=SCALE)
        save(browser, "report.png", "#skills")
        comment = render_markdown(repo.report("check", "--base", "main"), link_base="/")
        unsafe = cmarkgfm.Options.CMARK_OPT_UNSAFE  # GitHub allows <details>.
        page = COMMENT + cmarkgfm.github_flavored_markdown_to_html(comment, unsafe)
        browser.open(page, (860, 3000), scale=SCALE)
        browser.see("all('details').slice(2).forEach(fold => fold.remove())")
        save(browser, "comment.png", "article")


if __name__ == "__main__":
    main()
