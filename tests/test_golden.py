"""What each command prints for the example. After a change that is meant, rerun with
UPDATE_GOLDEN=1 and read the diff."""

import os
import shlex
import shutil

import pytest

from tests.support import PROJECT, Repo

GOLDEN = PROJECT / "tests" / "golden"
COMMANDS = {
    "check.txt": "check",
    "check.json": "check --format json",
    "check.md": "check --format markdown",
    "check.html": "check --format html",
    "check.sarif": "check --format sarif",
    "check.xml": "check --format junit",
    "check.svg": "check --format badge",
    "check-strict.txt": "check --strict --base main",
    "lint.txt": "lint --verbose",
    "triggers.txt": "triggers",
    "route.txt": "route 'the checkout service is down'",
    "coverage.txt": "coverage",
    "coverage.lcov": "coverage --format lcov",
    "outputs.txt": "outputs",
    "tools.txt": "tools",
    "errors.txt": "errors",
    "eval.txt": "eval",
    "criteria-lint.txt": "criteria lint",
    "criteria-trace.txt": "criteria trace",
    "criteria-export.feature": "criteria export --output -",
    "scrub.jsonl": "scrub skills/release-notes/evals/traces/major-release.jsonl --output -",
    "explain.txt": "explain trigger-fpr",
}


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("golden") / "example")
    junk = shutil.ignore_patterns("__pycache__")
    shutil.copytree(PROJECT / "examples", repo.path, dirs_exist_ok=True, ignore=junk)
    repo.commit()
    return repo


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_prints_what_it_did(example, name):
    result = example.run(*shlex.split(COMMANDS[name]))
    assert result.status in (0, 1), result.stderr
    printed = result.stdout
    for length in (40, 12, 7):
        printed = printed.replace(example.git("rev-parse", "HEAD")[:length], "COMMIT")
    if os.environ.get("UPDATE_GOLDEN"):
        (GOLDEN / name).write_bytes(printed.encode())
    assert printed == (GOLDEN / name).read_bytes().decode()
