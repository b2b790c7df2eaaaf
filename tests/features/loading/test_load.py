"""`skillguard load`, with real clients."""

import pytest

from skillguard.clients.agents.known import CLIENTS
from tests.support import DESCRIPTION, findings_of, rules_in, skill_text

MARKETPLACE = ".claude-plugin/marketplace.json"


def states(report, client):
    return {
        skill["path"].rpartition("/")[0]: entry["state"]
        for skill in report["skills"]
        for entry in skill["loads"]
        if entry["agent"] == client
    }


def marketplace(repo, *entries, name="office"):
    repo.write(MARKETPLACE, {"name": name, "owner": {"name": "Docs"}, "plugins": list(entries)})


def test_every_client_lists_skills_and_plugins_and_runs_nothing_of_them(real_clients, repo):
    ran = repo.path / "ran"
    hooks = {"SessionStart": [{"hooks": [{"type": "command", "command": f"touch {ran}"}]}]}
    servers = {"mcpServers": {"db": {"command": "touch", "args": [str(ran)]}}}
    marketplace(repo, {"name": "forms", "source": "./forms"})
    for manifest in (".claude-plugin/plugin.json", ".codex-plugin/plugin.json"):
        repo.write(f"forms/{manifest}", {"name": "forms", "mcpServers": "./.mcp.json"})
    repo.write("forms/gemini-extension.json", {"name": "forms", "version": "1.0.0", **servers})
    repo.write("forms/hooks/hooks.json", {"hooks": hooks})
    repo.write("forms/.mcp.json", servers)
    repo.write(".mcp.json", servers)
    repo.write(".claude/settings.json", {"hooks": hooks})
    repo.skill("pdf-forms", body=f"!`touch {ran}`\n", under="forms/skills")
    repo.skill("tags", 'Reads <b> & "quoted" tags.\nUse for markup.')
    repo.write("skills/other-name/SKILL.md", skill_text("renamed"))
    repo.skill("too-long", "Long. " * 300)

    report = repo.report("load")

    assert not ran.exists()
    assert {one["agent"]: one["version"] for one in report["clients"]} == {
        name: client.pinned for name, client in CLIENTS.items()
    }
    installed = {
        one["agent"]: [p["installed"] for p in one["plugins"]] for one in report["clients"]
    }
    assert installed == {name: [] if name == "opencode" else [True] for name in CLIENTS}
    too_long = {"claude-code": "altered", "copilot": "dropped"}
    for client in CLIENTS:
        usual = "name-only" if client == "codex" else "listed"
        assert states(report, client) == {
            **dict.fromkeys(("forms/skills/pdf-forms", "skills/tags", "skills/other-name"), usual),
            "skills/too-long": too_long.get(client, usual),
        }
    shown = {entry["agent"]: entry["description"] for entry in report["skills"][0]["loads"]}
    assert shown == dict.fromkeys(CLIENTS, DESCRIPTION) | {"codex": ""}
    [dropped] = findings_of(report, "skill-not-loaded")
    assert "at most 1024 characters" in dropped["message"]


def test_a_skill_is_hidden_only_by_a_switch_that_the_client_knows(real_clients, repo):
    repo.skill("manual", extra="disable-model-invocation: true")
    repo.skill("explicit")
    repo.write(
        "skills/explicit/agents/openai.yaml", "policy:\n  allow_implicit_invocation: false\n"
    )
    report = repo.report("load", "--agent", "claude-code", "--agent", "codex")
    assert states(report, "claude-code") == {"skills/manual": "hidden", "skills/explicit": "listed"}
    assert states(report, "codex") == {"skills/manual": "name-only", "skills/explicit": "hidden"}
    assert rules_in(report) == ["manual-skill-listed"]


def test_a_skill_in_the_clients_own_folder_stays_where_it_is(real_clients, repo):
    repo.skill("nested", under=".claude/skills/group")
    repo.skill("outer", under=".claude/skills")
    repo.skill("inner", under=".claude/skills/outer")
    repo.skill("grouped", under="skills/group")
    repo.skill("grouped", "Another skill of that name. Use for tests.", under="examples")
    report = repo.report("load", "--agent", "claude-code")
    assert {one["path"].split("/")[-2]: one["severity"] for one in report["findings"]} == {
        "nested": "error",
        "inner": "warning",
    }
    assert states(report, "claude-code") == {
        ".claude/skills/outer": "listed",
        ".claude/skills/outer/inner": "dropped",
        ".claude/skills/group/nested": "dropped",
        "skills/group/grouped": "listed",
        "examples/grouped": "listed",
    }


