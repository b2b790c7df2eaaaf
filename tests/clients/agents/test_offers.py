"""What of a repository an agent is handed."""

import json

from skillguard.clients.agents.offers import offer_of
from skillguard.engine.opening import open_workspace
from skillguard.workspace.request import Request


def offered(repo, path, client, **options):
    workspace = open_workspace(Request([str(repo.path)]))
    return offer_of(workspace, workspace.skill(path), client, **options)


def test_a_skill_comes_without_its_test_data_even_through_a_link(repo, tmp_path):
    path = repo.skill("pdf-forms")
    for name in ("scripts/fill.py", "evals/evals.json", "evals.json", "cases/answer.txt"):
        repo.write(f"skills/pdf-forms/{name}", "text")
    repo.write("shared/guide.md", "guide")
    (tmp_path / "private").write_text("private")
    links = {"refs": "../../shared", "peek": "evals/evals.json", "out": tmp_path / "private"}
    for name, target in links.items():
        (repo.path / "skills/pdf-forms" / name).symlink_to(target)
    offer = offered(repo, path, "codex", leave_out=["skills/pdf-forms/cases"])
    assert sorted(offer.files) == ["SKILL.md", "refs/guide.md", "scripts/fill.py"]
    assert offered(repo, path, "codex", without=True) is None


def test_a_baseline_has_the_rest_of_the_plugin_and_no_copy_of_the_skill(repo):
    repo.write(".claude-plugin/plugin.json", {"name": "office"})
    path = repo.skill("pdf-forms")
    repo.skill("pdf-forms", under=".agents/skills")
    repo.skill("letters")
    repo.write("evals/case/graders/a.md", "expected")
    assert path in offered(repo, path, "claude-code").files
    assert not offered(repo, path, "opencode").is_plugin
    baseline = offered(repo, path, "claude-code", without=True)
    assert sorted(baseline.files) == [".claude-plugin/plugin.json", "skills/letters/SKILL.md"]


def test_entries_that_share_a_folder_get_only_their_own_skills(repo):
    entry = {"name": "forms", "source": "./", "strict": False, "skills": ["./skills/pdf-forms"]}
    repo.write(".claude-plugin/marketplace.json", {"name": "office", "plugins": [entry]})
    path = repo.skill("pdf-forms")
    repo.skill("letters")
    files = offered(repo, path, "claude-code").files
    assert sorted(files) == [".claude-plugin/plugin.json", path]
    manifest = json.loads(files[".claude-plugin/plugin.json"])
    assert manifest == {"name": "forms", "skills": ["./skills/pdf-forms"]}
