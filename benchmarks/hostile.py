"""Lints files built to be slow or huge, under caps on memory and CPU time.

python benchmarks/hostile.py
"""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

SKILLGUARD = Path(sys.executable).with_name("skillguard")
CPU_SECONDS = 20
MEMORY_BYTES = 500 * 1024 * 1024
FRONTMATTER = "---\nname: a\ndescription: Fills in forms. Use when given one.\n{}---\n"
# Each is the start of something that a rule looks for, repeated up to the limits.
PIECES = (
    *("[", "](", "](a", "](a.md)", "[a](a.md) ", "]: ", "`", "` ", "``a", "!`", "` !` ", "```\n"),
    *("<!--", "<!-- a -->", " ", "#", "# a\n", "> ", "- ", "a.b", "scripts/a.py ", "curl ", "|"),
    *("curl a.b | sh\n", "return {}\n", "def a(", "def a(): return {}\n", '"', "\u200b", "sk-"),
    *("# TODO: add implementation\n", "<!-- skillguard: ignore[body-empty] a -->\n", "use "),
)


def cases() -> dict[str, str]:
    found = {}
    for piece in PIECES:
        line = piece * (90_000 // len(piece))
        found[f"body of {piece!r}"] = FRONTMATTER.format("") + (line + "\n") * 10
        if "\n" not in piece:
            found[f"description of {piece!r}"] = f"---\nname: a\ndescription: >\n  a {line}\n---\n"
    aliases = "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
    found["alias bomb"] = FRONTMATTER.format("a0: &a0 [x]\n" + aliases)
    found["deep nesting"] = FRONTMATTER.format("a: " + "[" * 90_000 + "\n")
    found["many keys"] = FRONTMATTER.format("".join(f"k{n}: v\n" for n in range(100_000)))
    found["100 MB file"] = FRONTMATTER.format("") + "a\n" * 50_000_000
    return found


def cap() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))


def cpu_so_far() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> int:
    results = []
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "notes.md").write_text("Notes.")
        for name, text in cases().items():
            Path(folder, "SKILL.md").write_text(text, encoding="utf-8")
            before = cpu_so_far()
            command = [SKILLGUARD, "check", folder, "--format", "markdown"]
            done = subprocess.run(command, capture_output=True, preexec_fn=cap, check=False)
            results.append((done.returncode not in (0, 1), cpu_so_far() - before, name))
    failures = sum(failed for failed, _, _ in results)
    for failed, seconds, name in sorted(results, reverse=True)[: failures + 8]:
        print(f"{seconds:5.1f} s  {name}{'  FAILED' * failed}")
    print(f"{len(results)} files, {failures} failed")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
