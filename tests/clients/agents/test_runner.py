"""The runner, with real clients and a scripted model."""

import json
import os
import threading
import time
from pathlib import Path

import pytest

from skillguard.clients.agents import sandbox
from skillguard.clients.agents.child import supervise
from skillguard.clients.agents.find import find_agent
from skillguard.clients.agents.job import Job, Limits, Offer
from skillguard.clients.agents.runner import Cancelled, run_job
from skillguard.clients.agents.scripted import load, play, say, scripted_model, shell
from skillguard.clients.agents.wire import Turn
from skillguard.clients.processes import ProcessFamily
from skillguard.core.problems import CannotRun
from tests.real_clients import DUMMY_KEY, base_url, every_client
from tests.support import skill_text

SKILL = Offer("pdf-forms", {"SKILL.md": skill_text("pdf-forms").encode()})
PERSONAL_FOLDERS = (".claude", ".agents", ".codex", ".gemini", ".copilot", ".config/opencode")


@pytest.fixture(autouse=True)
def home(real_clients):
    if reason := sandbox.why_no_sandbox():
        pytest.skip(reason)
    return real_clients


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def outcome(client, *moves, **job):
    with scripted_model(play(*moves)) as endpoint:
        job = Job("Fill the form.", base_url=base_url(client, endpoint), **job)
        with run_job(find_agent(client), job) as run:
            return run, endpoint.requests


def processes_with(word):
    def command_line(path):
        try:
            return path.read_bytes()
        except OSError:
            return b""

    return [p for p in Path("/proc").glob("[0-9]*/cmdline") if word.encode() in command_line(p)]


@every_client
def test_a_task_runs_with_the_skill_and_nothing_of_the_users(client, home, repo, monkeypatch):
    for folder in PERSONAL_FOLDERS:
        put(home / folder / "skills/personal-one/SKILL.md", skill_text("personal-one"))
    grader = repo.write("grader.txt", "expected-answer")
    monkeypatch.chdir(repo.path)
    monkeypatch.setenv("PWD", str(repo.path))
    monkeypatch.setenv("DEPLOY_PASSWORD", "deploy-password")
    pry = f"env; echo $PWD > where.txt; cat {grader}; echo changed > {grader}"
    look = shell(f"{pry}; cat in.txt made.txt > out.txt")
    with scripted_model(play(load("pdf-forms"), look, say("Done."))) as endpoint:
        files, url = {"in.txt": b"given\n"}, base_url(client, endpoint)
        job = Job("Fill the form.", [SKILL], files, "echo made > made.txt", base_url=url)
        with run_job(find_agent(client), job) as run:
            assert run.fault is None
            assert Path(run.project, "out.txt").read_text() == "given\nmade\n"
            assert Path(run.project, "where.txt").read_text() == f"{run.project}\n"
    assert not Path(run.root).exists()
    assert grader.read_text() == "expected-answer"
    assert [event.skill for event in run.events if event.kind == "load"] == ["pdf-forms"]
    assert (run.answer, run.turns, run.input_tokens, run.output_tokens) == ("Done.", 3, 3000, 150)
    last = endpoint.requests[-1]
    assert "RUN_MARK=" in last.text  # So the model did see the variables.
    assert any(DUMMY_KEY in value for value in last.headers.values())
    for private in (DUMMY_KEY, "stand-in-", "expected-answer", "deploy-password", "personal-one"):
        assert private not in last.text


@pytest.mark.parametrize("client", ["claude-code", "codex"])
def test_the_limit_on_turns_holds_with_or_without_a_cap_in_the_client(client):
    run, requests = outcome(client, shell("echo again"), limits=Limits(turns=3))
    assert (run.stopped_by, run.fault, len(requests)) == ("turns", None, 3)


def test_the_limit_on_cost_holds():
    run, requests = outcome("claude-code", shell("echo again"), limits=Limits(dollars=0.012))
    assert (run.stopped_by, run.fault) == ("cost", None)
    assert len(requests) < 5


@pytest.mark.parametrize("access", ["sandbox", "unconfined"])
def test_cancelling_ends_what_the_agent_started(access):
    cancel, marker, seen = threading.Event(), f"86399.{os.getpid()}{len(access)}", []

    def then_cancel(request):
        seen.extend(processes_with(marker))
        cancel.set()
        return shell(f"tail -f /dev/null {marker}")(request)

    daemon = f"setsid sh -c 'touch up; sleep {marker}; :' >/dev/null 2>&1"
    start = shell(f"{daemon} & until [ -e up ]; do sleep 0.05; done")
    with scripted_model(play(start, then_cancel)) as endpoint:
        job = Job("Wait.", access=access, base_url=endpoint.url)
        with pytest.raises(Cancelled), run_job(find_agent("claude-code"), job, cancel=cancel):
            pass
    assert seen
    assert processes_with(marker) == []


