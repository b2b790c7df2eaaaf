"""Containers, runners without git, merge queues, and checkouts without symbolic links."""

import os
import shutil
import subprocess
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from skillguard.github.install import LOCK
from tests.github_support import Fault, broken_skill, good_skill
from tests.support import PROJECT, Repo, findings_of, skill_text

as_root = pytest.mark.skipif(
    not hasattr(os, "geteuid") or os.geteuid(), reason="only root can give files away"
)


def give_away(repo):
    subprocess.run(["chown", "-R", "54321", repo.path], check=True)


def lose_git(job, github, monkeypatch, tmp_path):
    """As actions/checkout leaves things when it has to download an archive."""
    github.serve_history_of(job.origin)
    shutil.rmtree(job.checkout.path / ".git")
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))


@as_root
def test_a_checkout_of_another_users_is_compared_with_its_base(job):
    job.open_pull_request(good_skill("pdf"))
    give_away(job.checkout)
    outcome = job.action()
    assert (outcome.outputs["verdict"], outcome.outputs["base"]) == ("go", job.base)


@as_root
def test_the_command_passes_on_gits_reason_and_remedy(repo):
    repo.skill("pdf")
    repo.commit()
    give_away(repo)
    result = repo.run("check", "--base", "main")
    assert result.status == 2
    assert "dubious ownership" in result.stderr
    assert "git config --global --add safe.directory" in result.stderr


@pytest.mark.parametrize(("files", "errors"), [(good_skill("pdf"), "0"), (broken_skill("x"), "1")])
@pytest.mark.parametrize("base", ["auto", "main"])
def test_without_git_the_base_is_downloaded(
    job, github, monkeypatch, tmp_path, files, errors, base
):
    job.open_pull_request({**files, ".gitignore": "*.log\n"})
    lose_git(job, github, monkeypatch, tmp_path)
    outputs = job.action(base=base).outputs
    assert (outputs["errors"], outputs["base"]) == (errors, job.base)


def test_without_git_a_root_in_a_subfolder_gets_its_part(job, github, monkeypatch, tmp_path):
    for path, text in {"a/skillguard.toml": "", **broken_skill("older", "a/skills")}.items():
        job.origin.write(path, text)
    job.origin.commit()
    job.open_pull_request(good_skill("pdf", "a/skills"))
    lose_git(job, github, monkeypatch, tmp_path)
    outcome = job.action(path="a")
    assert [skill["change"] for skill in outcome.report["skills"]] == ["unchanged", "added"]
    assert outcome.status == 0


def test_with_neither_git_nor_a_download_both_reasons_are_given(job, github, monkeypatch, tmp_path):
    job.open_pull_request(good_skill("pdf"))
    lose_git(job, github, monkeypatch, tmp_path)
    github.faults.append(Fault("GET", 404, "Not Found", path="tarball"))
    notice = job.action().annotations("notice")[0].message
    assert "git could not be started" in notice
    assert "GitHub answered 404" in notice


def test_a_failed_fetch_quotes_git(job):
    job.open_pull_request(good_skill("pdf"))
    job.checkout.git("remote", "set-url", "origin", (job.folder / "gone").as_uri())
    assert "does not appear to be a git repository" in job.action().summary


def test_an_entry_ahead_in_the_queue_does_not_make_its_fault_old(job):
    main = job.origin.git("rev-parse", "main")
    job.origin.git("checkout", "-q", "-b", "queue")
    job.origin.write("skills/pdf/SKILL.md", skill_text("not-pdf"))
    ahead = job.origin.commit()
    job.origin.skill("csv")
    job.check_out(job.origin.commit())
    job.event = "merge_group"
    job.payload = {"merge_group": {"base_sha": ahead, "base_ref": "refs/heads/main"}}
    outputs = job.action().outputs
    assert (outputs["errors"], outputs["base"]) == ("1", main)


@pytest.fixture
def diverged(repo):
    repo.write("skills/pdf/SKILL.md", skill_text("not-pdf"))
    repo.commit()
    repo.git("checkout", "-q", "-b", "topic")
    repo.write("README.md", "Skills.\n")
    repo.commit()
    repo.git("checkout", "-q", "main")
    repo.skill("pdf")
    repo.commit()
    repo.git("checkout", "-q", "topic")
    return repo


def cloned(repo, *flags):
    folder = repo.path.parent / "clone"
    repo.git("clone", "-q", *flags, repo.path.as_uri(), folder)
    return Repo(folder)


def test_a_shallow_clone_is_named_as_the_cause(diverged):
    clone = cloned(diverged, "--depth=1", "--no-single-branch")
    (finding,) = findings_of(clone.report("check", "--base", "origin/main"), "shallow-clone")
    assert "--unshallow" in finding["help"]
    clone.git("fetch", "-q", "--unshallow")
    report = clone.report("check", "--base", "origin/main")
    assert (report["verdict"], findings_of(report, "shallow-clone")) == ("go", [])


def test_an_archive_serves_as_the_base(diverged, tmp_path):
    diverged.git("archive", "--output", tmp_path / "base.tar.gz", "topic~")
    diverged.git("mv", "skills", "kit")
    report = diverged.report("check", "--base", tmp_path / "base.tar.gz")
    assert (report["verdict"], report["base"]["commit"]) == ("go", diverged.git("rev-parse", "@~"))
    (tmp_path / "base.tar").write_text("not one")
    assert "tar archive" in diverged.run("check", "--base", tmp_path / "base.tar").stderr


@pytest.mark.skipif(os.name == "nt", reason="the origin needs real links")
def test_a_checkout_without_links_reads_like_one_with_them(repo):
    repo.skill("pdf", body="Read [the guide](guide/forms.md), [this](loop.md) and [that](out.md).")
    repo.write("shared/forms.md", "# Forms\n")
    repo.write("sources/csv.md", skill_text("csv"))
    for link, target in {
        "skills/pdf/guide": "../../shared",
        "skills/pdf/loop.md": "loop.md",
        "skills/pdf/out.md": "../../../outside.md",
        "skills/csv/SKILL.md": "../../sources/csv.md",
    }.items():
        (repo.path / link).parent.mkdir(exist_ok=True)
        (repo.path / link).symlink_to(target)
    repo.commit()
    clone = cloned(repo, "--config", "core.symlinks=false")
    assert not (clone.path / "skills/csv/SKILL.md").is_symlink()
    found = [
        [
            f | {"message": "", "help": "", "fingerprint": ""}
            for f in each.report("lint")["findings"]
        ]
        for each in (clone, repo)
    ]
    assert found[0] == found[1] != []
    against_itself = clone.report("check", "--base", "HEAD")["findings"]
    assert not any(f["new"] for f in against_itself if "loop" not in f["path"])


def test_the_lock_pins_what_the_action_installs():
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))
    extras = project["project"]["optional-dependencies"]
    wanted = [*project["project"]["dependencies"], *extras["mcp"], *extras["stats"]]
    rows = (PROJECT / LOCK).read_text(encoding="utf-8").splitlines()
    pins = dict(row.partition(" ;")[0].split("==") for row in rows if not row.startswith("#"))
    for requirement in map(Requirement, wanted + project["build-system"]["requires"]):
        pin = pins.get(canonicalize_name(requirement.name), "0")
        assert pin != "0", f"Run scripts/lock for {requirement}"
        assert pin in requirement.specifier, f"Run scripts/lock for {requirement}"
