"""The size of the HTML report on many skills, and how fast each browser answers its reader.

python benchmarks/report_page.py [SKILLS | FOLDER]

Without a folder, each generated skill has 20 labelled queries and a broken link. Times are
the CPU time of all of a browser's processes, which is read from /proc.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from trigger_scale import write_catalogue

import skillguard
from tests.browser_support import PROGRAMS, launch, programs_of
from tests.support import Repo

MOST_BYTES = 3_000_000
RUNS = 5
_SEARCH = "one('#skills input').value = '{}'; one('#skills input').oninput()"
ACTIONS = {
    "first search": _SEARCH.format("missed"),
    "next search": _SEARCH.format("link"),
    "clear": _SEARCH.format(""),
    "sort": "one('#skills .titles > :nth-child(2) button').click()",
    "show all": "one('#skills .all input').click()",
    "unfold one": "shown('.member:not([open])').at(-1).open = true",
}
_PAINTED = "await new Promise(done => {{ {}; requestAnimationFrame(() => setTimeout(done)) }})"


def generated(folder: Path, skills: int) -> Path:
    repo = Repo(folder)
    write_catalogue(folder, skills, 20, "lexical")
    for number, path in enumerate(sorted(folder.glob("skills/*/SKILL.md"))):
        path.write_text(f"{path.read_text()}\nSee [the guide](guide-{number}.md).\n")
    repo.git("config", "user.name", "Benchmark")
    repo.git("config", "user.email", "benchmark@example.invalid")
    repo.git("remote", "add", "origin", "https://github.com/an-organisation/a-skills-repository")
    repo.commit()
    return folder


def use(name: str, page: str) -> None:
    times: dict[str, list[float]] = {action: [] for action in ("open", *ACTIONS)}
    with launch(name) as browser:
        for _ in range(RUNS):
            browser.open("<p>Empty")
            for action in times:
                start = browser.cpu_seconds()
                if action == "open":
                    browser.open(page)
                browser.see(_PAINTED.format(ACTIONS.get(action, "")))
                times[action].append(1000 * (browser.cpu_seconds() - start))
    print(f"{name}:", ", ".join(f"{k} {statistics.median(v):,.0f} ms" for k, v in times.items()))


def main(subject: str = "1000") -> int:
    with tempfile.TemporaryDirectory() as scratch:
        root = generated(Path(scratch), int(subject)) if subject.isdecimal() else Path(subject)
        report = skillguard.check(root)
        start = time.process_time()
        page = skillguard.render(report, "html", root=str(root))
        seconds = time.process_time() - start
        whole = skillguard.render(report, "html", root=str(root), verbose=True)
    size = len(page.encode())
    print(f"{len(report['skills']):,} skills, {len(report['findings']):,} findings")
    print(f"{size / 1e6:.2f} MB ({len(whole.encode()) / 1e6:.2f} whole), in {seconds:.1f} s of CPU")
    for name in PROGRAMS:
        if programs_of(name):
            use(name, page)
        else:
            print(f"{name}: not installed")
    return int(size > MOST_BYTES)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
