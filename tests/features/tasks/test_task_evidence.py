"""What a change may not do to tasks and their recordings without a word."""

import pytest

from tests.features.tasks.support import (
    BAD,
    BODY,
    EVALS,
    GOOD,
    NAME,
    add_skill,
    add_tasks,
    case,
    record,
    recordings,
)
from tests.inventory_support import against_base, changes, edit, said


@pytest.fixture
def failing(repo):
    repo.write("skillguard.toml", "[tasks]\nmin_passed = 0.9\n")
    add_tasks(repo, count=2)
    record(repo, [GOOD, BAD], only=["1"])
    record(repo, [GOOD, GOOD], only=["2"])
    repo.commit()
    assert repo.run("check").status == 1
    return repo


def test_a_deleted_recording_is_lost_evidence(failing):
    next(path for path in recordings(failing) if BAD in path.read_text()).unlink()
    assert failing.run("check").status == 0
    assert said(against_base(failing), "evidence-lost") == [
        (EVALS, "1 task is no longer tested: `1`")
    ]


def test_dropping_the_runs_that_failed_loosens_the_gate(failing):
    record(failing, [GOOD], only=["1"])
    ((_, message),) = said(against_base(failing), "gate-weakened")
    assert message == "the task `1` no longer demands run 2 with the skill in claude-code"


def test_so_does_dropping_the_agent_that_failed(failing):
    record(failing, [GOOD, GOOD], only=["1"], agent="codex")
    failing.commit()
    next(path for path in recordings(failing) if BAD in path.read_text()).unlink()
    assert "in claude-code" in said(against_base(failing), "gate-weakened")[0][1]


@pytest.mark.parametrize(
    ("edited", "words"),
    [
        ({"assertions": [{"type": "contains", "value": "water"}]}, "no longer demands the pattern"),
        ({"should_trigger": False}, "no longer demands that the skill is loaded"),
        ({"draft": True}, "is now excused by `draft`"),
    ],
)
def test_an_easier_task_loosens_the_gate(failing, edited, words):
    failing.write(EVALS, {"skill_name": NAME, "evals": [case(1, **edited), case(2)]})
    assert words in said(against_base(failing), "gate-weakened")[0][1]


@pytest.mark.parametrize(
    ("edited", "fields", "words"),
    [
        ({"prompt": "Treble it."}, {}, "a pass on `Double loaf 1.`"),
        ({"files": [{"path": "recipe.txt", "content": "700 g"}]}, {}, "its inputs"),
        ({}, {"asked_model": "another"}, "run 1 with the skill"),
        ({}, {"scripted": True}, "run 1 with the skill"),
    ],
)
def test_a_fall_cannot_hide_behind_runs_that_do_not_compare(repo, edited, fields, words):
    add_tasks(repo, count=6)
    record(repo)
    repo.commit()
    add_tasks(repo, *(case(number, **edited) for number in range(1, 7)))
    add_skill(repo, BODY + "\nGuess the water.\n")
    record(repo, [BAD], **fields)
    report = against_base(repo)
    assert said(report, "task-passes-fell") == []
    assert f"no longer demands {words}" in said(report, "gate-weakened")[0][1]


def test_a_new_id_or_more_runs_lose_nothing(failing):
    edit(failing, EVALS, '"id": 1', '"id": "first"')
    record(failing, [GOOD, GOOD, GOOD], only=["2"])
    report = against_base(failing)
    assert changes(report) == [("renamed", "task", "first")]
    assert said(report, "gate-weakened") == said(report, "evidence-lost") == []
