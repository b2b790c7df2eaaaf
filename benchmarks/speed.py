"""Times skillguard beside its peers, interleaved in one run, and checks the speed targets.

    python benchmarks/speed.py CORPUS ONE_SKILL --peers FOLDER [--earlier FOLDER]

CORPUS is `skills/` of paulpas/agent-skill-router; ONE_SKILL is `skills/mcp-builder` of
anthropics/skills; FOLDER holds the programs agnix, agentskills and skillsaw. Both inputs are copied
into fresh git repositories. Time an installed wheel: an editable install starts more slowly.
`--earlier` is the `bin` folder of another version of skillguard, to time beside this one.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

SKILLGUARD = Path(sys.executable).with_name("skillguard")
BARE_SKILL = """---
name: {}
description: Builds an MCP server. Use when the user wants to offer an API as tools.
---

1. List the calls that the API offers.
2. Write one tool for each.
"""


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


class Job(NamedTuple):
    command: list[str | Path]
    prepare: Callable[[], object] | None = None


def measure(job: Job, folder: Path) -> Cost:
    if job.prepare:
        job.prepare()
    environment = os.environ | {"SKILLGUARD_CACHE_DIR": str(folder.parent / "cache")}
    quiet = subprocess.DEVNULL
    start = time.perf_counter()
    process = subprocess.Popen(job.command, cwd=folder, env=environment, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        sys.exit(f"{job.command} could not run (status {process.returncode}).")
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def compare(title: str, jobs: dict[str, Job], folder: Path, runs: int) -> dict[str, Cost]:
    """Medians, after one round that warms the file system's cache and is not counted."""
    rounds = [[measure(job, folder) for job in jobs.values()] for _ in range(runs + 1)][1:]
    print(f"\n| {title} | Wall | CPU | Peak memory |\n|---|---|---|---|")
    medians = {}
    for name, costs in zip(jobs, zip(*rounds, strict=True), strict=True):
        cost = medians[name] = Cost(*map(statistics.median, zip(*costs, strict=True)))
        print(
            f"| {name} | {cost.wall * 1000:,.0f} ms | {cost.cpu * 1000:,.0f} ms "
            f"| {cost.megabytes:.0f} MB |"
        )
    return medians


def repository(folder: Path) -> Path:
    for step in (["init", "-q"], ["add", "-A"]):
        subprocess.run(["git", "-C", folder, *step], check=True)
    return folder


def with_a_staged_edit(folder: Path, path: str) -> Path:
    """As a hook finds a repository."""
    author = ["-c", "user.name=Benchmark", "-c", "user.email=a@example.invalid"]
    subprocess.run(["git", "-C", repository(folder), *author, "commit", "-qmStart"], check=True)
    (folder / path).write_bytes((folder / path).read_bytes() + b"\nKeep the answer short.\n")
    return repository(folder)


def multiplied(corpus: Path, folder: Path, copies: int) -> Path:
    """The corpus several times over, each copy under names of its own."""
    for path in corpus.rglob("SKILL.md"):
        text = path.read_text(encoding="utf-8")
        for copy in range(copies):
            target = (
                folder
                / "skills"
                / path.parent.relative_to(corpus).parent
                / f"v{copy}-{path.parent.name}"
            )
            target.mkdir(parents=True)
            (target / "SKILL.md").write_text(
                text.replace("\nname: ", f"\nname: v{copy}-", 1), encoding="utf-8"
            )
    return repository(folder)


def target(name: str, value: float, limit: float) -> None:
    print(f"| {name} | {value:.2f} | {limit:g} | {'met' if value <= limit else 'missed'} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("skill", type=Path)
    parser.add_argument("--peers", type=Path, required=True)
    parser.add_argument("--earlier", type=Path)
    parser.add_argument(
        "--runs", type=int, default=3, help="on the corpus; 7 times that on one skill"
    )
    arguments = parser.parse_args()
    peers, runs = arguments.peers.resolve(), arguments.runs
    with tempfile.TemporaryDirectory() as temporary:
        home = Path(temporary)
        skill = f"skills/{arguments.skill.name}"
        shutil.copytree(arguments.skill, home / "one" / skill)
        shutil.copytree(arguments.corpus, home / "all/skills")
        edited = min((home / "all").rglob("SKILL.md"))
        lint = [SKILLGUARD, "lint", "--format", "json"]
        check = [SKILLGUARD, "check", "--format", "json", "--no-cache"]
        agnix = [peers / "agnix", "--format", "json"]
        skillsaw = [peers / "skillsaw", "lint", "--format", "json"]
        entry = f"{skill}/SKILL.md"
        (home / "bare" / skill).mkdir(parents=True)
        (home / "bare" / entry).write_text(BARE_SKILL.format(arguments.skill.name))
        quick_jobs = {"agnix": Job([*agnix, skill])}
        for label, folder in (("", SKILLGUARD.parent), ("earlier ", arguments.earlier)):
            if folder:
                programs = folder.absolute()
                quick_jobs[f"{label}hook"] = Job([programs / "skillguard-hook", "all", entry])
                quick_jobs[f"{label}lint"] = Job(
                    [programs / "skillguard", *lint[1:], "--no-cache", skill]
                )
        one_jobs = {
            "python": Job([sys.executable, "-c", "pass"]),
            **quick_jobs,
            "skills-ref": Job([peers / "agentskills", "validate", skill]),
            "skillsaw": Job([*skillsaw, skill]),
        }
        corpus_jobs = {
            "lint, cold": Job([*lint, "--no-cache", "skills"]),
            "lint, warm": Job(
                [*lint, "skills"], lambda: edited.write_bytes(edited.read_bytes() + b".")
            ),
            "check, cold": Job([*check, "skills"]),
            "agnix": Job([*agnix, "skills"]),
            "skillsaw": Job([*skillsaw, "skills"]),
        }
        scale_jobs = {
            "lint, cold": corpus_jobs["lint, cold"],
            "check, cold": corpus_jobs["check, cold"],
        }
        one = compare("One skill", one_jobs, with_a_staged_edit(home / "one", entry), runs * 7)
        compare("A short skill", quick_jobs, with_a_staged_edit(home / "bare", entry), runs * 7)
        many = compare("The corpus", corpus_jobs, repository(home / "all"), runs)
        huge = compare(
            "Ten times the corpus", scale_jobs, multiplied(arguments.corpus, home / "ten", 10), 1
        )
    cold = many["lint, cold"]
    print("\n| Target | Measured | At most | |\n|---|---|---|---|")
    target("One skill, wall / bare interpreter", one["lint"].wall / one["python"].wall, 6)
    target("One skill, wall / agnix", one["lint"].wall / one["agnix"].wall, 3)
    target("One skill's hook, wall / agnix", one["hook"].wall / one["agnix"].wall, 3)
    target("One skill, wall / skills-ref", one["lint"].wall / one["skills-ref"].wall, 1)
    target("Cold lint, CPU / agnix", cold.cpu / many["agnix"].cpu, 1)
    target("Cold lint, wall / skillsaw", cold.wall / many["skillsaw"].wall, 0.1)
    target("Cold lint, MB", cold.megabytes, 60)
    target("Warm lint, wall / agnix", many["lint, warm"].wall / many["agnix"].wall, 0.5)
    target(
        "Cold check, wall / skillsaw's lint", many["check, cold"].wall / many["skillsaw"].wall, 0.5
    )
    for name, cost in huge.items():
        target(f"Ten times the skills, {name}, CPU ratio", cost.cpu / many[name].cpu, 12)
        target(f"Ten times the skills, {name}, MB", cost.megabytes, 500)


if __name__ == "__main__":
    main()
