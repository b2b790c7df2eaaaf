import contextlib
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from skillguard.cli.hook import main as hook
from skillguard.core.settings import Settings
from skillguard.features.plugins.launch import quote_root
from skillguard.features.plugins.stage import STAGE
from skillguard.files.worktree import WorkTree
from skillguard.workspace.request import Request
from skillguard.workspace.workspace import Workspace
from tests.plugins_support import (
    HOOKS,
    MANIFEST,
    MARKETPLACE,
    findings,
    headed,
    hooks,
    manifest,
    marketplace,
    said,
    write_plugin,
)
from tests.support import skill_text

ROOT = "${CLAUDE_PLUGIN_ROOT}"
CODEX, CATALOGUE = ".codex-plugin/plugin.json", ".agents/plugins/marketplace.json"
GEMINI = {"gemini-extension.json": {"name": "forms", "version": "1.0.0"}}
OPENAI = "skills/fill/agents/openai.yaml"
SETTINGS = ".claude/settings.json"
GUIDE = "skills/fill/references/guide.md"
LOCAL = {"name": "forms", "source": {"source": "local", "path": "./"}}
SKILL = skill_text("other")


def measured(repo):
    return STAGE.measure(Workspace(WorkTree(str(repo.path)), Settings(), Request(), [""])).findings


def server(*arguments, **fields):
    return {".mcp.json": {"pdf": {"command": "sh", "args": list(arguments), **fields}}}


def guard(script):
    return {HOOKS: hooks(f'sh "{ROOT}/hooks/check.sh"', "PreToolUse"), "hooks/check.sh": script}


def with_hook(command):
    header = f"hooks: {json.dumps(hooks(command)['hooks'])}"
    return {"skills/other/SKILL.md": skill_text("other", extra=header)}


def readme(text):
    return {
        MANIFEST: manifest(repository="https://example.com/docs/paper.git"),
        MARKETPLACE: marketplace({"name": "forms", "source": "./"}),
        "README.md": text,
    }


