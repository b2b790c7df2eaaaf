"""What a change to a plugin is said to add, remove and leave as it was."""

from tests.inventory_support import against_base, changes
from tests.packaged_support import failing_marketplace
from tests.plugins_support import (
    HOOKS,
    MANIFEST,
    MARKETPLACE,
    headed,
    hooks,
    manifest,
    marketplace,
    said,
    write_plugin,
)

GONE = hooks("${CLAUDE_PLUGIN_ROOT}/hooks/gone.sh")


def test_parts_are_listed_as_they_come_and_go_and_are_never_counted(repo):
    files = {
        HOOKS: hooks("true"),
        ".mcp.json": {"mcpServers": {"forms": {"command": "npx"}}},
        MARKETPLACE: marketplace({"name": "forms", "source": "./"}),
    }
    write_plugin(repo, files)
    repo.commit()
    assert changes(against_base(repo)) == []
    repo.git("rm", "-q", HOOKS, ".mcp.json", "commands/fill.md")
    repo.write(MARKETPLACE, marketplace())
    repo.write("agents/checker.md", headed("name: checker\ndescription: Checks a form"))
    report = against_base(repo)
    assert sorted(changes(report)) == [
        ("added", "subagent", "checker"),
        ("removed", "MCP server", "forms"),
        ("removed", "command", "fill"),
        ("removed", "hook", "Stop"),
        ("removed", "marketplace entry", "forms"),
    ]
    assert [entry["kind"] for entry in report["inventory"]] == ["plugin"]


def test_a_file_that_took_its_errors_with_it_is_listed(repo):
    write_plugin(repo, {HOOKS: "{"})
    repo.commit()
    assert repo.run("check").status == 1
    repo.git("mv", HOOKS, "hooks/old.json")
    comment = repo.run("check", "--base", "HEAD", "--format", "markdown").stdout
    assert changes(against_base(repo)) == [("renamed", "file with errors", "")]
    assert f"once `{HOOKS}` (`hooks/old.json`)" in comment
    repo.git("rm", "-qf", "hooks/old.json")
    assert changes(against_base(repo)) == [("removed", "file with errors", "")]


def test_so_is_one_that_is_hidden_emptied_or_no_longer_understood(repo):
    failing_marketplace(repo)
    agents, script = "plugins/forms/agents", "plugins/forms/hooks/check.sh"
    (repo.path / agents / "fixtures").mkdir()
    repo.git("mv", f"{agents}/checker.md", f"{agents}/fixtures")
    repo.write(script, "")
    assert changes(against_base(repo)) == [
        ("untested", "file with errors", ""),
        ("gutted", "file with errors", ""),
    ]
    repo.write(script, "#!/usr/bin/env fish\nif true; then\n")
    assert changes(against_base(repo))[1] == ("untested", "script", "")


def test_so_is_one_that_moved_to_where_its_errors_are_only_notes(repo):
    repo.write(f"forms/{MANIFEST}", manifest(skills="skills"))
    repo.commit()
    repo.git("mv", "forms", "template")
    assert repo.run("check").status == 0
    assert changes(against_base(repo)) == [("renamed", "file with errors", "")]


def test_a_mended_file_is_not(repo):
    write_plugin(repo, {HOOKS: GONE})
    repo.commit()
    assert repo.run("check").status == 1
    repo.write(HOOKS, hooks("true"))
    assert changes(against_base(repo)) == []


def test_an_old_error_stays_old_when_its_plugin_moves(repo):
    write_plugin(repo, {HOOKS: GONE}, root="plugins/old/")
    repo.commit()
    assert said(repo, "check") != []
    repo.git("mv", "plugins/old", "plugins/forms")
    assert said(repo, "check", "--base", "HEAD") == []
