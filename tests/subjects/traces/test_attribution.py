import json

import pytest

from skillguard.engine.opening import open_workspace
from skillguard.subjects.traces.find import find_traces
from skillguard.workspace.request import Request
from tests.traces_support import (
    BODY,
    FILE,
    HOME,
    SKILL,
    TEST,
    claude_run,
    codex,
    codex_runs,
    codex_says,
    lines,
    load,
    message,
    of_kind,
    read,
    result,
    use,
)

WORK = [use("w", "Bash", TEST), result("w", "ok")]


@pytest.fixture(autouse=True)
def _deploy(repo):
    repo.skill("deploy", body=BODY)


def active_at_the_end(repo, records):
    return read(repo, records)[0][-1].skills


def test_nothing_before_the_load_is_attributed(repo):
    events, _ = read(repo, [*WORK, *load(), use("2", "Bash", TEST)])
    assert [call.skills for call in of_kind(events, "call")] == [(), (), (SKILL,)]


def test_a_failed_load_activates_nothing(repo):
    failed = [load()[0], result("load-deploy", "Unknown skill: deploy", error=True)]
    assert active_at_the_end(repo, failed + WORK) == ()


@pytest.mark.parametrize("name", ["tools:deploy", "Deploy", "ship-it"])
def test_a_skill_is_known_by_prefixed_folder_or_declared_name(repo, name):
    repo.write(SKILL, FILE.replace("name: deploy", "name: Ship It"))
    assert active_at_the_end(repo, load(name) + WORK) == (SKILL,)


def test_of_two_skills_with_one_name_the_nearer_is_meant(repo):
    other = repo.skill("deploy", body=BODY, under="plugins/cloud/skills")
    assert active_at_the_end(repo, load("cloud:deploy") + WORK) == (other,)
    assert read(repo, load() + WORK, "skills/deploy/evals/traces/a.jsonl")[0][-1].skills == (SKILL,)


def test_a_wholly_different_skill_of_the_same_name_is_not_ours(repo):
    theirs = "\n".join(f"Move the army to square number {number}." for number in range(12))
    assert SKILL not in active_at_the_end(repo, load(body=theirs) + WORK)


def test_a_slash_command_loads_without_a_call(repo):
    typed = message("user", "<command-name>/deploy</command-name><command-args>now</command-args>")
    events, _ = read(repo, [typed, message("user", BODY, isMeta=True), *WORK])
    assert [event.kind for event in events[:3]] == ["user", "load", "echo"]
    assert (events[0].text, events[-1].skills) == ("/deploy now", (SKILL,))


CATALOGUE = codex_says("developer", "- other: Does things. (file: /opt/other/SKILL.md)")
EDIT = codex("custom_tool_call", name="apply_patch", input=f"*** Update File: {SKILL}\n{BODY}")


@pytest.mark.parametrize(
    ("before", "path", "after", "loads"),
    [
        ([], SKILL, [], True),
        (
            [codex_says("user", "Update the README. Do not edit any skill.")],
            f"{HOME}/SKILL.md",
            [],
            True,
        ),
        ([CATALOGUE, codex_says("assistant", "Using `deploy` for this.")], SKILL, [], True),
        ([CATALOGUE], SKILL, [], False),
        ([codex_says("user", "Document the deploy skill")], f"{HOME}/SKILL.md", [], False),
        ([], SKILL, [EDIT], False),
        ([], "skills/*/SKILL.md", [], False),
    ],
)
def test_reading_a_skill_loads_it_only_to_use_it(repo, before, path, after, loads):
    events, summary = read(repo, [*before, *codex_runs("1", f"cat {path}", FILE), *after])
    assert bool(summary.loads) == loads
    assert {event.kind for event in events if "make deploy" in str(event)} == {"echo"}


def test_claude_reading_a_skill_in_the_repository_does_not_load_it(repo):
    events, _ = read(repo, [use("1", "Read", {"file_path": SKILL}), result("1", FILE)])
    assert [(event.kind, event.skills) for event in events] == [("call", ()), ("echo", ())]


def test_the_skill_text_is_an_echo_however_it_returns(repo):
    numbered = "\n".join(f"{n:6}→{line}" for n, line in enumerate(BODY.split("\n"), 1))
    records = [
        *load(),
        use("1", "Bash", {"command": "git show HEAD"}),
        result("1", numbered),
        use("2", "Grep", {"pattern": "make"}),
        result("2", f"{SKILL}:7:Run `make deploy`\nMakefile:1:test:"),
        use("3", "Read", {"file_path": f"{HOME}/references/more.md"}),
        result("3", "Run `make deploy` twice."),
        use("4", "Agent", {"prompt": f"Follow this:\n{BODY}"}),
        use("5", "load_skill", {"name": "deploy"}),
        result("5", json.dumps({"instructions": BODY})),
        message("assistant", f"The skill says:\n{BODY}"),
    ]
    events, _ = read(repo, records)
    assert {event.kind for event in events if "make deploy" in str(event)} == {"echo"}
    assert of_kind(events, "result")[-1].text == "Makefile:1:test:"


