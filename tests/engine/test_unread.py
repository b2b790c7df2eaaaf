"""What looks as if it should count, and did not, is named."""

import os

import pytest

from tests.inventory_support import RUNS, SCENARIOS, failing_repository
from tests.packaged_support import failing_marketplace
from tests.support import PROJECT, Repo, findings_of, run_cli, skill_text

QUERIES = '[{"query": "fill in this form", "should_trigger": true}]'


def unread(report):
    gaps = (gap for gap in report["not_tested"] if "advice" in gap)
    return {gap["kind"]: gap["paths"] for gap in gaps}


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("skills/pdf/evals/triggers.yaml.txt", "unused-data"),
        ("skills/pdf/evals/triggers.xlsx", "unused-data"),
        ("skills/pdf/evals/output/one.md", "unused-data"),
        ("skills/pdf/evals/trace/run.jsonl", "unused-data"),
        ("skills/pdf/evals/traces/run.jsonl.zst", "unused-data"),
        ("skills/pdf/assets/triggers.json", "unused-queries"),
        ("skills/pdf/tests/fixtures/sample.json", "unused-queries"),
        (".skillguard.toml", "unused-settings"),
        ("skillguard.yml", "unused-settings"),
        ("skills/skillguard.toml", "unused-settings"),
        ("tests/fixtures/bad/SKILL.md", "fixtures"),
    ],
)
def test_a_file_that_was_not_used_is_named(repo, path, kind):
    repo.skill("pdf")
    repo.write(path, QUERIES if path.endswith(".json") else "text")
    assert unread(repo.report("check")) == {kind: [path]}
    assert f"`{path}`" in repo.run("check", "--format", "markdown").stdout
    repo.write("skillguard.toml", f'exclude = ["{path}"]')
    assert unread(repo.report("check")) == {}


def test_files_in_use_are_not_named(repo):
    failing_repository(repo)
    repo.run("init", "--only=hooks,workflow")
    assert unread(repo.report("check")) == {}
    assert unread(run_cli("check", PROJECT / "examples", "--format=json").json) == {}


def test_a_recording_without_its_scenarios_is_named(repo):
    failing_repository(repo)
    (repo.path / SCENARIOS).unlink()
    assert unread(repo.report("check")) == {"unused-data": [RUNS]}


def test_a_crowded_folder_is_named_once(repo):
    repo.skill("pdf")
    for number in range(5):
        repo.write(f"skills/pdf/evals/responses/{number}.md", "text")
    assert unread(repo.report("check")) == {"unused-data": ["skills/pdf/evals/responses/**"]}


def test_data_that_git_ignores_is_named(repo):
    repo.skill("pdf")
    repo.write(".gitignore", "*.json\n")
    repo.write(path := "skills/pdf/evals/triggers.json", QUERIES)
    assert unread(repo.report("check")) == {"ignored-data": [path]}


def test_a_pattern_that_matches_nothing_is_named(repo):
    repo.skill("pdf")
    overrides = '[[overrides]]\npaths = ["skills/p*", "skils/"]\nprofile = "spec"\n'
    repo.write("skillguard.toml", 'exclude = ["old/**", "!skills/pdf"]\n' + overrides)
    gaps = [gap["missing"] for gap in repo.report("check")["not_tested"] if "advice" in gap]
    assert gaps == [
        "a pattern in `exclude` that matches no file, `old/**`",
        "a pattern in `overrides` that matches no file, `skils/`",
    ]


def test_submodules_and_other_repositories_are_named(repo):
    for name in ("vendor/skills", "clone"):
        inner = Repo(repo.path / name)
        inner.skill("pdf")
        inner.commit()
    repo.git("submodule", "add", "./vendor/skills", "vendor/skills")
    assert unread(repo.report("check")) == {"submodules": ["clone", "vendor/skills"]}
    assert len(repo.report("check", "vendor/skills")["skills"]) == 1
    repo.git("add", "clone")
    assert unread(repo.report("check")) == {"submodules": ["clone", "vendor/skills"]}


def test_a_folder_that_cannot_be_listed_is_named(tmp_path):
    folder = tmp_path / "pdf"
    folder.mkdir()
    (folder / "SKILL.md").write_text(skill_text("pdf"))
    folder.chmod(0)
    try:
        if os.access(folder, os.R_OK):
            pytest.skip("this user can read any folder")
        assert unread(run_cli("check", tmp_path, "--format=json").json) == {"unreadable": ["pdf"]}
    finally:
        folder.chmod(0o700)


def test_a_stray_byte_or_word_does_not_hide_a_server(repo):
    failing_marketplace(repo)
    source = repo.read("stock/index.ts")
    repo.write("stock/index.ts", f"// Café\n{source}".encode("cp1252"))
    assert findings_of(repo.report("check", "stock"), "tool-schema-invalid") != []
    repo.write("stock/index.ts", source.replace('warehouse.",', 'warehouse.", stray'))
    (finding,) = findings_of(repo.report("check", "stock"), "file-invalid")
    assert "tools near it may be missed" in finding["message"]
