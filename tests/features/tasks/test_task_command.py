"""`skillguard test` through the real clients, with a script in place of the model."""

import json
import os
import pty
import signal
import subprocess
import threading

import pytest

from skillguard.clients.agents.scripted import load, play, say, scripted_model, shell
from skillguard.clients.agents.wire import Turn
from skillguard.features.tasks.running import conductor
from tests.features.tasks.support import (
    BAD,
    BODY,
    EVALS,
    GOOD,
    NAME,
    add_skill,
    add_tasks,
    baker,
    case,
    recordings,
    tasks_in,
)
from tests.real_clients import DUMMY_KEY, base_url, every_client
from tests.support import SCRIPTS, Repo

pytestmark = pytest.mark.usefixtures("real_clients")


def flags(endpoint, client="claude-code"):
    return ["test", "--agent", client, "--runs", "1", "--base-url", base_url(client, endpoint)]


def run_test(repo, *more, script=baker, client="claude-code"):
    """The result, and the text of each request to the model."""
    with scripted_model(script) as endpoint:
        result = repo.run(*flags(endpoint, client), "--format", "json", *more)
    return result, [request.text for request in endpoint.requests]


def figures(result):
    return [tasks_in(result.json)[key] for key in ("fired", "with", "without", "lift")]


@every_client
def test_one_command_gives_the_three_answers_and_check_replays_them(repo, client, monkeypatch):
    repo.write(f"skills/{NAME}/evals/files/recipe.txt", "500 g flour\n")
    checks = [
        {"type": "contains", "value": "700 g"},
        {"type": "file_contains", "path": "seen.txt", "value": "500 g flour"},
    ]
    asked = {"prompt": "Double recipe.txt.", "expected_output": "SECRET-EXPECTATION"}
    add_tasks(repo, case(1, files=["evals/files/recipe.txt"], assertions=checks, **asked))
    look = shell(f"cp recipe.txt seen.txt; grep -rsh SECRET-EXP . {repo.path}; env | grep KEY")
    model = ["--model", "gemini-2.5-pro" if client == "gemini" else "gpt-4.1"]
    more = ["--judge", "none", *(() if client in ("claude-code", "codex") else model)]
    result, sent = run_test(repo, *more, script=lambda r: baker(r, look), client=client)
    assert (result.status, figures(result)) == (0, [1, 1, 0.5, 0.5]), result.stderr
    assert result.json["skills"][0]["coverage"]["sure"]["covered"] == 1
    stored = recordings(repo)[0].read_text()
    for text in (*sent, stored):
        assert "SECRET-EXPECTATION" not in text
        assert DUMMY_KEY not in text
    assert "/run-" not in stored
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    assert tasks_in(repo.report("check")) == tasks_in(result.json)


def test_only_what_is_stale_or_unjudged_is_asked_again(repo):
    add_tasks(repo, case(1, expectations=["Mentions hydration"]))
    result, _ = run_test(repo)
    assert figures(result) == [1, 1, 0, 1]
    assert result.json["skills"][0]["coverage"]["sure"] == {"covered": 2, "violated": 0, "total": 3}
    assert run_test(repo)[1] == []

    add_tasks(repo, case(1, expectations=["Mentions hydration", "Mentions salt"]))
    result, sent = run_test(repo)
    assert [("1. Mentions salt" in text) for text in sent] == [True, True]
    assert figures(result)[1] == pytest.approx(2 / 3)

    add_skill(repo, BODY + "\nWeigh the salt.\n")
    result, _ = run_test(repo, "--judge", "none")
    assert "runs: 1 with the skill (the skill changed)" in result.stderr
    assert len(recordings(repo)[0].read_text().splitlines()) == 3

    add_tasks(repo, case(1, prompt="Halve it."))
    run_test(repo, "--judge", "none")
    assert [path.name[:8] for path in recordings(repo)] == ["halve-it"]


