"""CPU time of `skillguard load` on a large catalogue, the client's own included.

PINNED_CLIENTS=$(scripts/install-clients) python -m benchmarks.loading [SKILLS [CLIENT...]]
"""

import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.real_clients import offline_clients
from tests.support import Repo

TARGET_SECONDS = 10


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main(count: str = "300", *clients: str) -> int:
    worst = 0.0
    with tempfile.TemporaryDirectory() as folder, offline_clients(Path(folder, "home")):
        repo = Repo(Path(folder, "repo"))
        for number in range(int(count)):
            repo.skill(
                f"task-{number}", f"Does task {number}. " + "Use when it is asked for. " * 11
            )
        for client in clients or ("claude-code", "codex"):
            command = ["skillguard", "load", "--agent", client, "--format", "json"]
            before = cpu_of_children()
            done = subprocess.run(command, cwd=repo.path, stdout=subprocess.PIPE, check=True)
            seconds = cpu_of_children() - before
            loads = [skill["loads"][0] for skill in json.loads(done.stdout)["skills"]]
            listed, described = (
                sum(bool(one[k]) for one in loads) for k in ("listed", "description")
            )
            print(
                f"{client}: {listed} listed, {described} with a description, {seconds:.1f} s of CPU"
            )
            worst = max(worst, seconds)
    return int(worst > TARGET_SECONDS)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
