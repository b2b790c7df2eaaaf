import json
import shutil

import pytest

from tests.github_support import broken_skill
from tests.support import PROJECT, findings_of


def write_shards(repo, folder, count, *flags):
    for index in range(1, count + 1):
        output = folder / f"{index}.json"
        result = repo.run(
            "check", f"--shard={index}/{count}", "--format=json", "-o", output, *flags
        )
        assert result.status in (0, 1), result.stderr
    return folder


@pytest.fixture
def shards(repo, tmp_path):
    for name in "abcd":
        repo.skill(name)
    return write_shards(repo, tmp_path / "shards", 3)


@pytest.mark.parametrize("flags", [(), ("--base=HEAD", "--strict")])
def test_the_example_in_shards_gives_the_bytes_of_one_run(repo, tmp_path, flags):
    shutil.copytree(PROJECT / "examples", repo.path, dirs_exist_ok=True)
    for name in ("mended", "stays-broken"):
        repo.write(*broken_skill(name).popitem())
    repo.write("skills/stays-broken/evals/triggers.yaml", "queries: [")
    for name, rule in (("incident-triage", "trigger-fpr"), ("release-notes", "trigger-recall")):
        path = f"skills/{name}/SKILL.md"
        repo.write(path, f"{repo.read(path)}\n<!-- skillguard: ignore-file[{rule}] known -->\n")
    repo.commit()
    repo.skill("mended")
    repo.write(*broken_skill("added").popitem())
    folder = write_shards(repo, tmp_path / "shards", 3, *flags)
    whole = repo.run("check", "--format=json", *flags)
    assert whole.json["suppressed"] == len(findings_of(whole.json, "unused-suppression")) == 1
    assert repo.run("merge", *sorted(folder.iterdir(), reverse=True), "--format=json") == whole


def test_a_missing_shard_is_refused(repo, shards):
    (shards / "2.json").unlink()
    result = repo.run("merge", shards)
    assert (result.status, result.stdout) == (2, "")
    assert "1 of 3 shards is missing: 2/3" in result.stderr


def test_a_repeated_shard_is_refused(repo, shards):
    assert "are both shard 1" in repo.run("merge", shards, shards / "1.json").stderr


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"strict": True}, "differ in --strict"),
        ({"version": "9"}, "differ in skillguard's version"),
        ({"shard": [2, 4]}, "differ in their number of shards"),
        ({"skills": []}, "differ in their skills"),
        ({"base": {"ref": "main", "commit": "a" * 40, "fixed": 0}}, "differ in their base"),
    ],
)
def test_shards_of_different_runs_are_refused(repo, shards, edit, cause):
    path = shards / "2.json"
    path.write_text(json.dumps({**json.loads(path.read_bytes()), **edit}))
    result = repo.run("merge", shards)
    assert result.status == 2
    assert cause in result.stderr


def test_a_whole_report_is_rendered_alone_but_joined_to_nothing(repo, shards):
    whole = shards / "whole.json"
    repo.run("check", "--format=json", "-o", whole)
    assert repo.run("merge", whole, "--format=markdown") == repo.run("check", "--format=markdown")
    assert "not a shard" in repo.run("merge", shards).stderr


@pytest.mark.parametrize(
    ("differ", "flags", "cause"),
    [
        (lambda repo: repo.commit(), (), "their commit"),
        (lambda repo: repo.skill("a", body="Other steps.\n"), (), "their files"),
        (lambda repo: repo.write("skillguard.toml", "version = 1"), (), "their settings"),
        (None, ("--select=triggers",), "their flags"),
        (None, ("--fail-under=50",), "their flags"),
    ],
)
def test_shards_that_ran_on_different_things_are_refused(repo, differ, flags, cause):
    repo.skill("a")
    repo.commit()
    write_shards(repo, repo.path / "parts", 2)
    assert repo.run("merge", "parts").status == 0
    if differ:
        differ(repo)
    repo.run("check", "--shard=2/2", "--format=json", "-o", "parts/2.json", *flags)
    result = repo.run("merge", "parts")
    assert (result.status, result.stdout) == (2, "")
    assert f"differ in {cause}" in result.stderr