def test_with_a_base_the_other_arm_is_the_skill_as_it_was(repo):
    add_tasks(repo, count=1)
    base = repo.commit()
    add_skill(repo, BODY + "\nGuess the water.\n")
    script = play(load(NAME), lambda request: say(BAD if "Guess the" in request.text else GOOD))
    result, _ = run_test(repo, "--base", base, "--judge", "none", script=script)
    assert (tasks_in(result.json)["baseline"], figures(result)) == ("base", [1, 0, 1, -1])
    assert tasks_in(repo.report("check", "--base", base))["base"]["with"] == 1


@pytest.mark.parametrize(
    ("client", "turn", "kind"),
    [
        ("claude-code", Turn(status=401), "login"),
        ("claude-code", Turn("Use 7", cut_off=True), "cut-off"),
        ("claude-code", Turn(""), "cut-off"),
        ("codex", Turn(""), "cut-off"),
    ],
)
def test_a_fault_of_the_harness_is_no_score_and_is_asked_again(repo, client, turn, kind):
    add_tasks(repo, count=1)
    result, _ = run_test(repo, script=lambda request: turn, client=client)
    assert (result.status, figures(result)) == (2, [None] * 4)
    assert f"Not the skill's fault, 2 times: {kind}:" in result.stderr
    result, _ = run_test(repo, "--judge", "none", client=client)
    assert (result.status, figures(result)) == (0, [1, 1, 0, 1])


def test_nothing_is_spent_on_a_dry_run_without_a_sandbox_or_on_a_set_up_script(repo, monkeypatch):
    add_tasks(repo, count=2)
    result, sent = run_test(repo, "--dry-run")
    assert (result.status, sent, "4 runs: a rough guess" in result.stderr) == (0, [], True)
    with monkeypatch.context() as patch:
        patch.setattr(conductor, "why_no_sandbox", lambda: "bwrap is not installed")
        result, sent = run_test(repo)
    assert (result.status, sent, "--no-sandbox" in result.stderr) == (2, [], True)
    os.remove(repo.path / EVALS)
    scenario = {"prompt": "Go.", "setup": {"commands": ["false", "echo 1 > made"]}}
    scenario["assertions"] = [{"type": "file_contains", "path": "made", "value": "1"}]
    repo.write(f"tests/{NAME}/eval.yaml", {"scenarios": [scenario]})
    result, sent = run_test(repo)
    assert (result.status, sent, "then add --set-up" in result.stderr) == (2, [], True)
    result, _ = run_test(repo, f"tests/{NAME}/eval.yaml", "--set-up", "--judge", "none")
    assert figures(result) == [1, 1, 1, 0]
    assert '"state": "prepared"' in recordings(repo)[0].read_text()


def test_a_set_up_that_lacks_its_program_is_no_score(repo):
    add_skill(repo)
    scenario = {"prompt": "Go.", "setup": {"commands": ["no-such-sdk build", "true"]}}
    repo.write(f"tests/{NAME}/eval.yaml", {"scenarios": [{**scenario, "rubric": ["Builds"]}]})
    result, sent = run_test(repo, "--set-up")
    assert (result.status, figures(result), sent) == (2, [None] * 4, [])
    assert "no-such-sdk: command not found" in result.stderr


def test_a_case_sets_its_model_tools_and_system_prompt(repo):
    add_skill(repo)
    keys = "model: sonnet\nallowed_tools: [Skill, Write]\nappend_system_prompt: -Be a baker."
    repo.write("evals/a/prompt.md", f"---\n{keys}\n---\nDouble it.\n")
    repo.write("evals/a/graders/water.md", "---\ntype: regex\npattern: 700 g\n---\n")
    with scripted_model(baker) as endpoint:
        assert repo.run(*flags(endpoint), "--judge", "none").status == 0
    for request in endpoint.requests:
        assert ("sonnet" in request.body["model"], "-Be a baker." in request.text) == (True, True)
        assert request.tools & {"Bash", "Write"} == {"Write"}
    assert "nothing to run" in run_test(repo, "--dry-run", "--judge", "none")[0].stderr
    assert "not applied in codex" in run_test(repo, "--dry-run", client="codex")[0].stderr
    repo.write("evals/a/prompt.md", "Double it.\n")
    assert tasks_in(repo.report("check"))["cases"][0]["status"] == "stale"


