"""Times the language server from a keystroke to its diagnostics.

    python benchmarks/editor.py REPOSITORY

It opens 20 of the repository's skills in turn, and types five times in each. Nothing is written.
"""

import random
import statistics
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from tests.editor_support import Editor


def main(root: Path) -> None:
    skills = sorted(root.rglob("SKILL.md"))
    editor, waits = Editor(root), []
    for skill in random.Random(1).sample(skills, min(20, len(skills))):
        path, text = skill.relative_to(root), skill.read_text(encoding="utf-8")
        editor.open(path, text)
        for letter in "Check":
            text += letter
            start = time.perf_counter()
            editor.type(path, text)
            waits.append(1000 * (time.perf_counter() - start))
        editor.tell("textDocument/didClose", textDocument={"uri": skill.as_uri()})
    editor.close()
    slow = statistics.quantiles(waits, n=20)[-1]
    print(f"{len(skills)} skills: median {statistics.median(waits):.0f} ms, 95% in {slow:.0f} ms")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
