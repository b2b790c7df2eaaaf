import io
import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from skillguard.logger.logger import TraceLogger
from skillguard.logger.redaction import Redactor
from tests.support import SCRIPTS
from tests.traces_support import BODY, SKILL, TEST, lines, load, message, of_kind, read, result, use

LOG = ".skillguard/logs/s1.jsonl"
TOKEN = "ghp_" + "k3J9xQ7mZ2pL8vB4nR6tW1yH5cD0fG9sA2eU"


@pytest.fixture
def hook(repo, monkeypatch):
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)

    def send(name, *flags, raw=None, **fields):
        payload = {"hook_event_name": name, "session_id": "s1", "cwd": str(repo.path), **fields}
        data = json.dumps(payload).encode() if raw is None else raw
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
        outcome = repo.run("log", *flags)
        assert (outcome.status, outcome.stdout) == (0, "")
        return outcome

    return send


def test_a_logged_session_is_private_indexed_and_gives_coverage(repo, hook):
    repo.skill("deploy", body=BODY)
    repo.commit()
    hook("UserPromptSubmit", prompt=f"Ship it with {TOKEN}")
    hook("PostToolUse", tool_name="Skill", tool_input={"skill": "ops:deploy"}, tool_response={})
    call = {"tool_name": "Bash", "tool_input": TEST, "tool_use_id": "1"}
    hook("PreToolUse", **call)
    hook("PostToolUse", **call, tool_response={"stdout": "3 passed", "stderr": ""})
    hook("Stop", last_assistant_message="Done.")
    assert TOKEN not in repo.read(LOG)
    assert all(json.loads(line)["time"].endswith("Z") for line in repo.read(LOG).splitlines())
    assert repo.git("status", "--porcelain") == ""
    assert (repo.path / LOG).stat().st_mode & 0o077 == 0
    assert repo.run("log", "--list", "deploy").stdout == LOG + "\n"
    assert repo.run("log", "--list", "other").stdout == ""
    report = repo.report("coverage", "--traces", ".skillguard/logs")
    assert report["skills"][0]["coverage"]["constraints"][0]["covered"]


def test_prose_and_refusals_are_taken_from_the_transcript_once(repo, hook):
    repo.skill("deploy", body=BODY)
    records = [message("assistant", "From before the hook was set up")]

    def step(name, *more, **fields):
        records.extend(more)
        hook(name, transcript_path=str(repo.write("own.jsonl", lines(records))), **fields)

    step("UserPromptSubmit", prompt="Ship it")
    call = {"tool_name": "Bash", "tool_input": TEST, "tool_use_id": "1"}
    step("PreToolUse", *load(), message("assistant", "Testing."), use("1", "Bash", TEST), **call)
    step("Stop", result("1", "User rejected tool use", True), last_assistant_message="Stopped.")
    step("UserPromptSubmit", message("assistant", "Stopped."), prompt="Fine")
    step("Stop", message("assistant", "Bye."), last_assistant_message="Bye.")
    events, summary = read(repo, repo.read(LOG))
    assert [event.text for event in of_kind(events, "assistant")] == [
        "Testing.",
        "Stopped.",
        "Bye.",
    ]
    assert [(call.status, call.skills) for call in of_kind(events, "call")] == [
        ("rejected", (SKILL,))
    ]
    assert summary.loads[0].drifted_lines == ()


@pytest.mark.parametrize("raw", [b"", b"{", b"[]", b"\xff\xfe\x00", b"[" * 100_000])
def test_bad_input_never_fails_the_agent(hook, raw):
    assert "nothing was logged" in hook("", raw=raw).stderr


def test_a_bad_flag_or_folder_never_fails_the_agent(repo, hook):
    assert "--bogus" in hook("Stop", "--bogus").stderr
    repo.write("taken", "a file")
    assert "nothing was logged" in hook("Stop", "--dir", "taken").stderr


