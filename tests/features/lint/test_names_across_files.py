"""Names of skills, commands, subagents, plugins and MCP tools."""

import pytest

from tests.hooks.test_commit import hook
from tests.support import rules_in, skill_text

CALLER = "office/skills/pdf/references/more.md"
SERVER = """
from mcp.server.fastmcp import FastMCP
mcp = FastMCP("forms")
"""
SERVER += "".join(
    f'@mcp.tool()\ndef {name}(path: str) -> str:\n    """Works on a form."""\n    return path\n'
    for name in ("list_fields", "fill_form", "sign_form")
)
MARKETPLACE = {"name": "town", "plugins": [{"name": "office", "source": "./office"}]}


@pytest.fixture
def office(repo):
    repo.write(".claude-plugin/marketplace.json", MARKETPLACE)
    repo.write("office/.claude-plugin/plugin.json", {"name": "office"})
    started = {"command": "python", "args": ["${CLAUDE_PLUGIN_ROOT}/server.py"]}
    repo.write("office/.mcp.json", {"forms": started})
    repo.write("office/server.py", SERVER)
    repo.skill("pdf", body="See [more](references/more.md).", under="office/skills")
    repo.skill("mail-merge", body="# Merge\n\n## Limits\n\nNone.", under="office/skills")
    repo.write("office/commands/send-batch.md", "---\ndescription: Sends forms.\n---\nSend them.")
    repo.write("office/agents/clerk.md", skill_text("form-clerk"))
    return repo


def lint(repo, *arguments):
    return repo.report("lint", "--select", "files", *arguments)


def test_a_hook_recommends_a_command_that_is_not_shipped(office):
    advice = 'echo "Run /office:send-batch, /office:$verb, /office:pdf or /office:doctor."\n'
    office.write(CALLER, "# More\n")
    office.write("office/hooks/start.sh", advice)
    office.write("office/hooks/start.test.sh", advice)
    found = [(f["path"], f["message"]) for f in lint(office)["findings"]]
    assert found == [("office/hooks/start.sh", "the plugin `office` has no `doctor`")]


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("Use the `mail-merge` skill.", "Use the `merge` skill."),
        ("Use the mail-merge skill.", "Use the mail-merges skill."),
        ("Run /send-batch now.", "Run /send-batches now."),
        ("Run `/office:send-batch`.", "Run `/office:post`."),
        ('Task(subagent_type="office:form-clerk")', 'Task(subagent_type="office:form-clerks")'),
        ("subagent_type: office:form-clerk", "subagent_type: form-clerk"),
        ("Ask the **form-clerk** agent.", "Ask the **forms-clerk** agent."),
        ("Run `/office:send-batch`.", "Run `/town:send-batch`."),
        ("```\n/office:send-batch\n```", "```\n/old-office:send-batch\n```"),
        ("\n- **mail-merge**: a\n- **send-batch**: b", "\n- **mail-merge**: a\n- **fax-all**: b"),
        ("/plugin install office@town", "/plugin install desk@town"),
        ("Call `mcp__plugin_office_forms__fill_form`.", "Call `mcp__forms__fill_form`."),
        ("Call `mcp__plugin_office_forms__*`.", "Call `mcp__plugin_office_forms__fill`."),
        ("Call the `sign_form` tool.", "After `list_fields` and `fill_form`, the `seal_it` tool."),
    ],
)
def test_a_name_resolves(office, right, wrong):
    office.write(CALLER, right)
    assert lint(office)["findings"] == []
    office.write(CALLER, wrong)
    [finding] = lint(office)["findings"]
    assert (finding["severity"], finding["rule"].endswith("-unresolved")) == ("warning", True)


@pytest.mark.parametrize(
    "text",
    [
        "Run /compact, then GET /users and read /tmp.",
        "Use the `superpowers:brainstorming` skill, and `mcp__github__get_issue`.",
        "If the `slide-deck` skill is installed, use it. This is a **read-only** skill.",
        "Ask the `general-purpose` agent. Run `npm run office:build`.",
        "Use the `xlsx` skill.",
        "\n- `mail-merge`\n- `dry-run`\n- `page-size`",
        "Ask @agent-office:form-clerk about `org.office:form-tools`.",
    ],
)
def test_what_may_come_from_elsewhere_does_not_warn(office, text):
    office.write(CALLER, text)
    assert rules_in(lint(office)) == []


def edit(path, old, new):
    return lambda repo: repo.write(path, repo.read(path).replace(old, new))


def delete(path):
    return lambda repo: repo.git("rm", "-rq", path)


@pytest.mark.parametrize(
    ("text", "change"),
    [
        ("Hand over to `mail-merge`.", delete("office/skills/mail-merge")),
        ("Then run /send-batch.", delete("office/commands/send-batch.md")),
        ("Hand over to `form-clerk`.", edit("office/agents/clerk.md", "form-clerk", "typist")),
        ("Run `/office:send-batch`.", edit("office/.claude-plugin/plugin.json", "office", "desk")),
        ("Call `sign_form` last.", edit("office/server.py", "sign_form", "seal")),
        (
            "See [it](../../mail-merge/SKILL.md#limits).",
            edit("office/skills/mail-merge/SKILL.md", "Limits", "Bounds"),
        ),
    ],
)
def test_the_change_that_takes_a_name_away_is_blamed(office, text, change):
    office.write(CALLER, text + "\n\n</old-fault>\n")
    office.commit()
    change(office)
    findings = lint(office, "--base", "HEAD")["findings"]
    assert [(f["path"], f["severity"], f["new"]) for f in findings] == [(CALLER, "warning", True)]
    _, output = hook(office)
    assert findings[0]["rule"] in output
    assert "stray-tag" not in output


def test_cached_pages_see_names_and_headings_change(office):
    for number in range(20):
        office.write(f"office/commands/c{number}.md", "Send it.")
    office.write(CALLER, "Run `/office:post`, and see [it](../../mail-merge/SKILL.md#bounds).")
    assert rules_in(lint(office)) == ["anchor-missing", "name-unresolved"]
    assert lint(office) == lint(office, "--no-cache")
    office.write("office/commands/post.md", "Post it.")
    edit("office/skills/mail-merge/SKILL.md", "Limits", "Bounds")(office)
    assert rules_in(lint(office)) == []
