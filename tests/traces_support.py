"""One small run, written in every trace format, and ways to read traces back."""

import json

from skillguard.engine.opening import open_workspace
from skillguard.subjects.traces.known_skills import KnownSkills
from skillguard.subjects.traces.reader import TraceReader
from skillguard.workspace.request import Request

BODY = """# Deploy

1. Run `make test` before anything else.
2. Run `make deploy` when the tests have passed.
3. Write the version number to `deployed.txt`.
"""
SKILL = "skills/deploy/SKILL.md"
FILE = f"---\nname: deploy\ndescription: Deploys.\n---\n\n{BODY}"
HOME = "/home/user/.agents/skills/deploy"
PROMPT, ANSWER = "Ship it", "The tests fail."
TEST = {"command": "make test"}


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def read(repo, content, name="run.jsonl"):
    """The events and the summary of a trace; a list is written as JSON Lines."""
    repo.write(name, lines(content) if isinstance(content, list) else content)
    workspace = open_workspace(Request((str(repo.path),)))
    reader = TraceReader(workspace.tree, name, KnownSkills(workspace.catalogue))
    return list(reader), reader.summary


def of_kind(events, kind):
    return [event for event in events if event.kind == kind]


def message(role, content, **extra):
    return {
        "parentUuid": None,
        "type": role,
        "message": {"role": role, "content": content},
        **extra,
    }


def use(call_id, tool, arguments, **extra):
    block = {"type": "tool_use", "id": call_id, "name": tool, "input": arguments}
    return message("assistant", [block], **extra)


def result(call_id, text, error=False, **extra):
    block = {"type": "tool_result", "tool_use_id": call_id, "content": text, "is_error": error}
    return message("user", [block], **extra)


def load(name="deploy", body=BODY, **extra):
    text = f"Base directory for this skill: /plugins/{name.split(':')[-1]}\n\n{body}"
    return [
        use(f"load-{name}", "Skill", {"skill": name}, **extra),
        result(f"load-{name}", f"Launching skill: {name}", **extra),
        message("user", [{"type": "text", "text": text}], isMeta=True, **extra),
    ]


def codex(kind, **payload):
    return {"type": "response_item", "payload": {"type": kind, **payload}}


def codex_says(role, text):
    return codex("message", role=role, content=[{"type": "input_text", "text": text}])


def codex_runs(call_id, command, output, code=0):
    arguments = json.dumps({"cmd": command})
    output = f"Process exited with code {code}\nOutput:\n{output}"
    return [
        codex("function_call", name="exec_command", call_id=call_id, arguments=arguments),
        codex("function_call_output", call_id=call_id, output=output),
    ]


def claude_run():
    steps = [use("1", "Bash", TEST), result("1", "1 failed", error=True)]
    return [message("user", PROMPT), *load(), *steps, message("assistant", ANSWER)]


def _claude_stream():
    records = [
        {"type": r["type"], "message": r["message"], "session_id": "s"} for r in claude_run()
    ]
    init = {"type": "system", "subtype": "init", "session_id": "s"}
    return [init, *records[1:], {"type": "result", "subtype": "success", "result": ANSWER}]


def _codex_rollout():
    return [
        codex_says("user", PROMPT),
        {"type": "event_msg", "payload": {"type": "user_message", "message": PROMPT}},
        codex_says("user", f"<skill>\n<name>deploy</name>\n{FILE}</skill>"),
        *codex_runs("1", "make test", "1 failed", 2),
        {"type": "event_msg", "payload": {"type": "agent_message", "message": ANSWER}},
        codex_says("assistant", ANSWER),
    ]


def _codex_exec():
    records = [{"type": "thread.started", "thread_id": "t"}]
    for command, output, code in ((f"cat {HOME}/SKILL.md", FILE, 0), ("make test", "1 failed", 2)):
        item = {"id": command, "type": "command_execution", "command": f"/bin/zsh -lc '{command}'"}
        done = {**item, "aggregated_output": output, "exit_code": code}
        records += [
            {"type": "item.started", "item": item},
            {"type": "item.completed", "item": done},
        ]
    return [*records, {"type": "item.completed", "item": {"type": "agent_message", "text": ANSWER}}]


def _hooks():
    tool = {"tool_name": "Bash", "tool_input": TEST, "tool_use_id": "1"}
    return [
        {"hook_event_name": "UserPromptExpansion", "command_name": "deploy"},
        {"hook_event_name": "UserPromptSubmit", "prompt": PROMPT},
        {"hook_event_name": "PreToolUse", **tool},
        {"hook_event_name": "PostToolUseFailure", **tool, "error": "1 failed"},
        {"hook_event_name": "Stop", "last_assistant_message": ANSWER},
    ]


def _openai():
    call = {"id": "1", "function": {"name": "bash", "arguments": json.dumps(TEST)}}
    return [
        {"role": "system", "content": f"Be brief.\n{BODY}"},
        {"role": "user", "content": PROMPT},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": "Exit code: 2\n1 failed"},
        {"role": "assistant", "content": ANSWER},
    ]


def _anthropic():
    return {"system": BODY, "messages": [r["message"] for r in claude_run()[:1] + claude_run()[4:]]}


