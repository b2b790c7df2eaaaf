"""What `claude plugin validate` refuses is blocked, and what it tolerates is not."""

import json
import subprocess

import pytest

from skillguard.features.plugins.hooks import EVENTS
from skillguard.features.plugins.manifests import CLAUDE_FIELDS
from tests.plugins_support import (
    HOOKS,
    MANIFEST,
    MARKETPLACE,
    findings,
    headed,
    hooks,
    manifest,
    marketplace,
    write_plugin,
)

RUN = {"type": "command", "command": "date"}
ENTRY = {"name": "forms", "source": "./"}


def each(path, make, *values):
    return [{path: make(value)} for value in values]


def fields(*values):
    return each(MANIFEST, lambda value: manifest(**value), *values)


def entries(*values):
    return each(MARKETPLACE, lambda value: marketplace(ENTRY | value), *values)


def servers(*values):
    return each(".mcp.json", lambda value: {"mcpServers": {"pdf": value}}, *values)


def saved_as(encoding, files):
    return [{path: json.dumps(value).encode(encoding)} for path, value in files.items()]


PARTS = {HOOKS: hooks("date"), ".mcp.json": {"mcpServers": {"pdf": {"command": "pdf"}}}}
REFUSED = [
    *saved_as("utf-16", {MANIFEST: manifest(), MARKETPLACE: marketplace(ENTRY), **PARTS}),
    *saved_as("utf-8-sig", PARTS),
    *each(MANIFEST, lambda value: value, "{ not json", [], {"version": "1"}),
    *fields({"name": "a b"}, {"name": "claude-forms"}, {"version": 1}, {"author": "Docs"}),
    *fields({"homepage": "docs"}, {"repository": {"url": "x"}}, {"keywords": [1]}),
    *fields({"skills": "skills"}, {"skills": "./gone"}, {"skills": ["./skills/fill/SKILL.md"]}),
    *fields({"agents": "./commands"}, {"commands": "./../x"}, {"commands": {"a": "./a.md"}}),
    *fields({"hooks": "./hooks"}, {"mcpServers": {"pdf": {}}}, {"dependencies": {}}),
    *fields({"userConfig": {"key": {"type": "string"}}}, {"lspServers": {"go": {"command": "x"}}}),
    *each(HOOKS, lambda value: value, "", [], {"Stop": []}, {"hooks": []}),
    *each(HOOKS, lambda value: {"hooks": {"PreToolUse": value}}, [RUN], [{"hooks": [{}]}]),
    *servers({"url": "https://example.com"}, {"command": "x", "args": "a"}, {"type": "local"}),
    *servers({"command": "x", "env": {"PORT": 1}}),
    *each("agents/a.md", headed, 'description: "a" b', "description: a:\n<example>\nb: c"),
    *each("commands/a.md", headed, "description: [a]", "description: a\nallowed-tools: 3"),
    *each(MARKETPLACE, lambda value: marketplace(ENTRY, **value), {"owner": "x"}, {"name": "a b"}),
    {MARKETPLACE: marketplace(ENTRY, ENTRY)},
    *entries({"source": "skills"}, {"source": "./../x"}, {"source": {"source": "github"}}),
    *entries({"tags": "a"}, {"strict": False, "skills": ["./skills/fill"]}),
]
TOLERATED = [
    {},
    *saved_as("utf-8-sig", {MARKETPLACE: marketplace(ENTRY)}),
    {MANIFEST: "\ufeff" + json.dumps(manifest(), indent=1).replace("\n", "\r\n")},
    *fields({"name": "PDF_forms"}, {"category": "x"}, {"version": "spring"}, {"skills": "."}),
    *fields({"commands": {"a": {"content": "Go."}}}, {"hooks": {"Stop": [RUN]}}),
    {MANIFEST: manifest(hooks="./hooks/hooks.json"), HOOKS: hooks("date")},
    *each(HOOKS, lambda value: {"hooks": value}, {"Stopp": []}, {"Stop": [{"hooks": [{}]}]}),
    {".mcp.json": {"pdf": {"command": "pdf"}}},
    *servers({"type": "streamable-http", "url": "https://example.com"}),
    *each("agents/a.md", headed, "description: a: b", "name: a", "description: a\ndescription: b"),
    {"commands/a.md": headed("description: a\nargument-hint: [a] [b]"), "agents/a.md": "Bare."},
    *entries({"version": "2"}, {"source": {"source": "github", "repo": "a/b"}}),
    {MARKETPLACE: marketplace({"name": "a", "source": "skills"}, metadata={"pluginRoot": "./"})},
]
BREAKS_UNNOTICED = [
    {"agents/a.md": headed("name: a\ndescription: b").encode("utf-16")},
    *entries({"source": "./gone"}, {"skills": ["./gone"]}, {"hooks": "./hooks/hooks.json"}),
    {MARKETPLACE: marketplace(ENTRY, name="agent-skills")},
    {HOOKS: hooks('sh "${CLAUDE_PLUGIN_ROOT}/hooks/gone.sh"')},
]
CASES = [
    pytest.param(files, files in REFUSED, files not in TOLERATED, id=str(number))
    for number, files in enumerate(REFUSED + TOLERATED + BREAKS_UNNOTICED)
]


def validate(repo):
    command = ["claude", "plugin", "validate", "--json", repo.path]
    return json.loads(subprocess.run(command, capture_output=True, timeout=120).stdout)


@pytest.mark.parametrize(("files", "_is_refused", "is_blocked"), CASES)
def test_our_verdict(repo, files, _is_refused, is_blocked):
    write_plugin(repo, files)
    found = findings(repo)
    assert any(each["severity"] == "error" for each in found) == is_blocked, (files, found)


@pytest.mark.parametrize(("files", "is_refused", "_is_blocked"), CASES)
def test_the_validators_verdict(real_clients, repo, files, is_refused, _is_blocked):
    write_plugin(repo, files)
    report = validate(repo)
    assert report["success"] != is_refused, (files, report["manifest"], report["contents"])


def test_the_validator_knows_each_event_and_field_that_we_do(real_clients, repo):
    events = {event: [{"hooks": [RUN]}] for event in [*EVENTS, "Invented"]}
    write_plugin(repo, {HOOKS: {"hooks": events}})
    (warning,) = [w for file in validate(repo)["contents"] for w in file["warnings"]]
    assert "Invented" in warning["message"]
    known = {key.removesuffix("!"): {} for key in [*CLAUDE_FIELDS, "invented"]}
    write_plugin(repo, {MANIFEST: known | manifest()})
    warnings = validate(repo)["manifest"]["warnings"]
    assert [w["path"] for w in warnings if "Unknown field" in w["message"]] == ["invented"]
