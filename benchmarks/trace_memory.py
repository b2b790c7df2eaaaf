"""Peak memory and CPU time of `skillguard coverage` on one large trace, in each file layout.

Usage: python benchmarks/trace_memory.py [MEGABYTES] [LAYOUT...]
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

MAX_MEGABYTES = 300
SKILL = "---\nname: build\ndescription: Builds.\n---\n\n1. Run `make test`.\n"
OUTPUT = "".join(f"test_case_{number} ... ok → 0.0{number}s\n" for number in range(150))
Records = Iterator[dict[str, Any]]


def call(step: int) -> tuple[str, dict[str, str]]:
    return ("Bash", {"command": f"make test N={step}"}) if step else ("Skill", {"skill": "build"})


def answer(step: int) -> str:
    return OUTPUT if step else "Launching skill: build"


def claude(step: int) -> Records:
    name, arguments = call(step)
    use = {"type": "tool_use", "id": f"c{step}", "name": name, "input": arguments}
    result = {"type": "tool_result", "tool_use_id": f"c{step}", "content": answer(step)}
    for role, block in (("assistant", use), ("user", result)):
        yield {"parentUuid": None, "type": role, "message": {"role": role, "content": [block]}}


def chat(step: int) -> Records:
    name, arguments = call(step)
    function = {"name": name, "arguments": json.dumps(arguments)}
    yield {"role": "assistant", "tool_calls": [{"id": f"c{step}", "function": function}]}
    yield {"role": "tool", "tool_call_id": f"c{step}", "content": answer(step)}


def gemini(step: int) -> Records:
    name, arguments = call(step)
    result = [{"functionResponse": {"response": {"output": answer(step)}}}]
    calls = [{"id": f"c{step}", "name": name, "args": arguments, "result": result}]
    yield {"id": f"m{step}", "type": "gemini", "content": "", "toolCalls": calls}


def otlp(step: int) -> Records:
    name, arguments = call(step)
    values = {
        "gen_ai.tool.name": name,
        "gen_ai.tool.call.id": f"c{step}",
        "gen_ai.tool.call.arguments": json.dumps(arguments),
        "gen_ai.tool.call.result": answer(step),
    }
    attributes = [{"key": key, "value": {"stringValue": value}} for key, value in values.items()]
    yield {
        "traceId": "t",
        "spanId": f"s{step}",
        "startTimeUnixNano": step,
        "attributes": attributes,
    }


LAYOUTS: dict[str, tuple[Callable[[int], Records], str, str, str]] = {
    "claude-lines": (claude, "", "\n", "\n"),
    "chat-on-one-line": (chat, '{"messages": [', ",", "]}"),
    "gemini-document": (gemini, '{"projectHash": "p", "messages": [\n', ",\n", "]}"),
    "otlp-document": (otlp, '{"resourceSpans": [{"scopeSpans": [{"spans": [', ",\n", "]}]}]}"),
}


def write_trace(path: Path, layout: str, size: int) -> None:
    records, opening, separator, closing = LAYOUTS[layout]
    with path.open("w", encoding="utf-8") as file:
        written, step = file.write(opening), 0
        while written < size:
            batch = separator.join(map(json.dumps, records(step)))
            written += file.write((separator if step else "") + batch)
            step += 1
        file.write(closing)


def measure(root: Path, trace: Path) -> tuple[float, float]:
    report = root / "report.json"
    script = Path(sys.executable).with_name("skillguard")
    command = [script, "coverage", root, "--traces", trace, "--format", "json", "-o", report]
    _, _, usage = os.wait4(subprocess.Popen(list(map(str, command))).pid, 0)
    if json.loads(report.read_text())["skills"][0]["coverage"]["covered"] != 1:
        sys.exit("the trace was not read: it should cover the skill's one instruction")
    report.unlink()
    kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    return kilobytes / 1024, usage.ru_utime + usage.ru_stime


def main(megabytes: str = "200", *layouts: str) -> int:
    peaks = []
    with tempfile.TemporaryDirectory() as folder:
        root, trace = Path(folder, "build"), Path(folder, "trace.json")
        root.mkdir()
        (root / "SKILL.md").write_text(SKILL)
        for layout in layouts or LAYOUTS:
            write_trace(trace, layout, int(megabytes) * 10**6)
            peak, seconds = measure(root, trace)
            print(f"{layout:18} {megabytes} MB: peak {peak:.0f} MB, {seconds:.1f} s of CPU")
            peaks.append(peak)
    return int(max(peaks) > MAX_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
