"""What `check` warns of, against the whole that `errors` shows."""

import subprocess

import pytest

from tests.features.errors.test_command import PYTHON, caught, python_tool
from tests.support import findings_of, rules_in


def script(repo, source):
    repo.skill("forms")
    repo.write("skills/forms/scripts/fill.py", source)


def levels(report, rule):
    return sorted(finding["severity"] for finding in findings_of(report, rule))


def test_a_scripts_wording_is_info_in_check_and_whole_in_errors_and_its_hook(repo):
    script(repo, 'import sys\nprint("Failed")\nsys.exit(1)\n')
    found = [levels(repo.report(name), "error-incomplete") for name in ("check", "lint", "errors")]
    assert found == [["info"], [], ["warning"]]
    repo.git("add", "-A")
    command = ["skillguard-hook", "errors", "skills/forms/scripts/fill.py"]
    hook = subprocess.run(command, cwd=repo.path, capture_output=True, text=True)
    assert "error-incomplete" in hook.stdout


def test_a_scripts_secret_still_blocks_check(repo):
    script(repo, "import os, sys\nsys.exit(f\"Error: {os.environ['API_TOKEN']} was refused\")\n")
    for command in ("check", "lint"):
        assert "error-leak" in rules_in(repo.report(command), "error")


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (['f"Passed: {a}"', 'f"Failed: {b}"'], []),
        (['f"  Files read:  {a}"', 'f"  Errors: {b}"'], []),
        (['f"Error: {a}"', 'f"Path: {b}"'], ["Error: {a}\nPath: {b}"]),
        (['f"Failed: {b}"'], ["Failed: {b}"]),
    ],
)
def test_a_row_of_a_summary_is_no_error(repo, lines, expected):
    script(repo, "a, b = count()\n" + "".join(f"print({line})\n" for line in lines))
    assert [entry["text"] for entry in repo.report("errors")["errors"]] == expected


@pytest.mark.parametrize(
    ("text", "level"), [("Something went wrong", "warning"), ("Hotel not found", "info")]
)
def test_check_warns_only_of_a_new_message_that_says_nothing(repo, text, level):
    repo.write("server.py", PYTHON)
    repo.commit()
    repo.write("server.py", PYTHON + python_tool(f"raise ToolError({text!r})"))
    assert levels(repo.report("check", "--base", "main"), "error-incomplete") == [level]
    assert levels(repo.report("check"), "error-incomplete") == ["info"]
    assert levels(repo.report("errors"), "error-incomplete") == ["warning"]


def test_passing_on_exceptions_warns_once_for_a_server(repo):
    repo.write("a.py", PYTHON)
    repo.commit()
    for name in "abc":
        repo.write(f"{name}.py", PYTHON + python_tool(caught("raise ToolError(str(error))"), name))
    change = repo.report("check", "--base", "main")
    assert levels(change, "error-raw-exception") == ["info", "info", "warning"]
    assert levels(repo.report("check"), "error-raw-exception") == ["info"] * 3
    assert levels(repo.report("errors"), "error-raw-exception") == ["warning"] * 3


@pytest.mark.parametrize(
    ("text", "named"), [("Invalid JSON in room", True), ("Failed to clean room", False)]
)
def test_a_parameter_that_is_blamed_by_name_is_the_input(repo, text, named):
    repo.write("server.py", PYTHON + python_tool(f"raise ToolError({text!r})"))
    assert repo.report("errors")["errors"][0]["input"] is named


def test_failures_returned_as_successes_warn_three_times_for_a_server(repo):
    for name in "abcd":
        repo.write(f"{name}.py", PYTHON + python_tool('return "Error: no such room"', name))
    assert levels(repo.report("check"), "error-as-success") == ["info", *["warning"] * 3]
    assert levels(repo.report("errors"), "error-as-success") == ["warning"] * 4


def test_an_exception_with_context_is_info_in_check(repo):
    repo.write("server.py", PYTHON)
    repo.commit()
    body = caught('raise ToolError(f"Failed to book the room: {error}")')
    repo.write("server.py", PYTHON + python_tool(body))
    assert levels(repo.report("check", "--base", "main"), "error-raw-exception") == ["info"]