def test_a_chain_records_each_parent(repo):
    notify = repo.skill("notify")
    events, summary = read(repo, [*load(), *load("notify", "Tell them."), *WORK])
    assert [(one.skill, one.parent) for one in summary.loads] == [(SKILL, None), (notify, SKILL)]
    assert events[-1].skills == (SKILL, notify)


def test_a_subagent_inherits_skills_and_keeps_its_own(repo):
    inner = {"parent_tool_use_id": "task"}
    records = [*load(), use("task", "Task", {}), message("user", "Do it", **inner)]
    records += [*load("notify", "Tell.", **inner), message("assistant", "Told", **inner)]
    events, _ = read(repo, [*records, result("task", "Told"), *WORK])
    (said,) = of_kind(events, "assistant")
    assert (said.skills, said.final, events[-1].skills) == ((SKILL, "notify"), False, (SKILL,))
    assert not of_kind(events, "user")


def test_a_subagent_in_its_own_file_is_read_once_with_its_parent(repo):
    home = "skills/deploy/evals/traces"
    for agent in ("done", "running"):
        work = [use(agent, "Bash", {"command": agent}, isSidechain=True, agentId=agent)]
        repo.write(f"{home}/s/subagents/agent-{agent}.jsonl", lines(work))
    records = [*load(), use("t", "Agent", {}), result("t", "ok", toolUseResult={"agentId": "done"})]
    events, _ = read(repo, records, f"{home}/s.jsonl")
    assert [(e.command, e.skills, e.source) for e in events if e.agent] == [
        (agent, (SKILL,), f"{home}/s/subagents/agent-{agent}.jsonl")
        for agent in ("done", "running")
    ]
    found = find_traces(open_workspace(Request((str(repo.path),))))
    assert [trace.path for trace in found] == [f"{home}/s.jsonl"]


@pytest.mark.parametrize(
    ("target", "faults"), [("sub.json", []), ("../outside.json", ["subagent-missing"])]
)
def test_an_atif_reference_is_followed_inside_the_repository_only(repo, target, faults):
    for path in ("sub.json", "../outside.json"):
        repo.write(path, {"steps": [{"source": "agent", "message": "from the helper"}]})
    observation = {"results": [{"subagent_trajectory_ref": [{"trajectory_path": target}]}]}
    events, summary = read(
        repo, {"steps": [{"source": "agent", "step_id": 1, "observation": observation}]}
    )
    assert [fault.kind for fault in summary.faults] == faults
    assert any(event.text == "from the helper" for event in events) == (not faults)


def test_conversations_in_one_file_do_not_share_skills(repo):
    first = {"messages": [{"role": "system", "content": BODY}]}
    second = {"messages": [{"role": "assistant", "content": "Hello"}]}
    assert active_at_the_end(repo, [first, second]) == ()


def test_drift_names_the_lines_that_the_agent_never_saw(repo):
    assert read(repo, claude_run())[1].loads[0].drifted_lines == ()
    repo.skill("deploy", body=BODY.replace("make deploy", "make ship") + "Target: $ARGUMENTS\n")
    (line,) = read(repo, claude_run())[1].loads[0].drifted_lines
    assert "make ship" in repo.read(SKILL).split("\n")[line - 1]


def test_the_loggers_folder_is_read_only_when_named(repo):
    repo.write(".skillguard/.gitignore", "*\n")
    repo.write(".skillguard/logs/s.jsonl", lines(claude_run()))
    workspace = open_workspace(Request((str(repo.path),)))
    assert find_traces(workspace) == []
    (trace,) = find_traces(workspace, [str(repo.path / ".skillguard/logs")])
    assert trace.path == ".skillguard/logs/s.jsonl"


def test_the_answer_of_a_forked_skill_is_not_its_text(repo):
    answer = result("load-deploy", 'Skill "deploy" completed (forked execution).\n\nResult:\nDone')
    events, summary = read(repo, [load()[0], answer])
    assert (events[-1].kind, summary.loads[0].drifted_lines) == ("result", None)


@pytest.mark.parametrize(("name", "is_ours"), [("deploy-v2", True), ("release", False)])
def test_a_skill_installed_under_a_variant_of_its_name_is_known_by_its_text(repo, name, is_ours):
    assert (active_at_the_end(repo, load(name) + WORK) == (SKILL,)) == is_ours
