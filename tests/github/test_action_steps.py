"""The real steps of action.yml. One test installs, which needs a package index."""

import os
import re
import shutil
import subprocess

import pytest

from skillguard.github.inputs import Inputs
from skillguard.github.install import LOCK, needed_extras, plan_install
from tests.action_runner import ACTION, CompositeRun
from tests.github_support import MARKER, broken_skill, good_skill
from tests.support import PROJECT, SCRIPTS

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in runner needs POSIX tools")
STEPS = ACTION["runs"]["steps"]
ON_PATH = {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"}
NO_INDEX = {**ON_PATH, "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": "", "PIP_CONFIG_FILE": os.devnull}


def test_the_life_of_a_pull_request(job, github, tmp_path):
    cache = tmp_path / "cache"
    # Were the checkout ever on Python's path, these would be imported.
    traps = dict.fromkeys(["yaml.py", "venv.py", "skillguard/__init__.py"], "raise SystemExit(9)\n")
    job.open_pull_request({**broken_skill("pdf"), **traps})
    first = CompositeRun(job, cache, variables={**ON_PATH, "PYTHONPATH": "."})
    outcome = first.run()
    assert (outcome.status, outcome.outputs["verdict"]) == (1, "no-go"), outcome.log
    assert outcome.report["base"]["commit"] == job.base
    assert "NO-GO" in github.body
    assert "NO-GO" in outcome.summary
    assert first.used == ["actions/cache/restore", "actions/cache/save"]
    assert first.values["steps.install.outputs.python"].startswith(str(job.temp))
    assert job.checkout.git("status", "--porcelain") == ""
    freeze = [first.values["steps.install.outputs.python"], "-I", "-m", "pip", "freeze"]
    installed = subprocess.check_output(freeze, text=True).lower().replace("_", "-").split("\n")
    locked = (PROJECT / LOCK).read_text(encoding="utf-8").replace(".", "-").split()
    assert [row for row in installed if "==" in row and row.replace(".", "-") not in locked] == []

    # The fix is checked on a fresh machine, from the cache alone.
    shutil.rmtree(job.temp)
    job.temp.mkdir()
    job.open_pull_request(good_skill("pdf"))
    second = CompositeRun(job, cache, variables=NO_INDEX)
    outcome = second.run()
    assert (outcome.status, outcome.outputs["verdict"]) == (0, "go"), outcome.log
    assert second.used == ["actions/cache/restore"]
    assert "NO-GO" not in github.body

    # A report larger than Linux allows one variable or argument to be.
    names = [f"skill-{number}" for number in range(300)]
    job.open_pull_request({p: text for name in names for p, text in broken_skill(name).items()})
    outcome = CompositeRun(job, cache, variables=NO_INDEX).run()
    assert (outcome.outputs["verdict"], len(outcome.summary) > 128 * 1024) == ("no-go", True)
    assert "NO-GO" in github.body

    # A check that is killed has no chance to say so itself.
    (packages,) = job.temp.glob("*/lib/python*/site-packages")
    (check := packages / "skillguard/cli/check.py").unlink()
    check.write_text("import os\nos.kill(os.getpid(), 9)\n")
    outcome = CompositeRun(job, cache, variables=NO_INDEX).run()
    assert (outcome.status != 0, outcome.outputs["verdict"]) == (True, "error")
    assert "stopped before it finished" in github.body


def test_a_failed_install_replaces_an_earlier_go(job, github, tmp_path):
    """On a machine with no git, no Python of its own, and nowhere to install to."""
    (tools := tmp_path / "bin").mkdir()
    (tools / "file").touch()
    job.open_pull_request({**good_skill("pdf"), ".gitignore": "*.log\n"})
    github.add_comment(f"{MARKER}\n## GO")
    variables = {"PATH": str(tools), "RUNNER_TEMP": str(tools / "file")}
    run = CompositeRun(job, tmp_path / "cache", {"fail-on-no-go": "false"}, variables)
    outcome = run.run()
    assert (outcome.status, outcome.outputs["verdict"]) == (2, "error")
    assert run.used == ["actions/setup-python", "actions/cache/restore"]
    assert "could not be installed: venv failed" in github.body
    assert "no verdict" in outcome.summary
    assert run.values["steps.libraries.outputs.path"].startswith(f"{SCRIPTS.parent}/lib")


def test_the_jobs_own_python_and_path_are_left_alone():
    (setup,) = [step for step in STEPS if "setup-python" in step.get("uses", "")]
    assert setup["with"]["update-environment"] is False
    assert not re.search("GITHUB_PATH|GITHUB_ENV", str(STEPS))


def test_every_input_is_declared_used_and_passed_through_the_environment():
    assert set(re.findall(r"inputs\.([\w-]+)", str(STEPS))) == set(ACTION["inputs"])
    for step in STEPS:
        assert "${{" not in step.get("run", "")
        for name, value in step.get("env", {}).items():
            if name.startswith("INPUT_"):
                assert value == f"${{{{ inputs.{name[6:].lower().replace('_', '-')} }}}}"


def test_the_manual_lists_every_input_and_output():
    manual = (PROJECT / "docs/ci.md").read_text(encoding="utf-8")
    first_cells = " ".join(re.findall(r"^\|([^|]*)\|", manual, re.MULTILINE))
    assert {*ACTION["inputs"], *ACTION["outputs"]} <= set(re.findall("`(.*?)`", first_cells))


@pytest.mark.parametrize(
    ("file", "inputs", "extras"),
    [
        ("a/evals/recordings/triggers.jsonl", {}, []),
        ("a/evals/recordings/scenarios.runs.jsonl", {}, ["stats"]),
        ("a/evals/recordings/scenarios.runs.jsonl", {"INPUT_REPORTS": "shards"}, []),
        ("a/SKILL.md", {"INPUT_SERVER_COMMAND": "node server.js"}, ["mcp"]),
        ("a/SKILL.md", {"INPUT_ARGS": "--server-url http://127.0.0.1:1"}, ["mcp"]),
        ("a/SKILL.md", {"INPUT_PATH": "nowhere/at/all"}, []),
    ],
)
def test_only_the_extras_that_the_run_needs(repo, file, inputs, extras):
    repo.write(file, "")
    assert needed_extras(Inputs(inputs), str(repo.path)) == extras


def test_the_cache_key_follows_the_source_and_the_extras(repo, tmp_path):
    def key(*extras):
        return plan_install(repo.path, tmp_path, list(extras)).key

    repo.write("templates/comment.md.j2", "one")
    first = key()
    repo.write("skillguard/__pycache__/x.pyc", "")
    assert key() == first != key("mcp")
    repo.write("templates/comment.md.j2", "two")
    assert key() != first
