"""action.yml, the recipes and what `init` writes, under the linters for workflows."""

import os
import shutil
import subprocess

import pytest
import yaml

from skillguard.init.source import Source
from skillguard.init.workflow import workflow_text
from tests.github_support import broken_skill
from tests.support import PROJECT, SCRIPTS, Repo

COMMIT = "a" * 40
GITLAB = PROJECT / "docs/recipes/gitlab-ci.yml"
SOURCES = [
    Source("https://github.com/OWNER/skillguard", COMMIT),
    Source("https://git.example.invalid/skillguard.git", "1.0"),
    Source(str(PROJECT), COMMIT),
    None,
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Every workflow, in a repository that also holds the Action."""
    repo = Repo(tmp_path_factory.mktemp("workflows"))
    texts = {p.name: p.read_text("utf-8") for p in GITLAB.parent.glob("*.yml") if p != GITLAB}
    for number, source in enumerate(SOURCES):
        texts[f"init-{number}.yml"] = workflow_text(source, "main", "x" * (number % 2), number < 2)
    for name, text in texts.items():
        repo.write(f".github/workflows/{name}", text.replace("@REV", f"@{COMMIT}"))
    for name in ("action.yml", ".skillguard/action/action.yml"):
        repo.write(name, (PROJECT / "action.yml").read_bytes())
    return repo.path


def passes(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return True


def test_zizmor(folder):
    targets = ("action.yml", ".github/workflows")
    assert passes(SCRIPTS / "zizmor", "--offline", "--strict-collection", *targets, cwd=folder)


@pytest.mark.parametrize(
    ("schema", "pattern"),
    [
        ("github-actions", "action.yml"),
        ("github-workflows", ".github/workflows/*"),
        ("gitlab-ci", ""),
    ],
)
def test_schemas(folder, schema, pattern):
    files = sorted(folder.glob(pattern)) if pattern else [GITLAB]
    command = SCRIPTS / "check-jsonschema", "--builtin-schema", f"vendor.{schema}"
    assert passes(*command, *files, cwd=folder)


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on PATH")
def test_actionlint(folder, tmp_path):
    """It checks inputs and outputs only for a local action, so the workflows are pointed at one."""
    copy = shutil.copytree(folder, tmp_path / "copy")
    for path in copy.glob(".github/workflows/*"):
        text = path.read_text("utf-8").replace(f"uses: OWNER/skillguard@{COMMIT}", "uses: ./")
        path.write_text(text, "utf-8")
    assert passes("actionlint", cwd=copy)


def test_the_gitlab_script_writes_its_reports_despite_a_no_go(repo):
    variables = {"CI_MERGE_REQUEST_DIFF_BASE_SHA": repo.commit()}
    repo.write(*broken_skill("pdf").popitem())
    variables["PATH"] = f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"
    job = yaml.safe_load(GITLAB.read_text("utf-8"))["skillguard"]
    command = ["bash", "-ec", "\n".join(job["script"])]
    assert subprocess.call(command, cwd=repo.path, env={**os.environ, **variables}) == 1
    assert "<testsuites" in repo.read(job["artifacts"]["reports"]["junit"])
    assert "<html" in repo.read(*job["artifacts"]["paths"])
