"""Programs that stand in for an agent's CLI, and the streams that they print."""

import json
import shlex
import sys


def claude_stream(*loaded, offered=("pdf-forms",), fails=False):
    def turn(role, block):
        return {"type": role, "message": {"role": role, "content": [block]}, "session_id": "s"}

    start = {"type": "system", "subtype": "init", "session_id": "s", "model": "scripted"}
    records = [start | {"skills": list(offered)}]
    for name in loaded:
        call = {"type": "tool_use", "id": name, "name": "Skill", "input": {"skill": name}}
        text = f"Unknown skill: {name}" if fails else f"Launching skill: {name}"
        result = {"type": "tool_result", "tool_use_id": name, "content": text, "is_error": fails}
        records += [turn("assistant", call), turn("user", result)]
    ending = {"type": "result", "subtype": "success", "is_error": False, "session_id": "s"}
    return [*records, turn("assistant", {"type": "text", "text": "Done."}), ending]


def codex_stream(*loaded):
    items = [
        {
            "id": name,
            "type": "command_execution",
            "command": f"/bin/bash -lc 'cat .agents/skills/{name}/SKILL.md'",
            "aggregated_output": f"---\nname: {name}\ndescription: Does it.\n---\n\nNo steps.\n",
            "exit_code": 0,
            "status": "completed",
        }
        for name in loaded
    ]
    items.append({"id": "last", "type": "agent_message", "text": "Done."})
    return [
        {"type": "thread.started", "thread_id": "t"},
        {"type": "turn.started"},
        *({"type": "item.completed", "item": item} for item in items),
        {"type": "turn.completed", "usage": {}},
    ]


def as_lines(records):
    return "".join((r if isinstance(r, str) else json.dumps(r)) + "\n" for r in records)


def stand_in(folder, body):
    """The value for --command."""
    program = folder / "stand_in.py"
    program.write_text(f"import json, os, sys, time\n{body}\n", encoding="utf-8")
    return shlex.join([sys.executable, "-S", str(program)])


def printing(folder, records, status=0, first=""):
    return stand_in(folder, f"{first}\nprint({as_lines(records)!r})\nsys.exit({status})")
