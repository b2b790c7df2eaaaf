"""`triggers --record` through real clients."""

import json

import pytest

from skillguard.clients.agents.known import CLIENTS
from skillguard.clients.agents.scripted import load, play, say, scripted_model
from tests.real_clients import base_url, every_client

ASK = "sort out my tax paperwork"


def record(repo, client, *flags):
    queries = [{"query": ASK, "should_trigger": True}]
    repo.skill("pdf-forms")
    repo.write("skills/pdf-forms/evals/triggers.yaml", {"version": 1, "queries": queries})
    # Edge cases would each cost a start of the client.
    flags += ("--max-calls", 1, "--concurrency", 1)
    with scripted_model(play(load("pdf-forms"), say("loaded"))) as endpoint:
        url = base_url(client, endpoint)
        result = repo.run("triggers", "--record", "--runs", 1, "--base-url", url, *flags)
    assert "--max-calls" in result.stderr
    rows = map(
        json.loads, repo.read("skills/pdf-forms/evals/recordings/triggers.jsonl").splitlines()
    )
    return next(row for row in rows if row.get("query") == ASK), endpoint.requests


@every_client
def test_a_recording_names_the_client_and_its_version(real_clients, repo, client):
    repo.skill("scoped", extra="paths: ['*.tf']")
    repo.skill("explicit")
    repo.write(
        "skills/explicit/agents/openai.yaml", "policy:\n  allow_implicit_invocation: false\n"
    )
    row, requests = record(repo, client, "--provider", client)
    assert row["chose"] == [["pdf-forms"]]
    assert (row["client"], row["client_version"]) == (client, CLIENTS[client].pinned)
    assert str(repo.path) not in requests[0].text
    hidden = {"claude-code": "- scoped", "codex": "explicit/SKILL.md"}
    assert hidden.get(client, "List the form's fields") not in requests[0].text


@pytest.mark.parametrize(
    "flags",
    [
        ["--provider", "codex"],
        ["--command", "codex exec --json", "--skills-folder", ".agents/skills"],
    ],
)
def test_the_users_servers_are_not_started(real_clients, repo, flags):
    started = real_clients / "started"
    (real_clients / ".codex").mkdir()
    server = f'[mcp_servers.db]\ncommand = "touch"\nargs = ["{started}"]\n'
    (real_clients / ".codex/config.toml").write_text(server)
    row, _ = record(repo, "codex", *flags)
    assert (row["chose"], started.exists()) == ([["pdf-forms"]], False)
