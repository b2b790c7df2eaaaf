import contextlib
import io

import pytest

from skillguard.cli.hook import main
from tests.support import skill_text


def hook(repo, name="all"):
    """The hook, on the files that pre-commit would hand it."""
    repo.git("add", "-A")
    files = repo.git("diff", "--cached", "--name-only", "--diff-filter=d").split()
    output = io.StringIO()
    with contextlib.chdir(repo.path), contextlib.redirect_stdout(output):
        return main([name, *files]), output.getvalue()


@pytest.fixture
def indebted(repo):
    repo.write("skills/old/SKILL.md", skill_text("wrong", body="See [a](a.md), [b](../pdf/b.md)."))
    repo.write("skills/old/a.md", "Text.")
    repo.write("skills/pdf/b.md", "Text.")
    repo.skill("pdf")
    repo.skill("csv", extra="metadata:\n  related-skills: pdf")
    repo.commit()
    return repo


def test_old_faults_outside_the_handed_files_stay_silent(indebted):
    indebted.skill("pdf", body="New steps.")
    indebted.write("skills/old/a.md", "Reworded.")
    indebted.write("tests/fixtures/bad/SKILL.md", "Broken on purpose.")
    assert hook(indebted) == (0, "")


def test_a_handed_file_is_judged_whole(indebted):
    indebted.write("skills/old/SKILL.md", skill_text("wrong"))
    status, output = hook(indebted)
    assert (status, "name-mismatch" in output) == (1, True)


@pytest.mark.parametrize("deleted", ["skills/old/a.md", "skills/pdf/b.md"])
def test_a_deletion_is_blamed_only_for_what_it_breaks(indebted, deleted):
    indebted.git("rm", deleted)
    status, output = hook(indebted)
    assert (status, "link-broken" in output, "name-mismatch" in output) == (1, True, False)


def test_removing_a_related_skill_warns(indebted):
    indebted.git("rm", "skills/pdf/SKILL.md")
    status, output = hook(indebted)
    assert (status, "related-skill-missing" in output) == (0, True)


def test_a_new_duplicate_name_warns(indebted):
    indebted.skill("pdf", under="skills/more")
    assert "duplicate-name" in hook(indebted)[1]


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("frontmatter", "name-mismatch"),
        ("triggers", "trigger-generic"),
        ("phrases", "stub-sentinel"),
        ("descriptions", "description-no-purpose"),
    ],
)
def test_each_single_hook_reports_its_own_rules(repo, name, rule):
    text = skill_text(
        "x", "A tool", "# TODO: add implementation\nGo.", "metadata:\n  triggers: code"
    )
    repo.write("skills/pdf/SKILL.md", text)
    output = hook(repo, name)[1]
    assert [line.rpartition(" ")[2] for line in output.split("\n") if line.endswith("]")] == [
        f"[{rule}]"
    ]


def test_a_file_that_the_commit_leaves_out_is_missing(repo):
    repo.write(".gitignore", "a.md")
    repo.write("skills/pdf/a.md", "Text.")
    repo.skill("pdf", body="See [a](a.md).")
    assert "link-broken" in hook(repo)[1]


def test_a_root_further_down_keeps_its_own_settings(repo):
    repo.write("app/skillguard.toml", 'rules.name-mismatch = "warning"')
    repo.write("app/skills/pdf/SKILL.md", skill_text("other"))
    status, output = hook(repo)
    assert (status, output.startswith("In app/:\nskills/pdf/SKILL.md:2: warning")) == (0, True)