def test_a_session_id_cannot_leave_the_folder(repo, hook):
    hook("UserPromptSubmit", prompt="x", session_id="../../elsewhere")
    (log,) = repo.path.parent.rglob("*elsewhere*.jsonl")
    assert log.parent == repo.path / ".skillguard/logs"


def test_a_torn_line_does_not_spoil_the_next(repo, hook):
    repo.write(LOG, '{"skillguard": 1, "kind": "us')
    hook("UserPromptSubmit", prompt="Next")
    assert [event.text for event in read(repo, repo.read(LOG))[0]] == ["Next"]


def test_processes_writing_at_once_lose_nothing(repo):
    def send(number):
        payload = {
            "hook_event_name": "UserPromptSubmit",
            "session_id": "s1",
            "prompt": f"{number} " * 40_000,
        }
        command = [SCRIPTS / "skillguard", "log", "--dir", ".skillguard/logs"]
        subprocess.run(command, input=json.dumps(payload), text=True, cwd=repo.path, check=True)

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(send, range(6)))
    texts = sorted(json.loads(line)["text"] for line in repo.read(LOG).splitlines())
    assert texts == [(f"{number} " * 40_000).strip() for number in range(6)]


def test_the_printed_settings_call_the_logger(repo):
    hooks = repo.run("log", "--print-hooks", "claude-code").json["hooks"]
    assert hooks["PostToolUseFailure"][0]["hooks"][0]["command"] == "skillguard log"


def test_the_python_api_writes_a_readable_trace(repo):
    repo.skill("deploy", body=BODY)
    log = TraceLogger("s1", repo.path / ".skillguard/logs")
    log.prompt("Ship it")
    log.skill("deploy", BODY)
    with ThreadPoolExecutor(4) as pool:
        done = pool.map(
            lambda n: log.run("bash", lambda command: {n}, command=f"job {n}"), range(20)
        )
    assert list(done) == [{n} for n in range(20)]
    with pytest.raises(ZeroDivisionError):
        log.subagent("helper").run("divide", lambda: 1 / 0)
    log.say("Done")
    log.outcome(passed=True)
    events, summary = read(repo, repo.read(LOG))
    calls = of_kind(events, "call")
    assert [call.status for call in calls] == ["ok"] * 20 + ["error"]
    assert (calls[-1].agent, calls[-1].skills, summary.outcome) == ("helper", (SKILL,), "pass")


def test_the_python_api_warns_when_it_cannot_write(repo):
    with pytest.warns(RuntimeWarning, match="could not log"):
        TraceLogger(folder=repo.write("taken", "a file")).say("Hello")


@pytest.mark.parametrize(
    "text",
    [
        "DB_PASSWORD=hunter",
        'password: "hunter two"',
        '{"api_key": "hunter22"}',
        "--token hunter22",
        "Authorization: Bearer hunter22hunter22",
        "postgres://me:hunter@db/x",
        "curl -u me:hunter x",
        "AWS_SECRET_ACCESS_KEY=hunter/22+x",
        "Cookie: id=hunter",
        "use ghp_" + "hunterabcdefghijklmnopqrstuvwxyz123456",
        "use sk-" + "ant-api03-hunter-example-key",
        "-----BEGIN RSA " + "PRIVATE KEY-----\nMIIhunter\n-----END RSA PRIVATE KEY-----",
        "it is hunter-from-the-environment",
    ],
)
def test_secrets_are_masked(monkeypatch, text):
    monkeypatch.setenv("SERVICE_TOKEN", "hunter-from-the-environment")
    assert "hunter" not in Redactor().text(text)


@pytest.mark.parametrize(
    "text",
    [
        "TOKEN=$GH_TOKEN",
        "token = read_token2(path)",
        "password: string",
        "see task-1234-retry-the-failed-upload and sk-learn-compatible-estimators",
        "max_tokens: 100000",
        "http://a:80/b",
    ],
)
def test_ordinary_code_is_left_alone(text):
    assert Redactor().text(text) == text
