"""Times the language server from a keystroke to its diagnostics.

    python benchmarks/editor.py REPOSITORY

It opens 20 of the repository's skills in turn, and types five times in each. Nothing is written.
The server's CPU time, with that of the git commands that it runs, is read from Linux's /proc.
"""

import os
import random
import statistics
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from tests.editor_support import Editor


def cpu_ms(pid: int) -> float:
    own = sum(int(p.read_text().split()[0]) for p in Path(f"/proc/{pid}/task").glob("*/schedstat"))
    child_ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[13:15]
    return own / 1e6 + 1000 * sum(map(int, child_ticks)) / os.sysconf("SC_CLK_TCK")


def main(root: Path) -> None:
    skills = sorted(root.rglob("SKILL.md"))
    editor, waits, costs = Editor(root), [], []
    for skill in random.Random(1).sample(skills, min(20, len(skills))):
        path, text = skill.relative_to(root), skill.read_text(encoding="utf-8")
        editor.open(path, text)
        for letter in "Check":
            text += letter
            spent, start = cpu_ms(editor.process.pid), time.perf_counter()
            editor.type(path, text)
            waits.append(1000 * (time.perf_counter() - start))
            costs.append(cpu_ms(editor.process.pid) - spent)
        editor.tell("textDocument/didClose", textDocument={"uri": skill.as_uri()})
    editor.close()
    print(f"{len(skills)} skills, {len(waits)} edits")
    for name, times in (("Wall", waits), ("CPU", costs)):
        median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
        print(f"{name}: median {median:.0f} ms, 95% in {slow:.0f} ms, worst {max(times):.0f} ms")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