FAULTS = {
    "error manifest-invalid": [
        {"gemini-extension.json": {"name": "forms"}},
        {CODEX: {"name": "forms", "keywords": "pdf"}},
        {"plugin.json": {"$schema": "https://agent-plugins.org/1.0.0", "name": "Forms"}},
        {".cursor-plugin/plugin.json": "{,}"},
        {MANIFEST: b"\xff\xfe\xfd"},
    ],
    "error marketplace-invalid": [
        {CATALOGUE: marketplace(LOCAL | {"policy": {"installation": "yes"}})}
    ],
    "error manifests-disagree": [{CATALOGUE: marketplace(LOCAL), CODEX: {"name": "other"}}],
    "warning manifests-disagree": [
        {CODEX: {"name": "forms", "version": "0.9.0"}},
        {"package.json": {"name": "@docs/forms", "version": "1.2.0"}},
        {"pyproject.toml": '[project]\nname = "forms"\nversion = "1.2"'},
    ],
    "error manifest-path-missing": [
        {MANIFEST: manifest(commands="./Commands")},
    ],
    "warning manifest-path-missing": [
        {MANIFEST: manifest(skills=["./hooks"])},
        {"gemini-extension.json": {"name": "a", "version": "1.0.0", "contextFileName": "G.md"}},
        {CODEX: {"interface": {"logo": "./logo.png"}}},
        {".cursor-plugin/plugin.json": {"name": "forms", "skills": "./skill"}},
        {
            MARKETPLACE: marketplace(*({"name": n, "source": f"./{n}"} for n in "abc")),
            **{f"{name}/{MANIFEST}": manifest(name=name) for name in "ab"},
            "c/commands/sign.md": headed("description: Sign"),
        },
    ],
    "warning plugin-file-misplaced": [
        {MANIFEST: None, "claude-plugin/plugin.json": manifest()},
        {MANIFEST: None, ".claude-plugin": "{}"},
        {"marketplace.json": marketplace()},
        {"hooks.json": hooks("date")},
        {"skills/other.md": SKILL},
        {"commands/sign/COMMAND.md": headed("description: Sign")},
    ],
    "warning component-not-loaded": [
        {MANIFEST: manifest(commands=["./commands/fill.md"]), "commands/b.md": SKILL},
        {MANIFEST: manifest(skills=["./a/b"]), "a/b/SKILL.md": SKILL, "a/c/SKILL.md": SKILL},
        {".claude/skills/office/other/SKILL.md": SKILL},
        {"hooks/check.sh": "#!/bin/sh\njq .tool_input\n"},
    ],
    "warning hook-ineffective": [
        {HOOKS: hooks("date", "PreToolUse", "bash|Edit")},
        {HOOKS: hooks("date", timeout=5000)},
        {HOOKS: hooks('echo "$TOOL_INPUT"')},
        {HOOKS: hooks("", type="prompt", prompt="Return 'approve' or 'block'.")},
        guard('echo "$CLAUDE_TOOL_INPUT" | grep rm'),
        guard("""echo '{"hookSpecificOutput": {"permissionDecision": "deny"}}'"""),
        guard("""echo '{"decision": "allow"}'"""),
        {SETTINGS: hooks("date", "PreToolUse", "Bash(git commit *)")},
    ],
    "warning launch-path-broken": [
        {HOOKS: hooks("sh {{hooksDir}}/check.sh")},
        server("hooks/check.sh"),
        {HOOKS: hooks(f'sh "{ROOT}/hooks/check.sh --all"')},
        {SETTINGS: hooks('sh "$CLAUDE_PROJECT_DIR"/.claude/hooks/gone.sh')},
        {SETTINGS: hooks(f'sh "{ROOT}/hooks/check.sh"')},
        with_hook("sh check.sh") | {"skills/other/check.sh": ""},
        with_hook(f'sh "{ROOT}/hooks/gone.sh"'),
        server(f"{ROOT}/dist/index.js"),
        server("/Users/someone/forms/server.sh"),
        {HOOKS: hooks('sh "$CLAUDE_PROJECT_DIR"/hooks/check.sh')},
    ],
    "error launch-path-broken": [server(f"{ROOT}/../shared/server.sh")],
    "warning mcp-config-invalid": [
        server(command="npx -y pdf"),
        server() | {MANIFEST: None},
    ],
    "warning hooks-invalid": [{SETTINGS: {"hooks": {"PreToolUse": [{"command": "date"}]}}}],
    "warning marketplace-needs-new-client": [
        {MARKETPLACE: marketplace({"name": "forms", "source": "."})},
        {MARKETPLACE: marketplace({"name": "a", "source": "skills"}, metadata={"pluginRoot": "."})},
    ],
    "warning plugin-listing-poor": [{MANIFEST: manifest(author={"name": "Your Name"})}],
    "warning plugin-listing-stale": [
        {MANIFEST: manifest(description="2 careful skills and 1 command")},
        readme("/plugin install form@office"),
        readme("/plugin marketplace add docs/paper\n/plugin install forms@paper"),
    ],
    "warning file-ignored-by-git": [server(f"{ROOT}/a.sh") | {"a.sh": "", ".gitignore": "a.sh"}],
    "error component-invalid": [
        GEMINI | {"commands/a.toml": text} for text in ("prompt = go", '[a]\nprompt = "Go"')
    ],
    "warning component-invalid": [
        GEMINI | {"agents/a.md": headed("name: a\ndescription: b\ntools: [Read]")},
        {"agents/a.md": "<!-- licence -->\n" + SKILL},
        {MANIFEST: None, "agents/a.md": headed('description: "a" b'), "agents/notes.md": "Notes"},
        {".claude/agents/a.md": headed("description: b")},
    ],
    "warning component-field-ignored": [
        {"agents/a.md": headed("description: b\nmodel: sonnet-4.5")},
        {"agents/a.md": headed("description: b\npermissionMode: plan")},
        {"agents/a.md": SKILL, "agents/b.md": SKILL},
        {"agents/a.md": headed("description: b\ntools: Read, pytest")},
    ],
    "warning openai-yaml-invalid": [
        {OPENAI: text}
        for text in ("a: [", "interface:\n  icon_small: ./assets/a.svg", "policy: explicit")
    ],
    "warning lost-in-npm-package": [
        {"package.json": {}, ".npmignore": "references/"},
        {"package.json": {"files": [".claude-plugin", "skills"]}},
    ],
}
BINARY = {"mcpServers": {"pdf": {"command": "${extensionPath}${/}pdf-server"}}}
IN_ORDER = [
    {"gemini-extension.json": GEMINI["gemini-extension.json"] | BINARY},
    {},
    server("hooks/check.sh", cwd=ROOT),
    server("${CLAUDE_PLUGIN_ROOT:-.}/hooks/check.sh", f"{ROOT}/output.js"),
    {HOOKS: hooks(f'cd "{ROOT}" && sh hooks/check.sh > "{ROOT}/log.txt"')},
    {HOOKS: hooks("sh", args=[f"{ROOT}/hooks/check.sh"])},
    {HOOKS: hooks("date", "PreToolUse", "mcp__(pdf|ocr)__.*|Write")},
    guard("[ -f a ] || exit 1\necho Blocked >&2\nexit 2\n"),
    GEMINI | {HOOKS: hooks("date", "BeforeTool"), "commands/a.toml": 'prompt = "Go"'},
    {MANIFEST: manifest(skills=["./a/b"]), "a/b/SKILL.md": SKILL, "skills/wip/c/SKILL.md": SKILL},
    {"skills/fill/parts/inner/SKILL.md": SKILL, "agents/README.md": "Notes"},
    {".claude/commands/a.md": "A bare prompt.", "grafana/plugin.json": {"id": 1}},
    {OPENAI: "interface:\n  icon_small: ../../assets/a.svg", "assets/a.svg": "<svg/>"},
    {"package.json": {"files": ["dist"]}},
    {"package.json": {"name": "forms", "version": "0.0.0-development"}},
    {"pyproject.toml": '[project]\nname = "forms"\nversion = "1.0"'},
    {MANIFEST: manifest(description="Over 2 skills, for 40 shell commands")},
    readme("/plugin marketplace add docs/shelf\n/plugin install forms@shelf"),
    guard('#!/bin/sh\nTOOL_INPUT=$(jq .tool_input)\necho "$TOOL_INPUT"'),
    {SETTINGS: hooks('sh "$CLAUDE_PROJECT_DIR"/hooks/check.sh')},
    with_hook(f'sh "{ROOT}/hooks/check.sh"'),
    {"agents/a.md": headed("description: b\ntools: Read, Agent(clerk, typist), mcp__pdf")},
    {"package.json": {"private": True, "files": ["skills/fill/SKILL.md"]}},
]


