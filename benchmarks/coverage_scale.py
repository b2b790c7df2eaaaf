"""CPU time and peak memory of `skillguard coverage` on large Claude Code transcripts.

python benchmarks/coverage_scale.py [MEGABYTES ...]
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

SKILL = Path(__file__).resolve().parent.parent / "examples/skills/release-notes"


def turn(number, tool, arguments, result):
    call = {"type": "tool_use", "id": f"t{number}", "name": tool, "input": arguments}
    reply = {"type": "tool_result", "tool_use_id": f"t{number}", "content": result}
    for role, block in (("assistant", call), ("user", reply)):
        message = {"role": role, "content": [block]}
        yield json.dumps({"type": role, "parentUuid": "p", "sessionId": "s", "message": message})


def write_trace(path, megabytes):
    pick = random.Random(0)
    words = ["".join(pick.choices("etaoinshrdlcum", k=pick.randint(2, 9))) for _ in range(50_000)]
    with path.open("w", encoding="utf-8") as file:
        print(*turn(0, "Skill", {"skill": "release-notes"}, "Launching"), sep="\n", file=file)
        number = 0
        while file.tell() < megabytes * 1e6:
            number += 1
            output = "\n".join(" ".join(pick.choices(words, k=10)) for _ in range(60))
            command = {"command": f"git log -n {number} | grep {pick.choice(words)}"}
            print(*turn(number, "Bash", command, output), sep="\n", file=file)
        last = {"command": "git describe --tags --abbrev=0"}
        print(*turn(number + 1, "Bash", last, "v1"), sep="\n", file=file)


def measure(megabytes):
    with tempfile.TemporaryDirectory() as folder:
        trace, report = Path(folder, "run.jsonl"), Path(folder, "report.json")
        write_trace(trace, megabytes)
        program = Path(sys.executable).parent / "skillguard"
        command = [program, "coverage", SKILL, "--traces", trace, "--format", "json", "-o", report]
        _, _, usage = os.wait4(subprocess.Popen(command).pid, 0)
        first = json.loads(report.read_text())["skills"][0]["coverage"]["constraints"][0]
    assert first["covered"], "the last event was not read"
    peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"{megabytes} MB: {usage.ru_utime + usage.ru_stime:.1f} s of CPU, {peak:.0f} MB at peak")


if __name__ == "__main__":
    for size in sys.argv[1:] or (20, 200):
        measure(int(size))
