"""The project as users get it: as a wheel, from a git URL, and through pre-commit."""

import os
import shutil
import subprocess

import pytest
import yaml

from tests.support import PROJECT, SCRIPTS, Repo, built_wheel, installed_apart, skill_text

SHIPPED = ("skillguard", "hooks", "templates", "pyproject.toml", "README.md", "LICENSE")
HOOKS = [hook["id"] for hook in yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())]
SERVER = """
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
const server = new McpServer({ name: "notes", version: "1.0.0" });
server.registerTool("get_note", { description: "Gets it." }, async () => {
  try {
    return await load();
  } catch (error) {
    return { isError: true, content: [{ type: "text", text: `Failed: ${error.stack}` }] };
  }
});
"""


def run(*command, cwd=None, **environment):
    return subprocess.run(
        command,
        cwd=cwd,
        env=os.environ | environment,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    copy = Repo(tmp_path_factory.mktemp("source"))
    for name in (*SHIPPED, ".pre-commit-hooks.yaml", ".gitignore"):
        (shutil.copytree if (PROJECT / name).is_dir() else shutil.copy)(
            PROJECT / name, copy.path / name
        )
    copy.commit()
    return copy


@pytest.mark.parametrize("form", ["wheel", "git"])
def test_installed_with_no_extras_it_checks_the_example(source, tmp_path, form):
    package = built_wheel(tmp_path) if form == "wheel" else f"git+{source.path.as_uri()}"
    scripts = installed_apart(tmp_path, package)
    shutil.copytree(PROJECT / "examples", tmp_path / "examples")
    for format, words in (("markdown", "Fix first"), ("html", "<svg")):
        done = run(scripts / "skillguard", "check", "--format", format, cwd=tmp_path / "examples")
        assert (done.returncode, words in done.stdout) == (1, True), done.stdout
    refused = run(
        scripts / "skillguard", "server", "snapshot", "--server", "true", cwd=tmp_path / "examples"
    )
    assert (refused.returncode, refused.stdout.count("\n"), "[mcp]" in refused.stdout) == (
        2,
        1,
        True,
    )


def test_try_repo_runs_every_hook(source, repo, tmp_path):
    body = "Go.\n# TODO: add implementation"
    repo.write(
        "skills/pdf/SKILL.md", skill_text("x", "A tool", body, "metadata:\n  triggers: code")
    )
    repo.write("src/server.ts", SERVER)
    repo.write(".claude-plugin/plugin.json", {"name": "forms", "author": "Docs team"})
    repo.write("skills/pdf/scripts/fill.py", "def fill(:\n")
    repo.write(
        "login.feature",
        "Feature: Login\n  Scenario: Works\n    Given user is ready\n"
        "    When they log in\n    Then the system works correctly\n",
    )
    repo.git("add", "-A")
    done = run(
        SCRIPTS / "pre-commit",
        "try-repo",
        source.path,
        cwd=repo.path,
        PRE_COMMIT_HOME=str(tmp_path / "home"),
    )
    by_hook = {part.partition("\n")[0]: part for part in done.stdout.split("- hook id: ")[1:]}
    assert (done.returncode, sorted(by_hook)) == (1, sorted(HOOKS)), done.stdout
    expected = {
        "frontmatter": ["name-mismatch"],
        "triggers": ["trigger-generic"],
        "plugins": ["manifest-invalid"],
        "scripts": ["script-syntax"],
        "phrases": ["stub-sentinel"],
        "descriptions": ["description-no-purpose", "get_note"],
        "errors": ["src/server.ts:8: error"],
        "criteria": ["login.feature:3", "login.feature:5"],
    }
    for name, parts in expected.items():
        for hook in ("skillguard", f"skillguard-{name}"):
            assert all(part in by_hook[hook] for part in parts), by_hook[hook]


def test_real_commits_through_the_installed_hook(source, repo, tmp_path):
    def commit():
        repo.git("add", "-A")
        return run("git", "commit", "-m", "Change", cwd=repo.path, **environment)

    environment = {"PRE_COMMIT_HOME": str(tmp_path / "home")}
    repo.write("skills/old/SKILL.md", skill_text("wrong"))
    entry = {
        "repo": str(source.path),
        "rev": source.git("rev-parse", "HEAD"),
        "hooks": [{"id": "skillguard"}],
    }
    repo.write(".pre-commit-config.yaml", {"repos": [entry]})
    repo.commit()
    run(SCRIPTS / "pre-commit", "install", cwd=repo.path, **environment)

    repo.skill("pdf", body="See [the fields](fields.md).")
    repo.write("skills/pdf/fields.md", "The fields.")
    clean = commit()
    assert (clean.returncode, "GO" in clean.stdout) == (0, False), clean.stdout

    repo.skill("csv", description="A helpful skill")
    warned = commit()
    assert (warned.returncode, "description-no-purpose" in warned.stdout) == (0, True)

    (repo.path / "skills/pdf/fields.md").unlink()
    blocked = commit()
    assert (blocked.returncode, "link-broken" in blocked.stdout) == (1, True)
    assert "name-mismatch" not in blocked.stdout
