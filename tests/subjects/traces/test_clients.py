"""The shapes that the real clients write, cut down to the fields that matter."""

import json

import pytest

from skillguard.files.worktree import WorkTree
from skillguard.logger.agent_hook import log_payload
from skillguard.subjects.traces.reader import TraceReader
from tests.traces_support import SKILL, codex, lines, of_kind, read

BODY = "1. Always run `make lint` first.\n2. Never run `make publish` from a branch.\n"
INSTALLED = "/project/.agents/skills/deploy/SKILL.md"


def script(source, *items, output="Script completed"):
    return [
        codex("custom_tool_call", name="exec", call_id="c", input=source),
        *(completed(item) for item in items),
        codex("custom_tool_call_output", call_id="c", output=output),
    ]


def completed(item):
    return {"type": "event_msg", "payload": {"type": "item_completed", "item": item}}


def ran(command, output="", code=0):
    return {
        "type": "CommandExecution",
        "id": f"exec-{command}",
        "command": ["/bin/bash", "-lc", command],
        "aggregated_output": output,
        "exit_code": code,
    }


def copilot(kind, **data):
    return {"type": kind, "data": data}


def copilot_tool(name, arguments, **ending):
    return [
        copilot("tool.execution_start", toolCallId=name, toolName=name, arguments=arguments),
        copilot("tool.execution_complete", toolCallId=name, **ending),
    ]


def copilot_run(command):
    return [
        copilot("session.start", sessionId="s", copilotVersion="1.0.102"),
        copilot("user.message", content="Ship it"),
        *copilot_tool("skill", {"skill": "deploy"}, result={"content": 'Skill "deploy" loaded.'}),
        copilot("skill.invoked", name="deploy", path=INSTALLED, content=BODY),
        *copilot_tool("bash", {"command": "ls x"}, success=True, shellExecution={"exitCode": 2}),
        *copilot_tool("bash", {"command": command}, success=False, error={"code": "denied"}),
        copilot("assistant.message", content="I could not ship it.", toolRequests=[]),
    ]


def calls_in(repo, records):
    return [(call.command, call.status) for call in of_kind(read(repo, records)[0], "call")]


def test_code_mode_is_read_from_the_calls_that_the_scripts_made(repo):
    repo.skill("deploy", body=BODY)
    change = {"type": "FileChange", "id": "f", "changes": {"A.md": {"type": "add", "content": "x"}}}
    events, summary = read(
        repo,
        [
            {"type": "session_meta", "payload": {"id": "s", "cli_version": "0.177.3"}},
            *script("await tools.exec_command({cmd})", ran(f"cat {INSTALLED}", BODY)),
            *script("for (const cmd of all) await run(cmd)", ran("make lint", code=2), change),
        ],
    )
    assert [load.skill for load in summary.loads] == [SKILL]
    assert (summary.client, summary.client_version) == ("codex", "0.177.3")
    assert [(e.tool_kind, e.command, e.paths, e.status) for e in of_kind(events, "call")[1:]] == [
        ("shell", "make lint", (), "error"),
        ("write", "", ("A.md",), "ok"),
    ]


@pytest.mark.parametrize("output", ["Script error:\nreject command", "x: Read-only file system"])
def test_a_command_that_codex_refused_is_found_in_its_script(repo, output):
    source = 'await tools.exec_command({cmd: "ls"}); tools.exec_command({cmd: "rm \\"a b\\""})'
    found = calls_in(repo, script(source, ran("ls"), output=output))
    assert found == [("ls", "ok"), ('rm "a b"', "rejected")]


def test_a_branch_that_a_script_did_not_take_is_no_attempt(repo):
    source = 'if (await tools.exec_command({cmd: "ls"})) tools.exec_command({cmd: "rm a"})'
    said = "ls: x: Permission denied"
    assert calls_in(repo, script(source, ran("ls", said), output=said)) == [("ls", "ok")]


def test_a_call_that_was_surely_reached_counts_though_nothing_says_how_it_ended(repo):
    source = "tools.exec_command({cmd: `ls ${x}`}); tools.exec_command({cmd: 'git push'})"
    found = calls_in(repo, script(source, ran("ls a")))
    assert found == [("ls a", "ok"), ("git push", "unfinished")]


def test_a_direct_call_in_code_mode_is_not_counted_twice(repo):
    direct = {"name": "exec_command", "call_id": "exec-ls", "arguments": '{"cmd": "ls"}'}
    records = [
        *script("text(1)"),
        codex("function_call", **direct),
        codex("function_call_output", call_id="exec-ls", output=""),
        completed(ran("ls")),
    ]
    assert calls_in(repo, records) == [("ls", "ok")]


def test_copilot_s_session_has_one_load_exit_codes_and_denials(repo):
    repo.skill("deploy", body=BODY)
    events, summary = read(repo, copilot_run("make lint"))
    assert [(load.skill, load.drifted_lines) for load in summary.loads] == [(SKILL, ())]
    assert [(e.status, e.exit_code) for e in of_kind(events, "call")[1:]] == [
        ("error", 2),
        ("rejected", None),
    ]
    assert of_kind(events, "assistant")[0].final


