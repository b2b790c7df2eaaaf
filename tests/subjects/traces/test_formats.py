import json

import pytest
from jsonschema import Draft202012Validator

from skillguard.core.problems import BadFile
from skillguard.subjects.traces.model import Event
from skillguard.subjects.traces.native import trace_line
from tests.support import PROJECT, findings_of
from tests.traces_support import (
    ANSWER,
    BODY,
    PROMPT,
    RUNS,
    SKILL,
    claude_run,
    codex,
    codex_says,
    gemini_messages,
    lines,
    message,
    native_run,
    of_kind,
    read,
    result,
    span,
    use,
)

every_format = pytest.mark.parametrize(("name", "text"), RUNS, ids=[name for name, _ in RUNS])


@every_format
def test_one_run_reads_the_same_in_every_format(repo, name, text):
    repo.skill("deploy", body=BODY)
    events, summary = read(repo, text, "misleading.txt")
    assert (summary.format, summary.faults) == (name, ())
    assert [load.skill for load in summary.loads] == [SKILL]
    (call,) = [event for event in of_kind(events, "call") if event.command == "make test"]
    assert (call.tool_kind, call.status, call.skills) == ("shell", "error", (SKILL,))
    assert "1 failed" in of_kind(events, "result")[-1].text
    assert [(e.text, e.final) for e in of_kind(events, "assistant")] == [(ANSWER, True)]
    assert [event.text for event in of_kind(events, "user")] in ([], [PROMPT])
    assert {event.kind for event in events if "make deploy" in event.text} <= {"echo"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", [RUNS[0][1], RUNS[5][1]], ids=["lines", "document"])
def test_a_file_saved_on_windows_reads_like_a_clean_one(repo, text, encoding):
    assert read(repo, text.replace("\n", "\r\n").encode(encoding))[0] == read(repo, text)[0]


@every_format
def test_a_cut_off_file_keeps_what_came_before(repo, name, text):
    text = text.rstrip()
    events, summary = read(repo, text[:-12])
    assert events
    assert [fault.kind for fault in summary.faults] == ["cut-off"]


@pytest.mark.parametrize("command", ["coverage", "outputs", "check"])
def test_a_cut_off_last_line_costs_only_a_warning(repo, command):
    repo.skill("deploy", body=BODY)
    repo.write("skills/deploy/evals/traces/run.jsonl", lines(claude_run())[:-9])
    report = repo.report(command)
    assert report["verdict"] == "go"
    assert not findings_of(report, "file-invalid")
    assert sum("cut off" in finding["message"] for finding in report["findings"]) == 1


def test_lines_that_are_not_json_are_skipped_and_counted(repo):
    first, *rest = lines(claude_run()).splitlines(keepends=True)
    text = "warning: slow\n[INFO] up\n" + first + '{"type":"user","mess\n' + "".join(rest)
    events, summary = read(repo, text)
    assert (events[0].line, events[-1].line, len(events)) == (3, 10, 8)
    assert [(f.kind, f.line, f.message[:7]) for f in summary.faults] == [
        ("bad-lines", 1, "3 lines")
    ]


@pytest.mark.parametrize("text", ["", "plain words\n", '{"name": "x"}', "[" * 5000, "\0\1\2"])
def test_a_file_that_is_no_trace_is_refused(repo, text):
    with pytest.raises(BadFile, match="no agent trace"):
        read(repo, text)


def test_a_newer_version_of_our_format_is_refused(repo):
    with pytest.raises(BadFile, match="Upgrade"):
        read(repo, [{"skillguard": 2, "kind": "user"}])


def test_parallel_results_are_joined_by_id(repo):
    calls = [use(name, "Bash", {"command": name}) for name in ("a", "b", "c", "d")]
    refusal = "The user doesn't want to proceed with this tool use."
    answers = [result("c", refusal, True), result("b", "Exit code 3", True), result("a", "fine")]
    events, _ = read(repo, calls + answers)
    assert [(call.command, call.status, call.exit_code) for call in of_kind(events, "call")] == [
        ("a", "ok", None),
        ("b", "error", 3),
        ("c", "rejected", None),
        ("d", "unfinished", None),
    ]
    assert [event.command for event in of_kind(events, "result")] == ["c", "b", "a"]


def test_injected_text_is_not_the_user(repo):
    injected = [
        "# AGENTS.md instructions for /x",
        "<environment_context>x",
        "<local-command-stdout>",
    ]
    typed = "<system-reminder>Be careful</system-reminder>\nShip it"
    events, _ = read(repo, [codex_says("user", text) for text in (*injected, typed)])
    assert [event.kind for event in events] == ["context"] * 4 + ["user"]
    assert events[-1].text == "Ship it"


def test_interrupted_text_is_no_answer(repo):
    stopped = message("user", "[Request interrupted by user]")
    events, _ = read(repo, [message("assistant", "First I"), stopped])
    assert not any(event.final for event in events)


def test_a_patch_names_its_files(repo):
    patch = "*** Begin Patch\n*** Update File: a.py\n+x\n*** Add File: b.py\n+y\n*** End Patch"
    (call,), _ = read(repo, [codex("custom_tool_call", name="apply_patch", input=patch)])
    assert (call.tool_kind, call.paths) == ("edit", ("a.py", "b.py"))


def test_content_that_was_not_captured_is_marked_missing(repo):
    change = {"type": "file_change", "id": "1", "changes": [{"path": "a.py", "kind": "add"}]}
    patch = read(repo, [{"type": "item.completed", "item": change}])[0][0]
    assert (patch.tool_kind, patch.paths, patch.missing) == ("write", ("a.py",), True)
    events, _ = read(repo, [span(1, tool_name="bash"), span(2, operation_name="chat")])
    assert [(e.kind, e.missing) for e in events] == [
        ("call", True),
        ("result", True),
        ("assistant", True),
    ]
    events, _ = read(repo, [use("1", "Bash", {}), result("1", "<persisted-output>\nPreview")])
    assert events[-1].missing


def test_a_repeated_prompt_in_spans_is_not_taken_for_history(repo):
    def said(*texts):
        return [
            {"role": role, "content": text}
            for role, text in zip(["user", "assistant"] * 2, texts, strict=False)
        ]

    first = span(1, input_messages=said("go"), output_messages=said("", "one")[1:])
    second = span(2, input_messages=said("go", "one", "go"), output_messages=said("", "two")[1:])
    assert [event.text for event in read(repo, [second, first])[0]] == ["go", "one", "go", "two"]


def test_a_gemini_log_revises_and_rewinds_itself(repo):
    asked, working, answer = gemini_messages()
    log = [
        {"projectHash": "p"},
        asked,
        {**working, "toolCalls": []},
        working,
        {"$set": {"summary": "x"}},
    ]
    events, _ = read(
        repo, [*log, answer, {"$rewindTo": "c"}, {**answer, "id": "d", "content": "Again"}]
    )
    assert len(of_kind(events, "call")) == 2
    assert [event.text for event in of_kind(events, "assistant")] == ["Again"]
    assert len(read(repo, [*log, {"$set": {"messages": [asked]}}])[0]) == 1


@pytest.mark.parametrize(
    ("extra", "outcome"),
    [({"reward": 1.0}, "pass"), ({"info": {"resolved": False}}, "fail"), ({}, None)],
)
def test_the_outcome_is_given_only_where_the_trace_has_one(repo, extra, outcome):
    assert (
        read(repo, {"messages": [{"role": "user", "content": "x"}], **extra})[1].outcome == outcome
    )


def test_what_we_write_fits_the_schema():
    schema = json.loads((PROJECT / "docs/schemas/trace.schema.json").read_text())
    validator = Draft202012Validator(schema)
    call = Event("call", tool="x", tool_kind="edit", paths=("a",), text="\ud800", missing=True)
    for record in (*native_run(), json.loads(trace_line(call).encode())):
        validator.validate(record)
    for path in PROJECT.glob("examples/skills/*/evals/traces/*.jsonl"):
        for record in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            assert "skillguard" not in record or validator.is_valid(record)
    assert not validator.is_valid({"skillguard": 1, "kind": "load"})
