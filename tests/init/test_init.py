import json
import os
import shutil
import subprocess

import pytest
import yaml

from skillguard.features.servers.read_suite import read_suite
from skillguard.files.worktree import WorkTree
from skillguard.init import source as setup_source
from tests.github_support import GitHub, Job, broken_skill
from tests.support import PROJECT, SCRIPTS, Repo, rules_in

CONFIG, WORKFLOW = ".pre-commit-config.yaml", ".github/workflows/skillguard.yml"
PINNED = ("--source", "acme/skillguard", "--rev", "v1")
ENTRY = {"repo": "https://github.com/acme/skillguard", "rev": "v1", "hooks": [{"id": "skillguard"}]}
ENTRY_TEXT = (
    "- repo: https://github.com/acme/skillguard\n  rev: v1\n  hooks:\n    - id: skillguard\n"
)


def snapshot(repo):
    files = (path for path in repo.path.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {path.relative_to(repo.path).as_posix(): path.read_bytes() for path in files}


def steps_of(repo):
    return yaml.safe_load(repo.read(WORKFLOW))["jobs"]["skillguard"]["steps"]


@pytest.fixture
def clone(tmp_path):
    """Stands in for a clone of skillguard."""
    clone = Repo(tmp_path / "clone of skillguard")
    clone.write(".pre-commit-hooks.yaml", "[]")
    clone.commit()
    return clone


@pytest.fixture
def installed(monkeypatch):
    return lambda record: monkeypatch.setattr(setup_source, "_install_record", lambda: record)


def test_a_dry_run_writes_nothing_and_a_second_run_changes_nothing(repo):
    repo.skill("pdf-forms")
    before = snapshot(repo)
    assert f"Would create {WORKFLOW}" in repo.run("init", *PINNED, "--dry-run").stdout
    assert snapshot(repo) == before
    result = repo.run("init", *PINNED)
    after = snapshot(repo)
    assert set(after) - set(before) == {CONFIG, WORKFLOW}
    assert "1. Run `pre-commit install`" in result.stdout
    assert yaml.safe_load(after[CONFIG]) == {"repos": [ENTRY]}
    assert steps_of(repo)[1] == {"uses": "acme/skillguard@v1"}
    assert rules_in(repo.report("check")) == []
    assert repo.run("init", "--source=other/skillguard", "--rev=v2").status == 0
    assert snapshot(repo) == after


@pytest.mark.parametrize("encoding", ["utf-16-be", "utf-32-be"])
def test_the_byte_order_of_the_configuration_is_kept(repo, encoding):
    path = repo.write(CONFIG, "\ufefffail_fast: true\n".encode(encoding))
    repo.run("init", *PINNED)
    assert path.read_bytes().decode(encoding).startswith("\ufefffail_fast: true\nrepos:")


def test_files_that_git_ignores_are_pointed_out(repo):
    repo.skill("pdf-forms")
    repo.write(".gitignore", "evals/\n.claude/\n")
    advice = repo.run("init", *PINNED, "--log=claude-code", "--drafts").stdout
    assert "1. Git ignores skills/pdf-forms/evals/triggers.yaml. Change" in advice


def test_errors_that_no_hook_finds_go_in_the_baseline_too(repo):
    shutil.copytree(PROJECT / "examples/skills/incident-triage", repo.path / "incident-triage")
    assert (repo.run("lint").status, repo.run("check").status) == (0, 1)
    assert "2 errors among them" in repo.run("init", *PINNED).stdout
    assert repo.run("check").status == 0


def test_what_is_there_is_kept(repo):
    repo.skill("pdf-forms")
    repo.write(
        "skills/pdf-forms/evals/queries.json", [{"query": "fill it", "should_trigger": True}]
    )
    repo.write(
        ".github/workflows/ci.yml", "jobs:\n  a:\n    steps:\n      - run: skillguard check\n"
    )
    repo.write(CONFIG, "repos:\n- repo: x\n  hooks:\n  - id: skillguard-frontmatter\n")
    before = snapshot(repo)
    assert "Kept .github/workflows/ci.yml" in repo.run("init", *PINNED).stdout
    assert snapshot(repo) == before


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_hook_is_added_with_no_other_byte_changed(repo, encoding, line_end):
    head = "# Ours, é\nrepos:\n-   repo: 'meta'   # built in\n    hooks: [{id: identity}]\n"
    tail = "\n# For the hosted service\nci:\n    autofix_prs: no\n"
    repo.write(CONFIG, (head + tail).replace("\n", line_end).encode(encoding))
    repo.run("init", *PINNED, "--only=hooks")
    expected = (head + ENTRY_TEXT + tail).replace("\n", line_end).encode(encoding)
    assert snapshot(repo) == {CONFIG: expected}


@pytest.mark.parametrize(
    "text",
    [
        "# note",
        "repos: []  # note\nfail_fast: true",
        "repos:  # note\nfail_fast: true\n",
        "fail_fast: true  # note\n",
        "repos: [{repo: meta, hooks: [{id: identity}]}]  # note\n",
        "---\nrepos:\n    - repo: meta # note\n      hooks:\n        - id: identity\n...\n",
        "repos:\n  - repo: local\n    hooks:\n      - entry: |\n          a\n          # note\n",
    ],
)
def test_any_layout_of_the_configuration(repo, text):
    repo.write(CONFIG, text)
    assert repo.run("init", *PINNED, "--only=hooks").status == 0
    before = yaml.safe_load(text) or {}
    assert yaml.safe_load(repo.read(CONFIG)) == {
        **before,
        "repos": [*(before.get("repos") or []), ENTRY],
    }
    assert "# note" in repo.read(CONFIG)


@pytest.mark.parametrize("text", ["repos: [", "- repo: the old format\n"])
def test_a_broken_configuration_is_left_alone_and_the_rest_is_done(repo, text):
    repo.write(CONFIG, text)
    result = repo.run("init", *PINNED)
    assert (result.status, repo.read(CONFIG)) == (2, text)
    assert f"Could not add to {CONFIG}" in result.stdout
    assert WORKFLOW in snapshot(repo)


def test_nothing_is_written_through_a_link_out_of_the_repository(repo, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (repo.path / ".github").symlink_to(outside)
    assert repo.run("init", *PINNED).status == 2
    assert list(outside.iterdir()) == []


def test_a_root_in_a_subfolder(repo):
    repo.write("agents/skillguard.toml", "")
    repo.write(*broken_skill("pdf", "agents").popitem())
    repo.git("checkout", "-q", "-b", "trunk")
    repo.run("init", "agents", *PINNED)
    assert steps_of(repo)[1]["with"] == {"path": "agents"}
    assert '["trunk"]' in repo.read(WORKFLOW)
    assert {CONFIG, "agents/skillguard-baseline.json"} < set(snapshot(repo))


def test_the_logger_joins_an_agents_hooks_only_on_request(repo):
    repo.skill("pdf-forms")
    theirs = {"hooks": [{"type": "command", "command": "notify"}]}
    path = ".claude/settings.local.json"
    repo.write(path, {"model": "x", "hooks": {"Stop": [theirs]}})
    assert "--log claude-code" in repo.run("init", "--only=traces").stdout
    repo.run("init", *PINNED)
    assert "skillguard" not in repo.read(path)
    for _ in range(2):
        repo.run("init", *PINNED, "--log", "claude-code")
    settings = json.loads(repo.read(path))
    first, second = settings["hooks"]["Stop"]
    assert (settings["model"], first, second["hooks"][0]["command"]) == (
        "x",
        theirs,
        "skillguard log",
    )


def test_a_server_gets_draft_cases_that_are_valid_once_renamed(repo):
    repo.write("orders/pyproject.toml", "")
    repo.write("orders/src/orders.py", (PROJECT / "examples/server/orders.py").read_bytes())
    repo.run("init", *PINNED)
    assert "#   server-command:" in repo.read(WORKFLOW)
    draft = repo.path / "orders/server-tests.draft.yaml"
    assert not draft.exists()
    repo.run("init", *PINNED, "--drafts")
    draft.rename(repo.path / "orders/server-tests.yaml")
    suite = read_suite(WorkTree(str(repo.path)), "orders/server-tests.yaml")
    assert {case.tool: case.arguments for case in suite.cases}["get_order"] == {"order_id": ""}
    assert list(suite.probe) == ["get_order", "list_orders"]
    repo.run("init", *PINNED, "--drafts")
    assert not draft.exists()


def test_drafts_that_were_asked_for_are_requests_and_draw_no_warning(repo):
    about = "Read before running any simulator. Use when the user wants to record a screen video."
    repo.skill("simulators", about)
    repo.run("init", "--only=queries")
    drafts = repo.read("skills/simulators/evals/triggers.yaml")
    assert ("record a screen video" in drafts, "read before" in drafts) == (True, False)
    repo.run("triggers", "--accept")
    assert "query-set-small" not in rules_in(repo.report("check"), "error", "warning")
    assert "query-set-small" in rules_in(repo.report("check", "--strict"), "error")


def test_a_requirements_document_and_husky_shape_the_advice(repo):
    repo.write("docs/PRD.md", "Users must be able to sign in.\n")
    repo.write(".husky/pre-commit", "npm test\n")
    advice = repo.run("init", *PINNED).stdout
    assert "skillguard criteria generate docs/PRD.md" in advice
    assert "pre-commit install" not in advice


def test_an_install_from_git_pins_that_url_without_its_credentials(repo, installed):
    url = "https://user:secret@github.com/acme/skillguard.git"
    installed({"url": url, "vcs_info": {"commit_id": "1" * 40}})
    repo.run("init")
    (entry,) = yaml.safe_load(repo.read(CONFIG))["repos"]
    assert (entry["repo"], entry["rev"]) == ("https://github.com/acme/skillguard.git", "1" * 40)
    assert steps_of(repo)[1] == {"uses": f"acme/skillguard@{'1' * 40}"}


def test_a_clone_stands_for_its_origin_only_once_its_commit_is_there(clone, installed):
    installed({"url": clone.path.as_uri(), "dir_info": {"editable": True}})
    commit = clone.git("rev-parse", "HEAD")
    clone.git("remote", "add", "origin", "git@github.com:acme/skillguard.git")
    assert setup_source.find_source(None, None) == (str(clone.path), commit)
    clone.git("update-ref", "refs/remotes/origin/main", commit)
    assert setup_source.find_source(None, None).action == f"acme/skillguard@{commit}"


def test_a_wheel_invents_no_address(repo, installed):
    installed({"url": "file:///downloads/skillguard.whl", "archive_info": {}})
    result = repo.run("init")
    assert "://" not in repo.read(CONFIG) + repo.read(WORKFLOW)
    assert "SKILLGUARD_SOURCE" in result.stdout
    assert "--rev" in repo.run("init", "--source=acme/skillguard").stderr


@pytest.mark.parametrize("flag", ["--source=.", "--source=no such thing", "--rev=a b", "--only=x"])
def test_a_bad_flag_writes_nothing(repo, flag):
    assert repo.run("init", "--rev=v1", flag).status == 2
    assert snapshot(repo) == {}


def test_the_workflow_fetches_a_source_that_uses_cannot_name(repo, clone):
    repo.run("init", "--source", clone.path)
    fetch = steps_of(repo)[1]

    def run(source):
        variables = {**os.environ, **fetch["env"], "SOURCE": source}
        command = ["bash", "-ec", fetch["run"]]
        return subprocess.run(command, cwd=repo.path, env=variables, capture_output=True, text=True)

    assert "Set the repository variable" in run("").stderr
    assert run(clone.path.as_uri()).returncode == 0
    assert repo.read(".skillguard/action/.pre-commit-hooks.yaml") == "[]"


def test_a_repository_with_old_faults_can_commit_and_merge(repo, tmp_path, installed):
    ((path, text),) = broken_skill("old").items()
    repo.write(path, text)
    repo.commit()
    adopted = Repo(shutil.copytree(repo.path, tmp_path / "adopted"))
    installed({})
    adopted.run("init")
    adopted.write(path, text + "3. Save the result.\n")

    def hooks():
        adopted.git("add", "-A")
        variables = {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"}
        variables = {**os.environ, **variables, "PRE_COMMIT_HOME": str(tmp_path / "pre-commit")}
        command = [SCRIPTS / "pre-commit", "run"]
        return subprocess.run(
            command, cwd=adopted.path, env=variables, capture_output=True, text=True
        )

    assert hooks().returncode == 0
    with GitHub() as github:
        job = Job(github, repo, tmp_path / "job")
        job.open_pull_request(snapshot(adopted))
        assert job.action().outputs["verdict"] == "go"
    adopted.write(*broken_skill("new").popitem())
    assert "name-mismatch" in hooks().stdout


def test_the_local_hook_is_the_published_one(repo, installed):
    installed({})
    repo.run("init")
    (local,) = yaml.safe_load(repo.read(CONFIG))["repos"][0]["hooks"]
    published = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text("utf-8"))[0]
    assert {**local, "language": "python"}.items() <= published.items()