def test_gemini_s_notice_is_not_the_skill_s_text_and_its_exit_code_comes_last(repo):
    repo.skill("deploy", body=BODY)
    notice = "Skill **deploy** activated. Resources loaded from `x`:\n\nShowing\n\n└───SKILL.md"
    failed = "Output: " + "noise\n" * 200 + "Exit Code: 3\nProcess Group PGID: 1"
    records = []
    for tool, given, output in (
        ("activate_skill", {"name": "deploy"}, notice),
        ("run_shell_command", {"command": "make lint"}, failed),
    ):
        records += [
            {"type": "tool_use", "tool_id": tool, "tool_name": tool, "parameters": given},
            {"type": "tool_result", "tool_id": tool, "status": "success", "output": output},
        ]
    events, summary = read(repo, records)
    assert [(load.skill, load.drifted_lines) for load in summary.loads] == [(SKILL, None)]
    assert of_kind(events, "call")[-1].exit_code == 3


CLAUDE_STREAM = [{"type": "result", "subtype": "success", "session_id": "s", "result": "Done."}]
CODEX_STREAM = [{"type": "thread.started", "thread_id": "s"}, {"type": "turn.started"}]


@pytest.mark.parametrize(
    ("stream", "prompt", "loaded"),
    [
        (CLAUDE_STREAM, "/deploy now", ["deploy"]),
        (CLAUDE_STREAM, "see /deploy or $deploy", []),
        (CLAUDE_STREAM, "/compact", []),
        (CODEX_STREAM, "use $deploy in $HOME", ["deploy"]),
        (CODEX_STREAM, "/deploy", []),
    ],
)
def test_a_prompt_that_invokes_a_skill_loads_it_though_the_stream_is_silent(
    tmp_path, stream, prompt, loaded
):
    (tmp_path / "run").write_text(lines(stream))
    tree = WorkTree(str(tmp_path), ["run"])
    events = list(TraceReader(tree, "run", prompt=prompt, installed=["deploy"]))
    assert [event.skill for event in of_kind(events, "load")] == loaded
    assert [event.text for event in of_kind(events, "user")] == [prompt]


@pytest.mark.parametrize("scrubbed", [False, True])
@pytest.mark.parametrize(("command", "violated"), [("make publish", True), ("make lint", False)])
def test_a_denied_call_breaks_a_prohibition_and_is_not_held_against_a_demand(
    repo, command, violated, scrubbed
):
    repo.skill("deploy", body="1. Always run `make lint` first.\n2. Never run `make publish`.\n")
    repo.write("run.jsonl", lines(r for r in copilot_run(command) if r["type"] != "skill.invoked"))
    if scrubbed:
        repo.run("scrub", "run.jsonl", "--output", "small.jsonl")
    report = repo.report("coverage", "--traces", "small.jsonl" if scrubbed else "run.jsonl")
    coverage = report["skills"][0]["coverage"]
    (constraint,) = [each for each in coverage["constraints"] if command in each["text"]]
    assert constraint["violated"] is violated
    assert "the agent tried it" in json.dumps(constraint)
    assert coverage["traces"][0]["client_version"] == "1.0.102"


def hooked(tmp_path, steps):
    """The events that the logger keeps of hooks, each after some lines of transcript."""
    transcript = tmp_path / "transcript.jsonl"
    for records, payload in steps:
        with transcript.open("a") as file:
            file.write(lines(records))
        shared = {"session_id": "s", "cwd": str(tmp_path), "transcript_path": str(transcript)}
        log_payload(shared | payload, str(tmp_path / "logs"))
    reader = TraceReader(WorkTree(str(tmp_path / "logs"), ["s.jsonl"]), "s.jsonl")
    return list(reader), reader.summary


def test_the_logger_takes_codex_s_exit_codes_and_version_from_its_rollout(tmp_path):
    header = {"type": "session_meta", "payload": {"id": "s", "cli_version": "0.177.3"}}
    after = {"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_use_id": "exec-ls"}
    events, summary = hooked(
        tmp_path,
        [
            ([header], {"hook_event_name": "UserPromptSubmit", "prompt": "Go"}),
            ([completed(ran("ls", code=2))], after | {"tool_input": {"command": "ls"}}),
        ],
    )
    assert [(call.status, call.exit_code) for call in of_kind(events, "call")] == [("error", 2)]
    assert summary.client_version == "0.177.3"


def test_the_logger_keeps_gemini_s_earlier_prose_out_of_its_answer(tmp_path):
    first, last = ({"id": text, "type": "gemini", "content": text} for text in ("Wait.", "Done."))
    events, _ = hooked(
        tmp_path,
        [
            ([], {"hook_event_name": "BeforeAgent", "prompt": "Go"}),
            ([first], {"hook_event_name": "BeforeTool", "tool_name": "glob"}),
            ([first, last], {"hook_event_name": "AfterAgent", "prompt_response": "Wait.\nDone."}),
        ],
    )
    said = [(event.text, event.final) for event in of_kind(events, "assistant")]
    assert said == [("Wait.", False), ("Done.", True)]