def test_a_stored_login_that_the_agent_prints_is_not_recorded(repo, real_clients, monkeypatch):
    add_tasks(repo, count=1)
    monkeypatch.delenv("OPENAI_API_KEY")
    token, home = "a-dummy-token-of-no-known-shape", Repo(real_clients / ".codex")
    home.write("auth.json", {"OPENAI_API_KEY": token})
    with scripted_model(play(shell("cut -d: -f2 ~/.codex/auth.json"), say(GOOD))) as endpoint:
        provider = f'name = "own"\nbase_url = "{endpoint.url}/v1"\nrequires_openai_auth = true'
        home.write("config.toml", f'model_provider = "own"\n[model_providers.own]\n{provider}')
        result = repo.run("test", "--agent", "codex", "--runs", "1", "--judge", "none")
    stored = recordings(repo)[0].read_text()
    assert (result.status, token in stored, "[redacted]" in stored) == (0, False, True)


def test_shards_share_the_tasks_out_and_a_budget_stops_them(repo):
    add_tasks(repo, count=6)
    plans = [run_test(repo, "--dry-run", "--shard", f"{n}/2")[0].stderr for n in (1, 2)]
    counts = [int(plan.partition(f"{NAME}: ")[2].split()[0]) for plan in plans]
    assert (sum(counts), min(counts) > 0) == (6, True)
    for shard in ("1/2", "2/2"):
        run_test(repo, "--shard", shard, "--task", "[12]", "--judge", "none")
    statuses = [one["status"] for one in tasks_in(repo.report("check"))["cases"]]
    assert statuses == ["replayed"] * 2 + ["not-recorded"] * 4
    result, _ = run_test(repo, "--max-cost", "0.001", "--concurrency", "1")
    assert (result.status, "not started, as --max-cost" in result.stderr) == (2, True)
    assert "8 runs: about" in run_test(repo, "--dry-run")[0].stderr


def test_a_skill_with_no_tasks_gets_drafts_and_its_queries_are_recorded(repo):
    add_skill(repo)
    queries = [{"query": "Resize my dough recipe", "should_trigger": True}]
    repo.write(f"skills/{NAME}/evals/triggers.json", queries)
    result, _ = run_test(repo)
    assert (result.status, figures(result)) == (0, [1, 1, 0, 1]), result.stderr
    (draft,) = json.loads(repo.read(EVALS))["evals"]
    assert (draft["draft"], len(draft["covers"])) == (True, 3)
    assert result.json["skills"][0]["triggers"]["evidence"] == "replayed"


def test_a_person_is_asked_first(repo):
    add_tasks(repo, count=1)
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"n\n")
    with scripted_model(baker) as endpoint:
        command = [SCRIPTS / "skillguard", *flags(endpoint)]
        done = subprocess.run(command, cwd=repo.path, stdin=terminal, capture_output=True)
    os.close(keyboard)
    os.close(terminal)
    assert (done.returncode, b"Go ahead?" in done.stderr, endpoint.requests) == (2, True, [])


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupt_loses_nothing_that_was_paid_for(repo, stop):
    add_tasks(repo, count=2)
    reached, released = threading.Event(), threading.Event()

    def script(request):
        if "Double loaf 2" in request.text:
            reached.set()
            released.wait(300)
        return baker(request)

    with scripted_model(script) as endpoint:
        command = [SCRIPTS / "skillguard", *flags(endpoint), "--concurrency", "1"]
        keyboard, terminal = pty.openpty()  # With nobody there, a run gets only a few seconds.
        pipes = {"stdin": terminal, "stderr": subprocess.PIPE}
        with subprocess.Popen([*command, "--yes"], cwd=repo.path, text=True, **pipes) as process:
            assert reached.wait(300)
            process.send_signal(stop)
            if stop == signal.SIGINT:  # The run under way may finish.
                assert any("Finishing the runs" in line for line in process.stderr)
                released.set()
            assert process.wait(300) == 130
        released.set()
    os.close(keyboard)
    os.close(terminal)
    left = "runs: 1 without" if stop == signal.SIGINT else "runs: 1 with the skill, 1 without"
    assert left in run_test(repo, "--dry-run")[0].stderr


