"""CPU time of `check` on many traced skills, with and without a base that differs in no skill.

python benchmarks/untouched_skills.py [SKILLS] [--program PATH] [--keep FOLDER]
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

SKILL = Path(__file__).resolve().parent.parent / "examples/skills/release-notes"
RUNS = 3


def build(root, count):
    sources = [path for path in SKILL.rglob("*") if path.suffix in (".md", ".py", ".jsonl")]
    for number in range(count):
        name = f"notes-{number}"
        for source in sources:
            target = root / "skills" / name / source.relative_to(SKILL)
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(source.read_bytes().replace(b"release-notes", name.encode()))
    git = ["git", "-C", root, "-c", "user.name=benchmark", "-c", "user.email=b@example.com"]
    for arguments in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Add the skills"]):
        subprocess.run([*git, *arguments], check=True)
    (root / "README.md").write_text("# Skills\n")


def cpu_seconds(command):
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    assert os.waitstatus_to_exitcode(status) in (0, 1), "there was no verdict"
    return usage.ru_utime + usage.ru_stime


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("skills", nargs="?", type=int, default=300)
    parser.add_argument("--program", default=Path(sys.executable).parent / "skillguard")
    parser.add_argument("--keep", type=Path, help="build the repository here, or reuse it")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        root = options.keep or Path(folder)
        if not (root / ".git").exists():
            build(root, options.skills)
        check = [options.program, "check", root, "--no-cache"]
        pairs = [(cpu_seconds(check), cpu_seconds([*check, "--base=HEAD"])) for _ in range(RUNS)]
    plain, based = map(statistics.median, zip(*pairs, strict=True))
    print(f"no base: {plain:.1f} s; with a base: {based:.1f} s; ratio {based / plain:.2f}")


if __name__ == "__main__":
    main()