@pytest.mark.parametrize(
    ("expected", "files"), [(name, files) for name, cases in FAULTS.items() for files in cases]
)
def test_a_fault_is_one_finding(repo, expected, files):
    write_plugin(repo, files)
    assert said(repo) == [expected]


@pytest.mark.parametrize("files", IN_ORDER)
def test_what_works_draws_nothing(repo, files):
    write_plugin(repo, files)
    assert findings(repo) == []


def test_a_skill_for_people_only_must_tell_codex_too(repo):
    repo.skill("fill", extra="disable-model-invocation: true")
    repo.write(OPENAI, "interface:\n  display_name: Forms\n")
    assert said(repo) == ["warning openai-yaml-invalid"]


def test_a_plugin_that_loads_none_of_its_skills(repo):
    repo.write(f"kit/{MANIFEST}", manifest())
    repo.skill("fill", under="kit")
    assert said(repo) == ["warning component-not-loaded"]


def test_a_template_blocks_only_when_it_is_named(repo):
    write_plugin(repo, {MANIFEST: manifest(name="{{ name }}")}, "templates/new/")
    assert said(repo) == ["info manifest-invalid"]
    assert said(repo, "lint", "templates/new") == ["error manifest-invalid"]


@pytest.mark.parametrize(
    "files",
    [
        {MANIFEST: json.dumps(manifest(keywords=["skills"], skills=["./skills", "skills"]))},
        {MANIFEST: manifest(agents=["./commands/fill"])},
        {MARKETPLACE: marketplace({"name": "forms", "source": "."})},
        {MANIFEST: manifest(skills="./skills/fill/SKILL.md")},
        {MANIFEST: manifest(repository={"type": "git", "url": "https://example.com/a"})},
        {HOOKS: hooks(f"sh {ROOT}/hooks/check.sh --root {ROOT}")},
        {"agents/a.md": headed('description: Use when: asked "why"')},
        {"commands/a.md": headed("description: Go\nargument-hint: [form]")},
    ],
)
def test_a_safe_fix_leaves_nothing_to_report(repo, files):
    write_plugin(repo, files)
    (finding,) = measured(repo)
    ((span, text),) = finding.fix.edits
    lines = repo.read(finding.path).split("\n")
    before, after = lines[span.line - 1], lines[span.end_line - 1]
    lines[span.line - 1 : span.end_line] = [
        before[: span.column - 1] + text + after[span.end_column - 1 :]
    ]
    repo.write(finding.path, "\n".join(lines))
    assert finding.fix.safe
    assert measured(repo) == []


@pytest.mark.parametrize("command", [f'"{ROOT}"/a.sh', f"sh -c 'cd {ROOT}'", f"A={ROOT} date"])
def test_quoting_leaves_alone_what_cannot_split(command):
    assert quote_root(command) == command


