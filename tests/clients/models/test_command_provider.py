import json

import pytest

from skillguard.clients.agents.job import Offer
from skillguard.clients.models.chat import (
    CallFailed,
    ChatRequest,
    ToolSpec,
    ToolsUnsupported,
    prompt,
)
from skillguard.clients.models.providers import Options, create
from skillguard.core.problems import CannotRun
from tests.agent_support import claude_stream, codex_stream, printing, stand_in


def program(kind, model, command, timeout=60):
    return create(Options(kind, model, None, command, timeout, {}))


def run(tmp_path, kind, records, status=0):
    provider = program(kind, "", printing(tmp_path, records, status))
    return provider.run("fill in this form", [Offer("pdf-forms", {"SKILL.md": b""})])


@pytest.mark.parametrize(
    ("kind", "stream"), [("claude-code", claude_stream), ("codex", codex_stream)]
)
@pytest.mark.parametrize("loaded", [(), ("pdf-forms",)])
def test_the_reply_says_what_the_agent_loaded(tmp_path, kind, stream, loaded):
    reply = run(tmp_path, kind, ["a warning that is not JSON", *stream(*loaded)])
    assert (reply.loaded_skills, reply.text) == (loaded, "Done.")


def test_running_out_of_turns_is_still_an_answer(tmp_path):
    ending = {"type": "result", "subtype": "error_max_turns", "is_error": True, "session_id": "s"}
    reply = run(tmp_path, "claude-code", [*claude_stream("pdf-forms")[:-1], ending], status=1)
    assert reply.loaded_skills == ("pdf-forms",)


LOGGED_OUT = {"type": "result", "subtype": "success", "is_error": True, "result": "Please log in"}
TURN_FAILED = {"type": "turn.failed", "error": {"message": "quota used up"}}


@pytest.mark.parametrize(
    ("kind", "records", "status", "says"),
    [
        ("claude-code", [*claude_stream()[:-1], LOGGED_OUT], 0, "Please log in"),
        ("claude-code", claude_stream()[:-1], 0, "before the end"),
        ("claude-code", claude_stream(offered=["debug"]), 0, "does not list any"),
        ("claude-code", claude_stream("pdf-forms", fails=True), 0, "could not load"),
        ("claude-code", ["Usage: claude [options]"], 0, "no run in a known format"),
        ("claude-code", [], 3, "status 3"),
        ("codex", [*codex_stream()[:-1], TURN_FAILED], 1, "quota used up"),
        ("codex", [], 0, "printed nothing"),
    ],
)
def test_a_broken_run_is_an_error_and_not_a_silence(tmp_path, kind, records, status, says):
    with pytest.raises(CallFailed, match=says):
        run(tmp_path, kind, records, status)


def test_a_preset_passes_its_flags_and_the_question_goes_to_standard_input(tmp_path):
    seen = tmp_path / "seen.json"
    body = f"json.dump([sys.argv[1:], sys.stdin.read()], open({str(seen)!r}, 'w'))"
    provider = program("claude-code", "haiku", printing(tmp_path, claude_stream(), 0, body))
    provider.chat(ChatRequest(prompt("--help $(id)")))
    arguments, question = json.loads(seen.read_text())
    assert " ".join(arguments).endswith("--tools= --disable-slash-commands --model haiku")
    assert (question, provider.model) == ("--help $(id)", "claude-code:haiku")


def test_any_program_can_answer_in_plain_text(tmp_path):
    provider = program("command", "mine", stand_in(tmp_path, "print(input().upper())"))
    assert provider.chat(ChatRequest(prompt("hello"))).text == "HELLO"
    with pytest.raises(ToolsUnsupported):
        provider.chat(ChatRequest(prompt("hello"), (ToolSpec("t", "", {}),)))


def test_a_program_that_hangs_is_stopped(tmp_path):
    provider = program("command", "", stand_in(tmp_path, "time.sleep(600)"), timeout=0.2)
    with pytest.raises(CallFailed, match="still running"):
        provider.chat(ChatRequest(prompt("hello")))


@pytest.mark.parametrize(
    ("command", "says"),
    [("./no-such-program", "not found"), ("'open", "quote"), (" ", "no program")],
)
def test_a_bad_command_is_explained(command, says):
    with pytest.raises(CannotRun, match=says):
        program("command", "", command).chat(ChatRequest(prompt("hello")))
