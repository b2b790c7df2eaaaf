import os
import shutil

import pytest

from skillguard.core.problems import BadFile
from skillguard.files.revision import Revision
from skillguard.files.worktree import WorkTree
from tests.support import rules_in, run_cli, skill_text


def paths(report):
    return [skill["path"] for skill in report["skills"]]


@pytest.mark.parametrize("in_git", [True, False])
def test_hidden_folders_are_searched_and_ignored_ones_are_not(repo, in_git):
    repo.write(".gitignore", "build/\n")
    repo.write("app/.gitignore", "*/\n!keep/\n")
    for under in (".claude/skills", "build", "node_modules/x", "tests/fixtures", "app"):
        repo.skill("pdf", under=under)
    repo.skill("keep", under="app")
    if not in_git:
        shutil.rmtree(repo.path / ".git")
    assert paths(repo.report("lint")) == [".claude/skills/pdf/SKILL.md", "app/keep/SKILL.md"]


@pytest.mark.parametrize("named", ["build", "tests/fixtures/pdf/SKILL.md", "tests\\fixtures"])
def test_what_is_named_is_checked_even_if_ignored(repo, named):
    repo.write(".gitignore", "build/\n")
    repo.skill("pdf", under="build")
    repo.skill("pdf", under="tests/fixtures")
    assert len(paths(repo.report("lint", named))) == 1


def test_one_skill_of_a_collection_outside_git_is_held_to_its_folder(tmp_path):
    folder = tmp_path / "skills" / "pdf"
    folder.mkdir(parents=True)
    (folder / "SKILL.md").write_text(skill_text("other"))
    assert rules_in(run_cli("lint", folder, "--format", "json").json) == ["name-mismatch"]


def test_both_trees_follow_links_inside_and_refuse_the_rest(repo, tmp_path):
    (tmp_path / "secret.md").write_text("private")
    repo.write("docs/a.md", "inside")
    for link, target in (
        ("in", "docs"),
        ("out.md", "../secret.md"),
        ("loop", "loop"),
        ("up", ".."),
    ):
        (repo.path / link).symlink_to(target)
    repo.commit()
    for tree in (WorkTree(str(repo.path)), Revision(str(repo.path), "HEAD")):
        assert tree.files == ["docs/a.md", "in", "loop", "out.md", "up"]
        assert tree.read_text("in/a.md") == "inside"
        for path in ("out.md", "loop", "up/secret.md", "../secret.md", "gone"):
            with pytest.raises(BadFile):
                tree.read_text(path)


@pytest.mark.parametrize("format", ["text", "json", "markdown", "html", "sarif", "junit"])
def test_hostile_layout_ends_cleanly_and_leaks_nothing(repo, tmp_path, format):
    (tmp_path / "secret.md").write_text(skill_text("classified"))
    for name in ("out", "loop", "pipe"):
        (repo.path / "skills" / name).mkdir(parents=True)
    (repo.path / "skills/out/SKILL.md").symlink_to(tmp_path / "secret.md")
    (repo.path / "skills/loop/SKILL.md").symlink_to("SKILL.md")
    (repo.path / "skills/again").symlink_to(".")
    os.mkfifo(repo.path / "skills/pipe/SKILL.md")
    shutil.rmtree(repo.path / ".git")
    for name in ("-a b", "new\nline", "é\x1b[31m", os.fsdecode(b"\xff")):
        repo.write(f"skills/{name}/SKILL.md", skill_text("pdf"))
    result = repo.run("check", "--format", format)
    assert (result.status, result.stderr) == (1, "")
    assert "classified" not in result.stdout
    assert "\x1b" not in result.stdout


def test_a_file_deleted_but_not_staged_is_gone(repo):
    path = repo.skill("pdf")
    repo.commit()
    (repo.path / path).unlink()
    assert paths(repo.report("lint")) == []


def test_a_sparse_checkout_breaks_no_link(repo):
    repo.skill("a", body="See [b](../b/SKILL.md).")
    repo.skill("b")
    repo.commit()
    repo.git("sparse-checkout", "set", "skills/a")
    assert [f["rule"] for f in repo.report("lint")["findings"]] == ["link-leaves-package"]


def test_a_folder_of_links_stands_for_the_skills_behind_them(repo):
    repo.skill("pdf")
    (repo.path / ".github/skills").mkdir(parents=True)
    (repo.path / ".github/skills/pdf").symlink_to("../../skills/pdf")
    assert paths(repo.report("lint", ".github/skills")) == ["skills/pdf/SKILL.md"]
