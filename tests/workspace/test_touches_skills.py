"""The base is measured only when it could give another result."""

import pytest

from skillguard.engine.opening import open_workspace
from skillguard.engine.read_settings import read_settings
from skillguard.workspace.change import Change
from skillguard.workspace.request import Request
from tests.inventory_support import against_base, failing_repository


def touches_skills(repo):
    return Change(open_workspace(Request([str(repo.path)])), "HEAD", read_settings).touches_skills


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("README.md", False),
        ("src/main.py", False),
        ("skills/pdf/notes.txt", True),
        ("evals/traces/run.jsonl", True),
        ("docs/shared.md", True),
        ("docs/deeper.md", True),
        ("skillguard.toml", True),
    ],
)
def test_what_a_skill_can_reach_counts(repo, path, expected):
    repo.skill("pdf", body="Follow [the house style](../../docs/shared.md).\n")
    repo.write("docs/shared.md", "See [more](deeper.md).\n")
    repo.write("docs/deeper.md", "Run `make`.\n")
    repo.commit()
    repo.write(path, "# Changed\n")
    assert touches_skills(repo) is expected


def test_the_short_way_gives_the_same_report(repo, monkeypatch):
    failing_repository(repo)
    repo.write("README.md", "# Shop\n")
    assert not touches_skills(repo)
    short = against_base(repo)
    monkeypatch.setattr(Change, "touches_skills", True)
    assert against_base(repo) == short