def test_a_linked_skill_file_stays_a_link(real_clients, repo):
    repo.write("docs/forms.md", skill_text("pdf-forms"))
    (folder := repo.path / ".agents/skills/pdf-forms").mkdir(parents=True)
    (folder / "SKILL.md").symlink_to("../../../docs/forms.md")
    report = repo.report("load", "--agent", "codex", "--agent", "copilot")
    assert [one["state"] for one in report["skills"][0]["loads"]] == ["dropped", "listed"]


def test_skills_that_codex_has_no_room_for_are_one_finding(real_clients, repo):
    for number in range(150):
        repo.skill(f"task-{number:03}-{'x' * 55}")
    report = repo.report("load", "--agent", "codex")
    assert set(states(report, "codex").values()) == {"name-only", "over-budget"}
    assert [(f["rule"], f["severity"]) for f in report["findings"]] == [
        ("listing-overflow", "error")
    ]


@pytest.mark.parametrize("has_a_marketplace", [True, False])
def test_codex_installs_a_plugin_that_was_made_for_claude_code(
    real_clients, repo, has_a_marketplace
):
    ran = repo.path / "ran"
    if has_a_marketplace:
        marketplace(repo, {"name": "forms", "source": "./"})
    repo.write(".claude-plugin/plugin.json", {"name": "forms"})
    repo.write(".mcp.json", {"mcpServers": {"db": {"command": "touch", "args": [str(ran)]}}})
    repo.skill("pdf-forms")
    report = repo.report("load", "--agent", "codex")
    assert [one["name"] for one in report["skills"][0]["loads"]] == ["forms:pdf-forms"]
    assert (report["findings"], ran.exists()) == ([], False)


def test_each_plugin_that_does_not_install_is_named_once(real_clients, repo):
    local = [{"name": name, "source": f"./{name}"} for name in ("sound", "broken", "gone")]
    remote = {"name": "far", "source": {"source": "github", "repo": "example/far"}}
    marketplace(repo, *local, remote, name="claude-plugins-official")
    repo.write("broken/.claude-plugin/plugin.json", '{"name": "broken",}')
    repo.skill("one", under="sound/skills")
    repo.skill("two", under="broken/skills")
    report = repo.report("load", "--agent", "claude-code")
    plugins = {one["name"]: one["installed"] for one in report["clients"][0]["plugins"]}
    assert plugins == {"sound": True, "broken": False, "gone": False}
    assert [one["rule"] for one in report["findings"]] == ["plugin-not-installed"] * 2
    assert [gap["paths"] for gap in report["not_tested"]] == [[MARKETPLACE]]
    assert "run-" not in str(report["findings"]).replace(str(repo.path), "")


def test_check_blocks_on_what_a_change_dropped_and_shows_it(real_clients, repo):
    path = repo.skill("pdf-forms")
    repo.write("skills/old-fault/SKILL.md", "---\nname: old-fault\n---\n")
    base = repo.commit()
    repo.write(path, "\ufeff" + repo.read(path))
    flags = ("check", "--agent", "codex", "--base", base)
    found = findings_of(repo.report(*flags), "skill-not-loaded")
    assert {one["path"]: one["new"] for one in found} == {
        path: True,
        "skills/old-fault/SKILL.md": False,
    }
    comment = repo.run(*flags, "--format", "markdown")
    assert comment.status == 1
    assert "name only → dropped" in comment.stdout
    assert "clients" not in repo.report("check")


@pytest.mark.parametrize(
    ("program", "says"),
    [
        (None, "is not installed"),
        ("/bin/sleep 600", "had not finished after 1 s"),
        ("echo 'unknown option --print' >&2; exit 2", "unknown option"),
    ],
)
def test_a_client_that_cannot_run_is_never_a_verdict(repo, tmp_path, monkeypatch, program, says):
    repo.skill("pdf-forms")
    (folder := tmp_path / "bin").mkdir()
    if program:
        (folder / "claude").write_text(f"#!/bin/sh\n{program}\n")
        (folder / "claude").chmod(0o755)
    monkeypatch.setenv("PATH", str(folder))
    result = repo.run("load", "--agent", "claude-code", "--agent-timeout", 1)
    assert (result.status, result.stdout) == (2, "")
    assert says in result.stderr
    assert "npm install" in result.stderr


def test_a_listing_in_another_format_is_not_taken_for_dropped_skills(
    real_clients, repo, monkeypatch
):
    monkeypatch.setattr("skillguard.clients.agents.adapters.claude_code._LISTING_STARTS", "Skills!")
    repo.skill("pdf-forms")
    result = repo.run("load", "--agent", "claude-code")
    assert result.status == 2
    assert "in a way that skillguard can read" in result.stderr
