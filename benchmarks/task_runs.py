"""What recorded task runs cost: to replay, and to make.

    python benchmarks/task_runs.py replay [RUNS]
    python benchmarks/task_runs.py power
    PINNED_CLIENTS=$(scripts/install-clients) python benchmarks/task_runs.py overhead [CLIENT]

`replay` times `check` on generated runs: 50 for each skill, of 12 tool calls, a file and an answer
each, no two alike. `overhead` makes runs of that size in a real client against a scripted model,
and counts the CPU of skillguard's own process, start-up and report included. `power` simulates how
often a fall in passes blocks.
"""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from skillguard.clients.agents.scripted import load, play, say, scripted_model, shell
from skillguard.features.tasks.statistics import chance_of_fall
from skillguard.files.worktree import WorkTree
from skillguard.subjects.tasks.recordings import Recording
from skillguard.subjects.tasks.run import FileLeft, Run
from skillguard.subjects.traces.model import Event
from tests.features.tasks.support import recorded_of
from tests.real_clients import base_url, offline_clients
from tests.support import PROJECT, Repo

TASKS, RUNS, CALLS = 5, 5, 12
SOURCE = (PROJECT / "examples/skills/migration-review/SKILL.md").read_text(encoding="utf-8")
WORDS = SOURCE.split()
MEASURED = """\
import resource, sys
from skillguard.cli.main import main
main(sys.argv[1:])
usage = resource.getrusage(resource.RUSAGE_SELF)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, file=sys.stderr)
"""
chance = random.Random(0)


def prose(words):
    return " ".join(chance.choices(WORDS, k=words))


def add_skills(repo, count):
    checks = [
        {"type": "contains", "value": "lock_timeout"},
        {"type": "regex", "value": r"NOT VALID|CONCURRENTLY"},
        {"type": "file_contains", "path": "*.md", "value": "rollback"},
        {"type": "file_exists", "path": "review.md"},
    ]
    cases = [{"prompt": f"Review change {n}.", "assertions": checks} for n in range(TASKS)]
    for number in range(count):
        repo.skill(
            f"review-{number}", "Reviews migrations. Use for any.", SOURCE.split("---", 2)[2]
        )
        repo.write(f"skills/review-{number}/evals/evals.json", {"evals": cases})


def generated(task, recorded, arm, number):
    events = [Event("user", text=task.prompt)]
    events += [Event("load", skill=task.skill.split("/")[1])] * (arm == "with")
    for call in range(CALLS):
        command = f"grep -rn {chance.choice(['orders', 'users'])} src/{chance.random()}"
        shared = {"tool": "Bash", "tool_kind": "shell", "command": command, "call_id": str(call)}
        events += (
            Event("assistant", text=prose(15)),
            Event("call", arguments={"command": command}, **shared),
            Event("result", text=prose(100), **shared),
        )
    events.append(Event("assistant", text=prose(400), final=True))
    run = Run(task.id, "claude-code", arm, number, recorded.material.given(task))
    return run._replace(
        skill=recorded.material.skill(task.skill) if arm == "with" else "",
        answer=events[-1].text,
        events=tuple(events),
        files=(FileLeft("review.md", "created", 2400, prose(400)),),
    )


def measured(repo, *arguments):
    """The report, seconds of CPU and peak megabytes."""
    command = [sys.executable, "-c", MEASURED, *arguments, "--format", "json", "--no-cache"]
    done = subprocess.run(command, cwd=repo.path, stdin=subprocess.DEVNULL, capture_output=True)
    return json.loads(done.stdout), *map(float, done.stderr.split()[-2:])


def runs_in(report):
    return sum(arm["runs"] for skill in report["skills"] for arm in skill["tasks"]["arms"].values())


def replay(repo, count="1000"):
    add_skills(repo, int(count) // (TASKS * RUNS * 2))
    recorded = recorded_of(repo)
    for task in recorded.catalogue.tasks:
        numbers = range(1, RUNS + 1)
        runs = [generated(task, recorded, arm, n) for arm in ("with", "without") for n in numbers]
        Recording(WorkTree(str(repo.path)), f"{task.stem}.claude-code.jsonl", runs).close()
    size = sum(path.stat().st_size for path in repo.path.glob("**/*.jsonl")) / 1e6
    for flags in ([], ["--base", repo.commit()]):
        repo.write("skills/review-0/evals/notes.md", "So that the base is replayed too.")
        report, seconds, megabytes = measured(repo, "check", *flags)
        what = f"{runs_in(report):,} runs ({size:.0f} MB){' with --base' if flags else ''}"
        print(f"{what}: {seconds:.1f} s of CPU, {megabytes:.0f} MB")


def overhead(repo, client="claude-code"):
    add_skills(repo, 1)
    calls = [shell(f"seq {n} 900; seq 500 > review.md") for n in range(CALLS)]

    def script(request):
        loads = [load("review-0")] if "review-0" in request.text else []
        return play(*loads, *calls, say(prose(400)))(request)

    with offline_clients(repo.path.parent / "home"), scripted_model(script) as model:
        flags = ["--agent", client, "--base-url", base_url(client, model), "--model", "scripted"]
        report, seconds, _ = measured(repo, "test", *flags, "--runs", "2", "--judge", "none")
    print(f"{runs_in(report)} runs in {client}: {seconds / runs_in(report):.2f} s of CPU for each")


def power(_, trials=1000):
    """Each task has one check and three runs a side. At the base it passes 60% to 100% of runs."""

    def passed(rate):
        return sum(chance.random() < rate for _ in range(3)) / 3

    def blocks(tasks, fall):
        rates = (chance.uniform(0.6, 1) for _ in range(tasks))
        return chance_of_fall([passed(rate - fall) - passed(rate) for rate in rates]) < 0.05

    for tasks in (5, 10, 20):
        shares = {
            fall: sum(blocks(tasks, fall) for _ in range(trials)) / trials for fall in (0, 0.2, 0.5)
        }
        print(f"{tasks} tasks:", *(f"{s:.1%} at {f * 100:.0f} points;" for f, s in shares.items()))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        benchmark = {"replay": replay, "overhead": overhead, "power": power}[sys.argv[1]]
        benchmark(Repo(f"{folder}/r"), *sys.argv[2:])
