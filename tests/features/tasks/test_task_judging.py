import pytest

from skillguard.features.tasks.graders import grade
from skillguard.features.tasks.running.judges import Answer
from skillguard.features.tasks.running.judging import Docket, judged
from skillguard.features.tasks.running.keeping import Scrubber, fit_to_keep
from skillguard.features.tasks.running.leavings import files_left
from skillguard.features.tasks.running.questions import conduct_in, rulings_in
from skillguard.features.tasks.views import View
from skillguard.subjects.constraints.model import Constraint
from skillguard.subjects.tasks.recorded import Trial
from skillguard.subjects.tasks.run import FileLeft
from skillguard.subjects.tasks.task import Call, Calls, Check, Focus, Matches, Statement, Task
from skillguard.subjects.traces.model import Event
from tests.features.tasks.support import GOOD, NAME, SKILL, run_of


def task_with(*tests):
    return Task("1", "evals.json", 1, "Double it.", SKILL, tuple(Check("", t, "") for t in tests))


def verdict(passed, quote="700 g"):
    return {"verdicts": [{"id": 1, "passed": passed, "quote": quote}]}


@pytest.mark.parametrize(
    ("reply", "passed"),
    [
        (verdict(True, "use **700 g** … stays at 70%"), True),
        (verdict(False, ""), False),
        (verdict(True, "Use 800 g"), None),
        (verdict(True, "..."), None),
        (verdict(True, "a"), None),
        (verdict("true"), None),
        ({"verdicts": [{"id": 2, "passed": False}]}, None),
        ({"verdicts": "all fine"}, None),
    ],
)
def test_a_pass_counts_only_with_a_quote_from_the_run(reply, passed):
    ruling = rulings_in(reply, 1, GOOD).get(0)
    assert (ruling and ruling.passed) == passed


def test_an_instruction_is_followed_only_on_the_agents_own_words():
    constraints = [Constraint(id, SKILL, 1, 1, "prose", "", "") for id in "abc"]
    found = [
        {"id": "a", "verdict": "violated", "quote": "hydration stays"},
        {"id": "b", "verdict": "covered", "quote": "Double it."},
    ]
    conduct = conduct_in({"verdicts": found}, constraints, run_of(GOOD))
    assert conduct == {"a": ("violated", 2), "b": ("uncovered", 0), "c": ("uncovered", 0)}
    assert conduct_in({}, constraints, run_of(GOOD)) == {}


@pytest.mark.parametrize(
    ("first", "calls", "status"),
    [
        ([], 1, "uncovered"),
        ([{"id": "a", "verdict": "not applicable"}], 1, "uncovered"),
        ([{"id": "a", "verdict": "Covered", "quote": "hydration stays"}], 1, "covered"),
        ([{"id": "a", "verdict": "covered", "quote": "invented"}], 2, "violated"),
        ([{"id": "...", "verdict": "covered", "quote": "hydration stays"}], 2, "violated"),
        (["a"], 2, "violated"),
    ],
)
def test_a_judge_whose_verdicts_all_fall_is_asked_again(first, calls, status):
    task, run = task_with(Statement("Gives 700 g")), run_of(GOOD)
    docket = Docket(
        Trial(task, "codex"), run, [], [[Constraint("a", SKILL, 1, 1, "prose", "", "")]]
    )
    left = [first, [{"id": "a", "verdict": "violated", "quote": "hydration stays"}]]
    *_, last = judged(docket, None, lambda _: Answer({"verdicts": left.pop(0)}, "judge"))
    assert (2 - len(left), last.conduct["a"].status) == (calls, status)


@pytest.mark.parametrize(
    ("votes", "replies", "passed"),
    [
        (3, [verdict(True), verdict(True)], True),
        (3, [verdict(True), verdict(False), verdict(False)], False),
        (1, [verdict(True, "invented"), verdict(True)], True),
        (1, [{}, {}], None),
    ],
)
def test_a_judge_is_asked_until_it_has_decided(votes, replies, passed):
    task, run, left = task_with(Statement("Gives 700 g", votes=votes)), run_of(GOOD), list(replies)
    docket = Docket(Trial(task, "codex"), run, [{task.checks[0].key: task.checks[0].test}], [])
    *_, run = judged(docket, View(None, task, run), lambda _: Answer(left.pop(0), "judge"))
    assert (grade(task.checks[0], View(None, task, run)).passed, left) == (passed, [])


def test_a_tool_of_one_client_stands_for_its_kind_in_the_others():
    call = Event("call", tool="exec_command", tool_kind="shell", command="make test")
    run = run_of(GOOD, agent="codex")._replace(events=(Event("load", skill=NAME), call))
    calls = [("Bash", '"command":"make'), ("Skill", NAME), ("Write", "")]
    task = task_with(*(Calls(Call(*call, "claude-code")) for call in calls))
    assert [grade(c, View(None, task, run)).passed for c in task.checks] == [True, True, False]


def test_what_is_kept_is_scrubbed_and_small_and_grades_as_the_whole_did(monkeypatch):
    monkeypatch.setenv("HOME", "/home/ada")
    monkeypatch.setenv("OPENAI_API_KEY", "a-key-that-is-long-enough")
    said = "a-key-that-is-long-enough /tmp/run-1/project/a /home/ada/b ada@mail.org help@shop.org"
    large = FileLeft("big.txt", "created", 1, "x" * 500_000 + "needle")
    whole = run_of(said, commands=["y" * 50_000], files=(large,))
    in_file = Focus("file", "big.txt")
    task = task_with(Matches("ada@mail"), Matches("needle", in_file))
    scrub = Scrubber({"/tmp/run-1/project": "/project"}, [b"Write to help@shop.org"])
    kept = fit_to_keep(None, task, whole, scrub)
    assert kept.answer == "[redacted] /project/a /home/user/b person@example.com help@shop.org"
    assert len(repr(kept)) < 5000
    later = task_with(*(check.test for check in task.checks), Matches("other", in_file))
    assert [grade(c, View(None, later, kept)).passed for c in later.checks] == [True, True, None]


def test_the_files_left_are_those_that_differ_and_no_link_is_followed(tmp_path):
    project = tmp_path / "project"
    for name in ("same", "edited", "new", "skills/x/SKILL.md", "node_modules/a"):
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text("now")
    (tmp_path / "private").write_text("mine")
    (project / "link").symlink_to(tmp_path / "private")
    inputs = {"same": b"now", "edited": b"before", "gone": b""}
    left = files_left(str(project), str(tmp_path), inputs, ["skills/x"])
    assert [(file.path, file.state, file.text) for file in left] == [
        ("edited", "changed", "now"),
        ("link", "created", None),
        ("new", "created", "now"),
        ("gone", "deleted", None),
    ]