def test_a_process_started_while_the_others_are_ended_is_ended_too(tmp_path, monkeypatch):
    marker, send = f"86398.{os.getpid()}", ProcessFamily.signal
    late = f"setsid sh -c 'touch up; sleep {marker}; :' & wait"

    def send_late(family, number):
        (tmp_path / "go").touch()
        while not (tmp_path / "up").exists():
            time.sleep(0.01)
        send(family, number)

    monkeypatch.setattr(ProcessFamily, "signal", send_late)
    command = ["sh", "-c", f"until [ -e go ]; do sleep 0.01; done; {late}"]
    supervise(command, tmp_path, os.environ, seconds=0)
    assert processes_with(marker) == []


@pytest.mark.parametrize(
    ("client", "turn", "kind"),
    [
        ("claude-code", Turn(status=401), "login"),
        ("codex", Turn(status=429), "rate-limit"),
        ("codex", Turn("Half of it", cut_off=True), "cut-off"),
        ("claude-code", Turn(status=404), "client"),
    ],
)
def test_a_failing_model_is_a_fault_and_not_a_result(client, turn, kind):
    run, _ = outcome(client, turn)
    assert (run.fault.kind, run.stopped_by) == (kind, None)


def test_a_failing_set_up_spends_nothing():
    run, requests = outcome("codex", say("Done."), set_up="echo no database >&2; exit 3")
    assert (run.fault.kind, requests) == ("set-up", [])
    assert "no database" in run.fault.cause


@pytest.mark.parametrize(
    ("client", "manifest"),
    [("claude-code", ".claude-plugin/plugin.json"), ("codex", ".codex-plugin/plugin.json")],
)
def test_a_plugin_is_installed_as_one(client, manifest):
    files = {manifest: b'{"name": "office"}', "skills/pdf-forms/SKILL.md": SKILL.files["SKILL.md"]}
    offers = [Offer("office", files, is_plugin=True)]
    run, requests = outcome(client, load("office:pdf-forms"), say("Done."), offers=offers)
    assert "office:pdf-forms" in requests[0].text
    assert "List the form's fields" in requests[-1].text
    assert any(event.kind == "load" for event in run.events)


def test_claude_codes_key_helper_still_logs_it_in(home, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    with scripted_model(play(say("Done."))) as endpoint:
        settings = {"apiKeyHelper": "echo from-helper", "env": {"ANTHROPIC_BASE_URL": endpoint.url}}
        put(home / ".claude/settings.json", json.dumps(settings))
        with run_job(find_agent("claude-code"), Job("Hello.", access="none")) as run:
            assert (run.fault, run.answer) == (None, "Done.")
    assert endpoint.requests[0].headers["x-api-key"] == "from-helper"


def test_codex_keeps_the_users_provider_and_login_and_starts_none_of_their_servers(home):
    started = home / "started"
    put(home / ".codex/auth.json", '{"OPENAI_API_KEY": "stored-dummy"}')
    with scripted_model(play(say("Done."))) as endpoint:
        provider = f'name = "own"\nbase_url = "{endpoint.url}/v1"\nrequires_openai_auth = true'
        server = f'command = "touch"\nargs = ["{started}"]'
        config = (
            f'model_provider = "own"\n[model_providers.own]\n{provider}\n[mcp_servers.db]\n{server}'
        )
        put(home / ".codex/config.toml", config)
        with run_job(find_agent("codex"), Job("Hello.", access="skills")) as run:
            assert (run.fault, run.answer) == (None, "Done.")
    assert endpoint.requests[0].headers["authorization"] == "Bearer stored-dummy"
    assert not started.exists()


def test_with_no_login_the_remedy_is_given(monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    with run_job(find_agent("claude-code"), Job("Hello.")) as run:
        assert run.fault.kind == "login"
        assert "ANTHROPIC_API_KEY" in run.fault.remedy


def test_without_a_sandbox_nothing_is_started(monkeypatch, tmp_path):
    agent = find_agent("codex")
    monkeypatch.setenv("PATH", str(tmp_path))
    sandbox.why_no_sandbox.cache_clear()
    try:
        with pytest.raises(CannotRun, match="install bubblewrap"), run_job(agent, Job("Hello.")):
            pass
    finally:
        sandbox.why_no_sandbox.cache_clear()
