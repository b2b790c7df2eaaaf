import pytest

import skillguard
from tests.support import skill_text


def test_the_functions_give_what_the_commands_print(repo):
    repo.write("skills/pdf/SKILL.md", skill_text("other"))
    report = skillguard.lint(repo.path)
    assert report == repo.report("lint")
    assert skillguard.render(report) == repo.run("lint").stdout
    checked = skillguard.check(repo.path, strict=True)
    assert (
        skillguard.render(checked, "json")
        == repo.run("check", "--strict", "--format", "json").stdout
    )


def test_what_cannot_run_raises(repo):
    for options in ({"base": "nope"}, {"profile": "nope"}, {"config": "nope.toml"}):
        with pytest.raises(skillguard.CannotRun, match="nope"):
            skillguard.check(repo.path, **options)


def test_every_export_resolves():
    assert all(getattr(skillguard, name) for name in skillguard.__all__)
    assert not hasattr(skillguard, "nothing")
