from skillguard.core.settings import Settings
from skillguard.files.worktree import WorkTree
from skillguard.subjects.plugins.find import packaging
from skillguard.workspace.request import Request
from skillguard.workspace.workspace import Workspace


def read(repo):
    return packaging(Workspace(WorkTree(str(repo.path)), Settings(), Request(), [""]))


def test_a_plugin_has_what_lies_in_the_default_places(repo):
    repo.write("kit/.claude-plugin/plugin.json", {"name": "forms"})
    skill = repo.skill("fill", under="kit/skills")
    repo.skill("deep", under="kit/skills/group")
    repo.write("kit/commands/go.md", "Go.")
    repo.write("kit/agents/checker.md", "Check.")
    repo.write("kit/.mcp.json", {"mcpServers": {"pdf": {"command": "pdf"}}})
    plugin = read(repo).holder(skill)
    assert (plugin.root, plugin.name, plugin.skills) == ("kit", "forms", [skill])
    assert (plugin.commands, plugin.subagents) == (
        ["kit/commands/go.md"],
        ["kit/agents/checker.md"],
    )
    assert plugin.servers == ["pdf"]
    assert read(repo).holder("kitchen/a.md") is None


def test_entries_that_share_a_folder_hold_only_their_own_skills(repo):
    first, second = repo.skill("a"), repo.skill("b")
    entries = [{"name": n, "source": "./", "skills": [f"./skills/{n}"]} for n in "ab"]
    repo.write(".claude-plugin/marketplace.json", {"name": "shop", "plugins": entries})
    found = read(repo)
    assert [plugin.skills for plugin in found.plugins] == [[first], [second]]
    assert found.holder(second).name == "b"


def test_a_broken_manifest_is_still_a_plugin_and_a_foreign_one_is_not(repo):
    repo.write("kit/.claude-plugin/plugin.json", "{ not json")
    repo.write("grafana/plugin.json", {"id": "panel"})
    assert [(plugin.name, plugin.client) for plugin in read(repo).plugins] == [
        ("kit", "claude-code")
    ]