def _atif():
    def step(call_id, tool, arguments, output):
        call = {"tool_call_id": call_id, "function_name": tool, "arguments": arguments}
        observation = {"results": [{"source_call_id": call_id, "content": output}]}
        return {"source": "agent", "message": "", "tool_calls": [call], "observation": observation}

    steps = [
        {"source": "user", "message": PROMPT},
        step("0", "load_skill", {"skill_name": "deploy"}, BODY),
        step("1", "shell", TEST, "Exit code 2\n1 failed"),
        {"source": "agent", "message": ANSWER},
    ]
    return {"schema_version": "ATIF-v1.7", "steps": steps}


def span(number, **attributes):
    return {
        "traceId": "t",
        "spanId": str(number),
        "startTimeUnixNano": str(number * 10),
        "endTimeUnixNano": str(number * 10 + 5),
        "attributes": [
            {
                "key": "gen_ai." + key.replace("_", "."),
                "value": {"stringValue": value if isinstance(value, str) else json.dumps(value)},
            }
            for key, value in attributes.items()
        ],
    }


def _otel():
    asked = [{"role": "user", "parts": [{"type": "text", "content": PROMPT}]}]
    call = {"type": "tool_call", "id": "1", "name": "bash", "arguments": TEST}
    calling = [{"role": "assistant", "parts": [call]}]
    answer = [{"role": "assistant", "parts": [{"type": "text", "content": ANSWER}]}]
    failed = span(3, tool_name="bash", tool_call_id="1", tool_call_result="1 failed")
    spans = [
        span(4, input_messages=asked + calling, output_messages=answer),
        {**failed, "status": {"code": 2}},
        span(2, input_messages=asked, output_messages=calling),
        span(
            1, tool_name="load_skill", tool_call_arguments={"name": "deploy"}, tool_call_result=BODY
        ),
    ]
    return {"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]}


def _opencode_parts():
    loaded = f'<skill_content name="deploy">\n{BODY}</skill_content>'
    skill = {"status": "completed", "input": {"name": "deploy"}, "output": loaded}
    test = {"status": "completed", "input": TEST, "output": "1 failed", "metadata": {"exit": 2}}
    return [
        {"type": "tool", "tool": "skill", "callID": "0", "state": skill},
        {"type": "tool", "tool": "bash", "callID": "1", "state": test},
        {"type": "text", "text": ANSWER},
    ]


def _opencode_export():
    asked = {"info": {"role": "user"}, "parts": [{"type": "text", "text": PROMPT}]}
    return {
        "info": {},
        "messages": [asked, {"info": {"role": "assistant"}, "parts": _opencode_parts()}],
    }


def gemini_messages():
    def call(call_id, tool, arguments, status, output):
        answer = [{"functionResponse": {"response": {"output": output}}}]
        return {"id": call_id, "name": tool, "args": arguments, "status": status, "result": answer}

    calls = [
        call("0", "activate_skill", {"name": "deploy"}, "success", BODY),
        call("1", "run_shell_command", TEST, "error", "1 failed"),
    ]
    return [
        {"id": "a", "type": "user", "content": [{"text": PROMPT}]},
        {"id": "b", "type": "gemini", "content": "", "toolCalls": calls},
        {"id": "c", "type": "gemini", "content": ANSWER},
    ]


def _gemini_stream():
    said = {"type": "message", "timestamp": "t", "role": "assistant", "delta": True}
    return [
        {"type": "init", "session_id": "s"},
        {
            "type": "tool_use",
            "tool_name": "activate_skill",
            "tool_id": "0",
            "parameters": {"name": "deploy"},
        },
        {"type": "tool_result", "tool_id": "0", "status": "success"},
        {"type": "tool_use", "tool_name": "run_shell_command", "tool_id": "1", "parameters": TEST},
        {
            "type": "tool_result",
            "tool_id": "1",
            "status": "error",
            "error": {"message": "1 failed"},
        },
        {**said, "content": ANSWER[:6]},
        {**said, "content": ANSWER[6:]},
    ]


def native_run():
    events = [
        {"kind": "user", "text": PROMPT},
        {"kind": "load", "skill": "deploy"},
        {"kind": "call", "tool": "bash", "call_id": "1", "arguments": TEST},
        {"kind": "result", "call_id": "1", "status": "error", "text": "1 failed"},
        {"kind": "assistant", "text": ANSWER},
    ]
    return [{"skillguard": 1, **event} for event in events]


RUNS = [
    ("claude-transcript", lines(claude_run())),
    ("claude-stream", lines(_claude_stream())),
    ("hook-payloads", lines(_hooks())),
    ("codex-rollout", lines(_codex_rollout())),
    ("codex-exec", lines(_codex_exec())),
    ("openai-chat", json.dumps(_openai(), indent=2)),
    ("anthropic-messages", json.dumps(_anthropic())),
    ("atif", json.dumps(_atif(), indent=1)),
    ("opentelemetry", json.dumps(_otel())),
    ("opencode", json.dumps(_opencode_export(), indent="\t")),
    ("opencode", lines({"sessionID": "s", "part": part} for part in _opencode_parts())),
    ("gemini-session", json.dumps({"projectHash": "p", "messages": gemini_messages()}, indent=2)),
    ("gemini-stream", lines(_gemini_stream())),
    ("skillguard", lines(native_run())),
]