GRADERS = r"""
- {type: regex, pattern: done}
- {type: regex, pattern: done, flags: i, weight: 2}
- {type: regex, pattern: o, match: 'count:1'}
- {type: regex, pattern: o, match: 'count:2'}
- {type: regex, pattern: sorry, match: not_contains}
- {type: regex, pattern: ^sub/deep, flags: m, target: files}
- {type: regex, pattern: First, target: files}
- {type: regex, pattern: '"name":"Write"', target: trace}
- {type: regex, pattern: Write notes, target: trace}
- {type: regex, pattern: x, match: not_contains, target: {source: file, path: gone.md}}
- {type: regex, pattern: ^- First, flags: m, target: {source: file, path: NOTES.md}}
- {type: regex, pattern: 'First\.$', target: {source: file, path: NOTES.md}}
- {type: tool_used, tool: Skill, input_match: scale-dough}
- {type: tool_used, tool: Write, input_match: '"content":"# Notes\\n'}
- {type: tool_used, tool: Write, min: 3}
- {type: tool_used, tool: Write, arm: with-only}
- {type: tool_used, tool: Edit}
- {type: tool_used, tool: Grep, min: 0, max: 0}
- {type: tool_used, tool: write}
- {type: tool_order, before: {tool: Write, input_match: md}, after: {tool: Write, input_match: txt}}
- {type: tool_order, before: {tool: Write, input_match: deep}, after: Write}
- {type: tool_order, before: Write, after: Grep}
- {type: file_exists, path: '*.md'}
- {type: file_exists, path: '*.txt'}
- {type: file_exists, path: '**/*.txt', weight: 3}
- {type: file_exists, path: '*.{md,py}'}
- {type: file_exists, path: fixture/in.txt}
- {type: file_exists, path: prepared.txt}
- {type: file_exists, path: '*.py', exists: false}
"""


def test_the_graders_agree_with_claude_plugin_eval(repo, tmp_path):
    repo.write(".claude-plugin/plugin.json", {"name": "bakery"})
    add_skill(repo)
    repo.write("evals/notes/fixture/in.txt", "1")
    repo.write("evals/notes/prepare.sh", "echo 1 > prepared.txt\n")
    lines = enumerate(GRADERS.strip().split("\n"))
    repo.write(
        "evals/notes/case.yaml",
        'schema_version: "1.1"\nname: notes\n'
        "context: {add_dirs: [fixture], scaffold_script: prepare.sh}\n"
        "execution: {prompt: Write notes., allowed_tools: [Skill, Write]}\ngraders:\n"
        + "\n".join(line.replace("{", f"{{name: g{at}, ", 1) for at, line in lines),
    )
    work = [
        Turn(tool="Write", arguments={"file_path": "NOTES.md", "content": "# Notes\n- First.\n"}),
        Turn(tool="Write", arguments={"file_path": "sub/deep.txt", "content": "x"}),
        say("Done. See the notes."),
    ]

    def script(request):
        return play(*([load(f"bakery:{NAME}")] if NAME in request.text else []), *work)(request)

    ours = tasks_in(run_test(repo, "--set-up", "--judge", "none", script=script)[0].json)
    command = "claude plugin eval . --trust-plugin --no-publish --scaffold --runs 1"
    with scripted_model(script) as endpoint:
        subprocess.run(
            [*command.split(), "--allow-tools", "Write", "--json", tmp_path / "theirs.json"],
            cwd=repo.path,
            env={**os.environ, "ANTHROPIC_BASE_URL": endpoint.url, "TMPDIR": str(tmp_path)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
    arms = json.loads((tmp_path / "theirs.json").read_text())["cases"][0]["arms"]
    for arm, (theirs,) in arms.items():
        wanted = {grader["name"]: grader["passed"] for grader in theirs["graders"]}
        got = {check["name"]: bool(check[arm]) for check in ours["cases"][0]["checks"]}
        assert {name: got[name] for name in wanted} == wanted
        assert ours[arm] == pytest.approx(theirs["score"], abs=1e-5)
    assert (len(arms), len(arms["with"][0]["graders"])) == (2, len(got))
