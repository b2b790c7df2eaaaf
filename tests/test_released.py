"""What release 0.1.0 wrote and offered keeps working. tests/released is frozen: never remake it."""

import json
import re
import shutil

import pytest
import yaml

from skillguard import render
from skillguard.cli.commands import parser_of
from skillguard.engine.registry import all_rules
from tests.server_support import flag, scripted
from tests.support import PROJECT, Repo, findings_of, run_cli
from tests.triggers_support import skill_in

RELEASED = PROJECT / "tests" / "released"
INTERFACE = yaml.safe_load((RELEASED / "interface.yaml").read_bytes())
THEN = json.loads((RELEASED / "report.json").read_bytes())


@pytest.fixture
def project(repo):
    shutil.copytree(RELEASED / "project", repo.path, dirs_exist_ok=True)
    return repo


@pytest.fixture(scope="module")
def now(tmp_path_factory):
    path = shutil.copytree(RELEASED / "project", tmp_path_factory.mktemp("released") / "project")
    return Repo(path).report("check")


def test_no_file_is_invalid_and_no_recording_is_stale(now):
    assert [f for f in now["findings"] if re.search("file-invalid|stale", f["rule"])] == []


def test_the_settings_apply_and_the_baseline_still_excuses(now):
    assert findings_of(now, "query-set-small") == []
    for rule in ("no-ticket", "link-broken"):
        assert [finding["new"] for finding in findings_of(now, rule)] == [False]
    assert now["verdict"] == "go"


def test_routing_replays(now):
    section = skill_in(now, "pdf")["triggers"]
    assert (section["evidence"], section["precision"], section["recall"]) == ("replayed", 1, 1)


def test_the_trace_its_judge_and_the_authors_file_give_the_same_coverage(now):
    def verdicts(report):
        entries = skill_in(report, "deploy")["coverage"]["constraints"]
        return [(e["id"], e["covered"], e["violated"], e["judged_by"]) for e in entries]

    assert verdicts(now) == verdicts(THEN)


@pytest.mark.parametrize(
    ("section", "keys"),
    [("tools", ("name", "evidence", "jury")), ("scenarios", ("name", "evidence", "status"))],
)
def test_judges_and_runs_replay(now, section, keys):
    for entry in THEN[section]:
        assert [entry[key] for key in keys] in [[e[key] for key in keys] for e in now[section]]


def test_recorded_responses_are_read(now):
    assert len(skill_in(now, "deploy")["outputs"]["responses"]) == 2


def test_criteria_keep_their_requirements_and_are_not_written_again(project, now):
    assert now["criteria"][0]["totals"].items() >= THEN["criteria"][0]["totals"].items()
    before = project.read("prd.criteria.yaml")
    assert project.run("criteria", "generate", "prd.md").status == 0
    assert project.read("prd.criteria.yaml") == before


def test_the_snapshot_cases_and_golden_still_match_their_server(project, tmp_path):
    result = '{"order_id": "A-1001", "status": "shipped"}'
    tools = json.loads(project.read("tools.json"))["tools"]
    for text, failures in ((result, 0), (result.replace("A-1001", "A-1"), 1)):
        server = scripted(tmp_path, f"def call(name, arguments): return text({text!r})", tools)
        report = project.report("server", "test", *flag(server))
        assert len(findings_of(report, "server-golden")) == failures
        assert findings_of(report, "server-drift") + findings_of(report, "file-invalid") == []


def test_a_saved_report_is_still_rendered(repo):
    result = repo.run("comment", RELEASED / "report.json", "--dry-run")
    assert result.status == 0, result.stderr
    assert "GO" in result.stdout
    for name in ("text", "html", "sarif", "junit"):
        assert "pdf" in render(THEN, name)


def test_the_report_keeps_its_keys(now):
    def paths(value, at=""):
        if isinstance(value, dict):
            return {at}.union(*(paths(item, f"{at}.{key}") for key, item in value.items()))
        items = value if isinstance(value, list) else ()
        return {at}.union(*(paths(item, at) for item in items))

    assert {path for path in paths(THEN) - paths(now) if not path.startswith(".rules.")} == set()


def test_the_commands_are_kept():
    assert set(INTERFACE["commands"][""].split()) <= set(
        re.findall(r"[\w-]+", run_cli("-h").stdout)
    ) | {"-h"}


@pytest.mark.parametrize("command", list(filter(None, INTERFACE["commands"])))
def test_a_command_keeps_its_flags(command):
    name, *subcommand = command.split()
    parser = parser_of(name)
    if subcommand:
        parser = parser._subparsers._group_actions[0].choices[subcommand[0]]
    accepted = {
        word for one in parser._actions for word in (*one.option_strings, *(one.choices or ()))
    }
    assert set(INTERFACE["commands"][command].split()) <= accepted


def test_rules_hooks_and_the_action_keep_their_names():
    action = yaml.safe_load((PROJECT / "action.yml").read_bytes())
    hooks = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_bytes())
    names = {**action, "rules": all_rules(), "hooks": [hook["id"] for hook in hooks]}
    for kind in ("rules", "hooks", "inputs", "outputs"):
        assert set(INTERFACE[kind].split()) - set(names[kind]) == set()
