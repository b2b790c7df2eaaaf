import os
import re
import shlex
import subprocess
import sys

import pytest

from skillguard.cli import check
from skillguard.cli.commands import COMMANDS, parser_of
from skillguard.engine.registry import all_rules
from tests.support import PROJECT, SCRIPTS, run_cli, skill_text


def installed(*arguments, cwd=None, **environment):
    command = [SCRIPTS / "skillguard", *arguments]
    return subprocess.run(command, cwd=cwd, env=os.environ | environment, capture_output=True)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command):
    result = run_cli(command, "--help")
    assert (result.status, f"skillguard {command}" in result.stdout) == (0, True)


def test_mistakes_exit_with_2():
    assert "Did you mean 'check'" in run_cli("chek").stderr
    assert run_cli("check", "nowhere") == (
        2,
        "",
        "skillguard: nowhere does not exist. Give a repository, a folder or a file.\n",
    )


@pytest.mark.parametrize(("failure", "status"), [(KeyboardInterrupt, 130), (ZeroDivisionError, 2)])
def test_an_interrupt_or_a_crash_is_never_go(monkeypatch, failure, status):
    def fail(arguments):
        raise failure

    monkeypatch.delenv("SKILLGUARD_DEBUG")
    monkeypatch.setattr(check, "run", fail)
    result = run_cli("check")
    assert (result.status, result.stderr.count("\n")) == (status, 1)


def test_a_closed_pipe_keeps_the_verdict(repo):
    repo.write("skills/pdf/SKILL.md", skill_text("other"))
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(
        [SCRIPTS / "skillguard", "lint", repo.path], stdout=writing, stderr=subprocess.PIPE
    )
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, b"")


def test_same_bytes_under_any_hash_seed_and_locale():
    arguments = ("check", PROJECT / "examples", "--format", "json")
    one = installed(*arguments, PYTHONHASHSEED="1", LC_ALL="C", PYTHONIOENCODING="cp1252")
    other = installed(*arguments, PYTHONHASHSEED="2", LC_ALL="C.UTF-8")
    assert (one.returncode, one.stdout) == (1, other.stdout)


def test_lint_imports_nothing_heavy(repo):
    repo.skill("pdf")
    imported = installed("lint", cwd=repo.path, PYTHONPROFILEIMPORTTIME="1").stderr.decode()
    modules = set(re.findall(r"\| +(\w+)$", imported, re.MULTILINE))
    assert "argparse" in modules
    assert not modules & {"jinja2", "markdown_it", "regex", "ruamel", "jsonschema", "dataclasses"}


def test_every_rule_explains_itself():
    for rule in all_rules().values():
        assert re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", rule.id)
        assert all((rule.summary, rule.why, rule.help, rule.bad)), rule.id
        assert rule.bad != rule.good
    assert all(part in run_cli("explain", "name-mismatch").stdout for part in ("Bad:", "Good:"))
    assert run_cli("rules").stdout.count("\n") == len(all_rules())
    assert run_cli("explain", "name-mismach").status == 2


def test_generated_files_are_fresh():
    script = [sys.executable, PROJECT / "scripts/generate.py", "--check"]
    assert subprocess.run(script, capture_output=True, text=True).stderr == ""


@pytest.mark.parametrize("name", COMMANDS)
def test_the_examples_in_a_commands_help_are_accepted(name):
    assert COMMANDS[name].examples
    for example in COMMANDS[name].examples:
        assert f"  skillguard {example}\n" in run_cli(name, "--help").stdout
        assert parser_of(name).parse_args(shlex.split(example)[1:]).command == name


def test_help_lists_only_the_flags_that_a_command_uses(repo):
    assert "--router" in run_cli("triggers", "--help").stdout
    for command in ("lint", "errors", "server test", "criteria generate"):
        shown = run_cli(*command.split(), "--help").stdout
        assert ("--format" in shown, "--router" in shown, "--queries" in shown) == (1, 0, 0)
    repo.skill("pdf")
    assert repo.run("lint", "--router", "lexical").status == 0


def test_commands_are_grouped_by_purpose():
    groups = run_cli("--help").stdout.split("\n\n")
    listed = [re.findall(r"^  (\w+)", group, re.MULTILINE) for group in groups]
    assert sorted(name for names in listed for name in names) == sorted(COMMANDS)
    assert ["tools", "errors", "server", "eval"] in listed
    assert run_cli().stderr == run_cli("-h").stdout