WORDS = "name plugins source path skills commands hooks Stop PreToolUse type command args"
KEYS = st.sampled_from([*WORDS.split(), "mcpServers", "version", "metadata", "pluginRoot", "files"])
VALUES = st.recursive(
    st.sampled_from([None, True, 1, "", "./", "..", "local", "command", "/", "./a\0", "'", "é"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.dictionaries(KEYS, VALUES, max_size=5))
def test_any_json_gives_findings_that_lie_in_their_file(repo, value):
    paths = [MANIFEST, MARKETPLACE, CODEX, CATALOGUE, HOOKS, ".mcp.json", "package.json", *GEMINI]
    write_plugin(repo, dict.fromkeys(paths, value))
    for finding in measured(repo):
        assert finding.line <= repo.read(finding.path).count("\n") + 1


def bumps(repo):
    return said(repo, "check", "--base", "main").count("warning version-not-bumped")


@pytest.mark.parametrize(
    ("files", "edited", "count"),
    [
        ({}, GUIDE, 1),
        ({}, "commands/new.md", 1),
        ({}, "README.md", 0),
        ({}, "skills/fill/evals/notes.md", 0),
        ({MANIFEST: manifest()}, GUIDE, 0),
        ({"release-please-config.json": {}}, GUIDE, 0),
        ({"skillguard.toml": '[plugins]\nbump = "at-release"'}, GUIDE, 0),
    ],
)
def test_a_change_to_what_ships_needs_a_bump(repo, files, edited, count):
    write_plugin(repo, files)
    repo.commit()
    repo.write(edited, headed("description: New"))
    assert bumps(repo) == count


@pytest.mark.parametrize("with_content", [True, False])
def test_history_tells_when_versions_go_up(repo, with_content):
    for version in "123":
        guide = version if with_content else ""
        write_plugin(repo, {MANIFEST: manifest(version=version), GUIDE: guide})
        repo.commit()
    repo.write(GUIDE, "Edited")
    assert bumps(repo) == with_content


def test_a_change_that_joins_others_waiting_for_a_bump_is_a_note(repo):
    for edition in "123":
        write_plugin(repo, {GUIDE: edition})
        repo.commit()
    repo.write(GUIDE, "Edited")
    assert said(repo, "check", "--base", "main") == ["info version-not-bumped"]


@pytest.mark.parametrize(("versions", "level"), [("1111123", "info"), ("1122345", "warning")])
def test_a_bump_is_asked_of_those_who_mostly_bump(repo, versions, level):
    for edition, version in enumerate(versions):
        write_plugin(repo, {MANIFEST: manifest(version=version), GUIDE: str(edition)})
        repo.commit()
    repo.write(GUIDE, "Edited")
    assert said(repo, "check", "--base", "main") == [f"{level} version-not-bumped"]


def test_a_plugin_listed_under_two_names_needs_one_bump(repo):
    entries = ({"name": name, "source": "./"} for name in ("forms", "old-forms"))
    write_plugin(repo, {MARKETPLACE: marketplace(*entries)})
    repo.commit()
    repo.write(GUIDE, "Edited")
    assert bumps(repo) == 1


def test_a_projects_link_to_a_renamed_skill(repo):
    repo.skill("fill", under="library")
    (shelf := repo.path / ".claude/skills").mkdir(parents=True)
    (shelf / "fill").symlink_to("../../library/fill")
    (shelf / "sign").symlink_to("../../library/sign")
    (shelf / "mine").symlink_to("../../../elsewhere/mine")
    repo.commit()
    found = repo.report("lint", "--select", "plugins")["findings"]
    assert [(f["severity"], f["path"]) for f in found] == [("warning", ".claude/skills/sign")]


def test_the_comment_shows_the_plugins_that_changed(repo):
    write_plugin(repo)
    repo.commit()
    write_plugin(repo, {MANIFEST: manifest(version="1.1.0")})
    comment = repo.run("check", "--base", "main", "--format", "markdown").stdout
    assert "1.0.0 → 1.1.0" in comment


@pytest.mark.parametrize("name", ["plugins", "all"])
def test_a_hook_blames_the_commit_that_breaks_a_manifest_elsewhere(repo, capsys, name):
    write_plugin(repo, {MANIFEST: manifest(commands=["./commands/fill.md"], author="Docs")})
    repo.commit()
    repo.write("notes.txt", "Unrelated")
    repo.git("add", "-A")
    with contextlib.chdir(repo.path):
        assert hook([name, "notes.txt"]) == 0
        repo.git("rm", "-q", "commands/fill.md")
        assert hook([name, "notes.txt"]) == 1
    shown = capsys.readouterr().out
    assert "./commands/fill.md" in shown
    assert "author" not in shown


@pytest.mark.parametrize(
    "path",
    [
        ".claude-plugin/marketplace.JSON",
        "hooks/Hooks.json",
        ".MCP.json",
        "Gemini-Extension.json",
        "skills/fill/agents/OpenAI.yaml",
    ],
)
def test_a_name_in_another_letter_case_is_not_passed_over(repo, path):
    write_plugin(repo, {path: "{}", "servers/Other.MCP.json": "{}"})
    (finding,) = findings(repo)
    assert finding["message"] == f"the client looks for this file at `{path.lower()}`"


def test_a_byte_order_mark_that_breaks_the_hooks_is_dropped(repo):
    write_plugin(repo, {HOOKS: "\ufeff" + json.dumps(hooks("date"))})
    assert said(repo) == ["error hooks-invalid"]
    assert repo.run("lint", "--fix").status == 0
    assert repo.read(HOOKS).startswith("{")
