import subprocess

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from skillguard.files.yaml_document import load_yaml
from tests.support import BODY, skill_text

PATH = "skills/pdf/SKILL.md"
USE = "description: Fills PDF forms. Use when"


def file(frontmatter):
    return f"---\n{frontmatter}\n# kept\n---\n{BODY}  ".replace("\n", "\r\n").encode()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            f'name: pdf\n{USE}: "asked"',
            'name: pdf\ndescription: "Fills PDF forms. Use when: \\"asked\\""',
        ),
        (f"name: pdf\n{USE} #1", 'name: pdf\ndescription: "Fills PDF forms. Use when #1"'),
        (
            f"name: pdf\n{USE}\n  the user says: fill",
            'name: pdf\ndescription: "Fills PDF forms. Use when\n  the user says: fill"',
        ),
        (f"name: 'Acme PDF'  # ours\n{USE} asked", f"name: 'pdf'  # ours\n{USE} asked"),
        (
            f"name: pdf\n{USE} asked\nargument-hint: [a] [b]",
            f'name: pdf\n{USE} asked\nargument-hint: "[a] [b]"',
        ),
        (
            f"name: pdf\n{USE} asked\nargument-hint: [a]",
            f'name: pdf\n{USE} asked\nargument-hint: "[a]"',
        ),
        (
            f"name: pdf\n{USE} x\nmetadata:\n  triggers: a, b, A, c",
            f"name: pdf\n{USE} x\nmetadata:\n  triggers: a, b, c",
        ),
        (
            f"name: pdf\n{USE} x\nmodel: a\nmetadata:\n  triggers:\n  - a\n  - a",
            f"name: pdf\n{USE} x\nmodel: a\nmetadata:\n  triggers:\n  - a",
        ),
    ],
)
def test_a_fix_changes_no_other_byte_and_is_idempotent(repo, before, after):
    target = repo.write(PATH, b"\xef\xbb\xbf" + file(before))
    assert repo.report("lint", "--fix")["findings"] == []
    assert target.read_bytes() == file(after)
    assert repo.run("lint", "--diff") == (0, "", "")


def test_diff_writes_nothing_and_applies_with_git(repo):
    target = repo.write("skills/pdf/skill.md", file(f"name: other\n{USE}: asked"))
    repo.commit()
    result = repo.run("lint", "--diff")
    assert (result.status, repo.git("status", "--short")) == (1, "")
    subprocess.run(["git", "apply"], input=result.stdout.encode(), cwd=repo.path, check=True)
    patched = (repo.path / PATH).read_bytes()
    repo.git("reset", "--hard")
    repo.git("clean", "-fd")
    assert repo.report("lint", "--fix")["findings"] == []
    assert (target.exists(), (repo.path / PATH).read_bytes()) == (False, patched)


def test_unsafe_or_silenced_fixes_are_not_made(repo):
    repo.write("skills/a/pdf/SKILL.md", skill_text("taken-otherwise"))
    repo.skill("pdf", under="skills/b")
    repo.write("skills/slipped/SKILL.md", file(f"name: slipped\n{USE} asked\n  license: MIT"))
    repo.write(
        "skills/quiet/SKILL.md", skill_text("other  # skillguard: ignore[name-mismatch] ours")
    )
    assert repo.run("lint", "--diff").stdout == ""


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=30)
@given(st.text("ab:#'\"\\[]é ", max_size=12))
def test_quoting_keeps_the_words(repo, tail):
    meant = f"Fills forms: all of them {tail}".strip()
    repo.write(PATH, f"---\nname: pdf\ndescription: {meant}\n---\n{BODY}")
    repo.run("lint", "--fix")
    assert load_yaml(repo.read(PATH).split("---\n")[1], PATH).value["description"] == meant


def test_a_name_that_one_fix_frees_is_used_in_the_same_run(repo):
    for folder, name in (("b", "c"), ("a", "x"), ("c", "d"), ("x", "y")):
        repo.write(f"skills/{folder}/SKILL.md", skill_text(name))
    repo.write("skills/d/SKILL.md", skill_text("a"))
    assert repo.report("lint", "--fix")["findings"] == []


def test_a_committed_skill_is_renamed_only_when_asked(repo):
    repo.write(PATH, skill_text("acme-pdf"))
    repo.commit()
    assert "--unsafe-fixes" in repo.run("lint", "--fix").stderr
    assert "name: acme-pdf\n" in repo.read(PATH)
    assert repo.report("lint", "--fix", "--unsafe-fixes")["findings"] == []


def test_any_features_fix_is_made_and_a_run_bit_goes_in_the_patch(repo):
    hook = {"type": "command", "command": '"${CLAUDE_PLUGIN_ROOT}/stop.sh"'}
    repo.write(".claude-plugin/plugin.json", {"name": "kit"})
    repo.write("hooks/hooks.json", {"hooks": {"Stop": [{"hooks": [hook]}]}})
    script = repo.write("stop.sh", "#!/bin/sh\necho done\n")
    repo.commit()
    assert "new mode 100755" in repo.run("lint", "--diff").stdout
    assert repo.report("lint", "--fix")["verdict"] == "go"
    assert script.stat().st_mode & 0o100


def test_a_real_comment_stays_outside_the_quotes(repo):
    path = repo.skill("pdf", extra="argument-hint: [file] # shown in the menu")
    repo.run("lint", "--fix")
    assert 'argument-hint: "[file]" # shown in the menu' in repo.read(path)
