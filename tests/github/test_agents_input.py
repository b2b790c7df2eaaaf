"""The input `agents`, through the real steps of action.yml. Installing needs npm's registry."""

import os
import shutil

import pytest

from skillguard.clients.agents.known import CLIENTS
from skillguard.core.problems import CannotRun
from skillguard.github.install_agents import agents_folder, install_agents
from tests.action_runner import CompositeRun
from tests.github_support import GitHub, good_skill
from tests.real_clients import offline_clients
from tests.support import SCRIPTS, skill_text

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in runner needs POSIX tools")


def test_a_client_is_installed_cached_and_shown_in_the_comment(job, tmp_path):
    with offline_clients(tmp_path / "home"):
        pass  # Skips before the downloads where no client could be run.
    cache, inputs = tmp_path / "cache", {"agents": "codex"}
    path = ".claude/skills/pdf/SKILL.md"
    job.origin.write(path, skill_text("pdf"))
    job.origin.commit()
    job.open_pull_request({path: "\ufeff" + skill_text("pdf"), **good_skill("sql")})
    on_path = {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"}
    first = CompositeRun(job, cache, inputs, on_path)
    installed = first.run(until="check")
    assert installed.status == 0, installed.log
    assert first.used.count("actions/cache/save") == 2

    # The client runs on a fresh machine with no network, and only the cache has it.
    shutil.rmtree(job.temp)
    job.temp.mkdir()
    with offline_clients(tmp_path / "home"), GitHub() as github:
        github.pulls, job.github = job.github.pulls, github
        second = CompositeRun(job, cache, inputs, {"PATH": f"{SCRIPTS}:/usr/bin:/bin"})
        outcome = second.run()
    assert (outcome.status, outcome.outputs["verdict"]) == (1, "no-go"), outcome.log
    assert second.used == ["actions/cache/restore"] * 2
    assert f"Codex {CLIENTS['codex'].pinned}" in github.body
    assert "name only → dropped" in github.body
    shutil.rmtree(cache)
    shutil.rmtree(job.temp)


def test_the_cache_key_follows_the_clients_and_not_their_order(tmp_path):
    both = agents_folder(tmp_path, ["codex", "gemini"])
    assert (
        agents_folder(tmp_path, ["gemini", "codex"]) == both != agents_folder(tmp_path, ["codex"])
    )


@pytest.mark.parametrize(("npm", "says"), [(None, "needs npm"), ("false", "npm failed")])
def test_a_failed_install_is_not_kept_as_complete(tmp_path, monkeypatch, npm, says):
    if npm:
        (tmp_path / "npm").symlink_to(shutil.which(npm))
    monkeypatch.setenv("PATH", str(tmp_path))
    for _ in range(2):
        with pytest.raises(CannotRun, match=says):
            install_agents(tmp_path / "agents", ["codex"])
