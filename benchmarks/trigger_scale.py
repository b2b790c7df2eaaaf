"""Times `skillguard triggers` on a generated catalogue in which every skill competes.

python benchmarks/trigger_scale.py [SKILLS [QUERIES [lexical|keyword]]]
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from itertools import accumulate, product
from pathlib import Path

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstv" for vowel in "aeiou"]


def write_catalogue(root: Path, skills: int, queries: int, router: str) -> None:
    """Common words follow Zipf's law, and each skill shares topic words with its neighbours."""
    chance = random.Random(0)
    vocabulary = chance.sample(
        ["".join(p) for p in product(_SYLLABLES, repeat=3)], 3000 + 6 * skills
    )
    common, topics = vocabulary[:3000], vocabulary[3000:]
    frequencies = list(accumulate(1 / rank for rank in range(10, 3010)))

    def topic(number: int) -> list[str]:
        return [topics[(6 * number + offset) % len(topics)] for offset in range(8)]

    def sentence(own: list[str], filler: int) -> str:
        words = own + chance.choices(common, cum_weights=frequencies, k=filler)
        return " ".join(chance.sample(words, len(words)))

    for number in range(skills):
        folder = root / "skills" / f"skill-{number}"
        (folder / "evals").mkdir(parents=True)
        keywords = f"metadata:\n  triggers: {', '.join(topic(number))}\n" * (router == "keyword")
        description = sentence(topic(number), 35)
        text = f"---\nname: {folder.name}\ndescription: {description}\n{keywords}---\n\nSteps.\n"
        (folder / "SKILL.md").write_text(text)
        lines = ["version: 1", "queries:"]
        for index in range(queries):
            about = number if index % 2 else number + chance.randint(1, 5)
            lines.append(f"  - query: {sentence(chance.sample(topic(about), 3), 10)}")
            lines.append(f"    should_trigger: {json.dumps(about == number)}")
        (folder / "evals" / "triggers.yaml").write_text("\n".join(lines) + "\n")


def timed(label: str, root: Path, *flags: str) -> None:
    command = [sys.executable, "-c", "from skillguard.cli.main import main; exit(main())"]
    arguments = ["triggers", str(root), "--no-cache", "--format", "json", *flags]
    process = subprocess.Popen([*command, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit("skillguard could not run")
    print(
        f"{label:24} {usage.ru_utime + usage.ru_stime:6.1f} s CPU {usage.ru_maxrss / 1024:5.0f} MB"
    )


def main(skills: str = "500", queries: str = "100", router: str = "lexical") -> None:
    print(f"{skills} skills, {queries} queries each, {router} router")
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        write_catalogue(root, int(skills), int(queries), router)
        identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid"]
        for step in (["init", "-q"], ["add", "-A"], ["-c", "gc.auto=0", "commit", "-qm", "Base"]):
            subprocess.run(["git", "-C", root, *identity, *step], check=True)
        timed("whole catalogue", root)
        edited = root / "skills" / "skill-0" / "SKILL.md"
        edited.write_text(edited.read_text().replace("description: ", "description: newly "))
        timed("one description edited", root, "--base", "HEAD")


if __name__ == "__main__":
    main(*sys.argv[1:])
