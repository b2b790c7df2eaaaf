"""What Claude Code acts on as it loads a page. The same tables are put to the real client."""

import subprocess

import pytest

from skillguard.clients.agents.scripted import play, say, scripted_model
from tests.support import findings_of, rules_in

SCRIPT = "${CLAUDE_SKILL_DIR}/list.sh"
# The tools, the body, and the rule that says why the page will not load.
LOADING = [
    ("", f"Forms: !`{SCRIPT}`", "load-command-unapproved"),
    (f"Bash({SCRIPT}:*)", f'Forms: !`"{SCRIPT}" --all | head -3`', None),
    ("Bash(git log:*)", "Tests: !`make test || true`", "load-command-unapproved"),
    ("", "```!\nmake test\n```", "load-command-unapproved"),
    ("", "State: !`git status 2>/dev/null || echo none`", None),
    ("", "Cards may hold `` !`program` `` too.", "accidental-shell-command"),
    ("", "```markdown\nBuild: !`make`\n```", "accidental-shell-command"),
    ("", "Done!`make` is next, or (!`make`).", None),
    ("Bash(ls:*)", "Files: !`ls Makefile 2>/dev/null`", "load-command-fragile"),
    ("Bash(test:*)", "Kind: !`test -f Makefile && echo make`", "load-command-fragile"),
    ("", "Files: !`ls Makefile 2>/dev/null | head -1`", None),
    ("Bash(echo:*)", "Asked: !`echo $ARGUMENTS`", "load-command-fragile"),
    ("Bash(echo:*)", 'Asked: !`echo "$ARGUMENTS"`', None),
]
# A line, and whether the arguments change it.
DOLLARS = [
    ("Sum it with `awk '{ s += $1 }'`.", True),
    ("Sum it with `awk '{ s += $(1) }'`.", False),
    ("It costs $2/month.", True),
    ("It costs $1.50, $1,000, $2M or US$1.", False),
    ("```sh\ngreet() {\n  echo $1\n}\n```", True),
    ("```sh\ngreet() {\n  echo ${1}\n}\n```", False),
]


def install(repo, body, extra=""):
    repo.skill("forms", body=body + "\n", extra=extra, under=".claude/skills")
    repo.write(".claude/skills/forms/list.sh", "#!/bin/sh\necho w9\n").chmod(0o755)


def shown_to_the_model(repo):
    with scripted_model(play(say("Done."))) as endpoint, pytest.MonkeyPatch.context() as patch:
        patch.setenv("ANTHROPIC_BASE_URL", endpoint.url)
        patch.setenv("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
        command = ["claude", "-p", "/forms the tenant's form", "--permission-mode", "default"]
        subprocess.run(
            command, cwd=repo.path, stdin=subprocess.DEVNULL, capture_output=True, timeout=60
        )
    return "\n".join(request.text for request in endpoint.requests)


@pytest.mark.parametrize(("tools", "body", "rule"), LOADING)
def test_load_time_commands(repo, tools, body, rule):
    install(repo, body, tools and f"allowed-tools: {tools}")
    assert rules_in(repo.report("lint", "--select", "body")) == ([rule] if rule else [])


@pytest.mark.parametrize(("tools", "body", "rule"), LOADING)
def test_claude_code_fails_to_load_just_those(repo, real_clients, tools, body, rule):
    install(repo, body + "\n\nLast line.", tools and f"allowed-tools: {tools}")
    assert ("Last line." in shown_to_the_model(repo)) == (rule is None)


@pytest.mark.parametrize(("line", "changes"), DOLLARS)
def test_dollar_signs(repo, line, changes):
    install(repo, f"Read $ARGUMENTS.\n\n{line}")
    assert rules_in(repo.report("lint")) == ["argument-substituted"] * changes


def test_claude_code_changes_just_those(repo, real_clients):
    kept = [
        "awk '{ print $1 }'",
        "$CLAUDE_SKILL_DIR/a",
        "${SKILL_DIR}/a",
        "${CLAUDE_PLUGIN_ROOT}/a",
        "${ARGUMENTS}",
    ]
    install(repo, "\n\n".join([*dict(DOLLARS), *kept, "First: $0. Second: $1."]))
    shown = shown_to_the_model(repo)
    assert [(line, line not in shown) for line, _ in DOLLARS] == DOLLARS
    assert [text for text in kept if text not in shown] == []
    assert "First: the." in shown


@pytest.mark.parametrize(
    ("extra", "body", "rules"),
    [
        ("argument-hint: <form>", "Fill in $1.", ["argument-placeholder"]),
        ("argument-hint: <form> <table>", "Fill in $0 from $1.", []),
        ("argument-hint: <verb> <form>", "Fill in $1.", []),
        ("", "Fill in {{args}}.", ["argument-placeholder"]),
        ("", "```sql\nSELECT * FROM forms WHERE id = $1\n```", []),
        ("argument-hint: <form>", "The query is `SELECT * FROM forms WHERE id = $1`.", []),
        ("allowed-tools: Read", "Other commands can invoke it via the `Skill` tool.", []),
        ("", "Run `$SKILL_DIR/list.sh`.", ["variable-unset"]),
        ("", "Run `$SKILL_DIR/list.sh`, then `$SKILL_DIR/list.sh` again.", ["variable-unset"]),
        ("", "Set SKILL_DIR to this folder, and run `$SKILL_DIR/list.sh`.", []),
        ("", "Run `${CLAUDE_PLUGIN_ROOT}/list.sh`.", ["variable-unset"]),
        ("", "Run `awk '{ print $1 }'`.", []),
        ("argument-hint: <form>", "Run `awk '{ print $1 }'`.", ["argument-substituted"]),
        ("argument-hint: <form>", "Save to `out/$0/$1/TOTALS.md`.", []),
        ("allowed-tools: read, Bash(grep *)", "Read it.", ["tool-not-listed"]),
        (f"allowed-tools: Bash({SCRIPT})", f"```sh\n{SCRIPT} --all\n```", ["tool-not-listed"]),
        (f"allowed-tools: Bash({SCRIPT} *)", f"```sh\n{SCRIPT} --all\n```", []),
        ("allowed-tools: Bash(sh *)", "Forms: !`sh list.sh`", ["script-path-not-installed"]),
        ("", "Ultrathink about the totals.", []),
        ("allowed-tools: Read", "If it is unclear, use `AskUserQuestion`.", ["tool-not-listed"]),
        ("allowed-tools: Read", "Never use the Write tool. Use Bash syntax.", []),
        ("allowed-tools: mcp__forms", "Call `mcp__forms__list`.", []),
    ],
)
def test_other_syntax(repo, extra, body, rules):
    install(repo, body, extra)
    assert rules_in(repo.report("lint")) == rules


def test_a_reference_is_read_as_it_is(repo):
    install(repo, "See [more](more.md).")
    repo.write(".claude/skills/forms/more.md", "Write `` !`make` `` or `awk '{print $1}'`.")
    assert repo.report("lint")["findings"] == []


@pytest.mark.parametrize(("under", "count"), [(".opencode/skills", 1), ("skills", 0)])
def test_a_copy_for_another_client_keeps_claude_codes_variable(repo, under, count):
    repo.skill("forms", body="Blanks are in `${CLAUDE_PLUGIN_ROOT}/blanks/`.", under=under)
    assert len(findings_of(repo.report("lint"), "variable-unset")) == count


def test_a_library_among_the_commands_takes_no_arguments(repo):
    for path in ("greet.md", "shared/greet.md"):
        repo.write(f".claude/commands/{path}", "```sh\ngreet() {\n  echo $1\n}\n```\n")
    levels = {f["path"].count("/"): f["severity"] for f in repo.report("lint")["findings"]}
    assert levels == {2: "warning", 3: "info"}


def test_an_example_blocks_only_a_page_for_claude_code(repo):
    install(repo, "Write `` !`program` ``.")
    repo.skill("any", body="Write `` !`program` ``.")
    found = findings_of(repo.report("lint"), "accidental-shell-command")
    assert [(f["path"][0], f["severity"]) for f in found] == [(".", "error"), ("s", "warning")]


@pytest.mark.parametrize(
    ("script", "runs"),
    [
        ("./list.sh", False),
        ("${CLAUDE_SKILL_DIR}/list.sh", False),
        ("$CLAUDE_PROJECT_DIR/.claude/skills/forms/list.sh", True),
    ],
)
def test_a_hook_in_the_frontmatter_starts_in_the_project(repo, real_clients, script, runs):
    handler = f"{{type: command, command: 'sh \"{script}\"'}}"
    install(repo, "List them.", f"hooks:\n  Stop:\n    - hooks: [{handler}]")
    repo.write(".claude/skills/forms/list.sh", f'touch "{repo.path}/ran"\n')
    assert rules_in(repo.report("lint")) == ([] if runs else ["launch-path-broken"])
    shown_to_the_model(repo)
    assert (repo.path / "ran").exists() == runs
