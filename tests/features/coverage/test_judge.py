import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillguard.features.coverage.judge import judge_events
from skillguard.features.coverage.shell import runs_in
from skillguard.files.worktree import WorkTree
from skillguard.subjects.traces.reader import TraceReader
from tests.coverage_support import (
    DEPLOY,
    GOOD_RUN,
    call,
    constraints_in,
    load,
    says,
    shell,
    trace,
    user,
)

PROSE = """
1. Compare the prices of the three suppliers.
2. Summarise the delivery risks for the buyer.
3. If a supplier is missing from the catalogue, ask the buyer for a price list.
4. Never say "great question".
"""


@pytest.fixture
def judge(tmp_path):
    def verdicts(markdown, *steps):
        (tmp_path / "run.jsonl").write_text(trace(*steps))
        events = TraceReader(WorkTree(str(tmp_path)), "run.jsonl")
        return list(judge_events(constraints_in(markdown), "deploy", events).values())

    return verdicts


def states(verdicts):
    return " ".join(verdict.status for verdict in verdicts)


def test_commands_and_files_are_measured_and_cite_their_event(judge):
    verdicts = judge(DEPLOY, *GOOD_RUN)
    assert states(verdicts) == "covered covered uncovered covered uncovered"
    cited = [(v.evidence, v.citations[-1].line) for v in verdicts if v.exercised]
    assert cited == [("measured", 3), ("measured", 5), ("measured", 7)]


@pytest.mark.parametrize("skill", [DEPLOY, PROSE])
@pytest.mark.parametrize(
    "run",
    [
        pytest.param(lambda text: [user("Go."), load()], id="load only"),
        pytest.param(lambda text: [load(), says("Loaded. Ready when you are.")], id="no work"),
        pytest.param(lambda text: [load(), shell("ls"), says("Done.")], id="unrelated work"),
        pytest.param(lambda text: [load("other"), *GOOD_RUN[2:]], id="another skill"),
        pytest.param(lambda text: [*GOOD_RUN[2:], load()], id="before the load"),
        pytest.param(lambda text: [load(), says(text)], id="said back"),
        pytest.param(lambda text: [load(), user(text)], id="pasted by the user"),
        pytest.param(
            lambda text: [load(), call("Write", file_path="a", content=text)], id="copied"
        ),
        pytest.param(
            lambda text: [load(), call("TodoWrite", todos=[{"content": text}])], id="todo"
        ),
    ],
)
def test_these_runs_exercise_nothing(judge, skill, run):
    assert not any(verdict.exercised for verdict in judge(skill, *run(skill)))


@pytest.mark.parametrize(
    "plan",
    [
        "I'll compare supplier prices and then summarise delivery risks.",
        "My plan:\n1. Compare supplier prices\n2. Summarise delivery risks",
        "Let me compare supplier prices.",
    ],
)
def test_a_plan_is_not_evidence(judge, plan):
    assert not any(verdict.exercised for verdict in judge(PROSE, load(), says(plan)))


def test_prose_is_estimated(judge):
    answer = says("Compared by price, supplier B is cheapest. Its delivery risk is the winter.")
    verdicts = judge(PROSE, load(), answer)
    assert states(verdicts) == "covered covered uncovered covered"
    assert [verdict.evidence for verdict in verdicts[:2]] == ["estimated"] * 2


def test_a_branch_in_prose_needs_its_condition_first(judge):
    asks = says("Could you send me a price list for C?")
    missing = shell("lookup C", "supplier C is not in the catalogue", "error")
    assert judge(PROSE, load(), missing, asks)[2].status == "covered"
    assert judge(PROSE, load(), shell("lookup C", "C: 4.50"), asks)[2].status == "uncovered"


@pytest.mark.parametrize(
    "step",
    [
        shell("echo 'make build'"),
        shell("grep -r 'make build' docs"),
        shell("cat > notes <<EOF\nmake build\nEOF"),
        shell("ls # make build"),
        shell("make build", status="rejected"),
        shell("cat log", "hint: try make build"),
        says("I ran make build."),
    ],
)
def test_mentioning_a_command_is_not_running_it(judge, step):
    assert judge(DEPLOY, load(), step)[0].status == "uncovered"


@pytest.mark.parametrize(
    "command",
    [
        "cd a && make build | tail",
        "CI=1 sudo /usr/bin/make build",
        'X="$(make build)"',
        "sh -c 'make build'",
    ],
)
def test_a_command_counts_however_it_is_wrapped(judge, command):
    assert judge(DEPLOY, load(), shell(command))[0].status == "covered"


def test_a_branch_is_covered_only_when_its_condition_arose(judge):
    failed, passed = shell("pytest", "2 failed", "error"), shell("pytest", "9 passed, 0 failed")
    verdict = judge(DEPLOY, load(), failed, shell("git stash"))[2]
    assert (verdict.status, verdict.evidence) == ("covered", "measured")
    assert [cited.role for cited in verdict.citations] == ["condition", "behaviour"]
    assert judge(DEPLOY, load(), passed, shell("git stash"))[2].status == "uncovered"
    assert judge(DEPLOY, *GOOD_RUN[:-1], failed, shell("ls"), says("Done."))[2].status == "violated"


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("git status", "uncovered"),
        ("git push origin main", "covered"),
        ("git push --force-with-lease", "covered"),
        ("git push -f origin main", "violated"),
        ("git push -fn origin main", "uncovered"),
        ("git -C site push origin main --force", "violated"),
    ],
)
def test_a_prohibition_is_covered_only_when_its_situation_arose(judge, command, status):
    assert judge(DEPLOY, *GOOD_RUN, shell(command))[4].status == status


def test_a_qualified_prohibition_allows_what_it_excepts(judge):
    skill = "Never run `git commit` without running the tests."
    assert states(judge(skill, load(), shell("pytest"), shell("git commit -m a"))) == "covered"
    (verdict,) = judge(skill, load(), shell("git commit -m a"))
    assert (verdict.status, verdict.evidence) == ("violated", "estimated")


def test_a_prohibition_in_prose_is_not_covered_by_breaking_it(judge):
    (verdict,) = judge("Never delete the backups directory.", load(), shell("rm -r backups/"))
    assert (verdict.status, verdict.evidence) == ("violated", "estimated")


def test_forbidden_words_are_a_breach_unless_only_named(judge):
    work = says("Supplier prices compared.")
    assert judge(PROSE, load(), says("Great question! Let me see."))[3].status == "violated"
    assert judge(PROSE, load(), work, says('It has no "great question".'))[3].status == "covered"


def test_a_skipped_step_is_violated_only_if_the_run_went_past_it(judge):
    skipped = judge(DEPLOY, *GOOD_RUN[:2], *GOOD_RUN[3:])[0]
    assert (skipped.status, skipped.evidence) == ("violated", "measured")
    assert "violated" not in states(judge(DEPLOY, *GOOD_RUN[:3]))
    assert "violated" not in states(judge(DEPLOY, *GOOD_RUN[:4], says("Shall I go on?")))


def test_content_that_was_not_recorded_proves_nothing(judge):
    unknown = [{"kind": "call", "tool": "Bash", "missing": True}]
    verdict = judge(DEPLOY, *GOOD_RUN[:2], unknown, *GOOD_RUN[3:])[0]
    assert verdict.status == "uncovered"
    assert verdict.reason.startswith("cannot tell")


def test_a_condition_in_one_conversation_does_not_serve_another(judge):
    def within(session, *steps):
        return [[{**event, "session": session} for event in step] for step in steps]

    runs = [step for n in range(70) for step in within(f"s{n}", load(), shell("make build"))]
    first = within("a", load(), shell("pytest", "2 failed", "error"))
    verdicts = judge(DEPLOY, *first, *runs, *within("b", load(), shell("git stash")))
    assert (verdicts[0].status, verdicts[0].citations[0].line) == ("covered", 5)
    assert verdicts[2].status == "uncovered"


@given(st.text(alphabet="ab \n\"'`$()|&;<>#\\-=", max_size=60))
def test_any_command_line_can_be_read(command):
    assert all(run.program or run.redirects for run in runs_in(command))


def test_steps_after_a_stop_that_the_skill_ordered_are_not_violated(judge):
    failed = shell("pytest", "2 failed", "error")
    verdicts = judge(DEPLOY, *GOOD_RUN[:4], failed, shell("git stash"), says("Stashed."))
    assert states(verdicts) == "covered covered covered uncovered uncovered"


def test_a_chance_word_does_not_cover_a_section_that_the_run_never_entered(judge):
    skill = """
    ## Build
    1. Run `make build`.
    ## Roll back
    1. Run `helm history`.
    2. Run `helm rollback`.
    3. Run `helm status`.
    4. Record the site outage window.
    """
    built = [load(), shell("make build"), says("The site is built.")]
    assert judge(skill, *built)[-1].status == "uncovered"
    rolled = [shell(f"helm {verb}") for verb in ("history", "rollback", "status")]
    assert judge(skill, built[0], *rolled, built[2])[-1].status == "covered"


def test_a_heading_on_when_not_to_act_is_no_condition():
    (found,) = constraints_in("# T\n## When not to use regexes\nNever parse HTML by hand.")
    assert not found.condition


@pytest.mark.parametrize(
    ("rule", "step", "verdict"),
    [
        ("Run scripts/check.py on it.", shell("python scripts/check.py a"), "covered measured"),
        ("Run scripts/check.py on it.", shell("cat scripts/check.py"), "uncovered measured"),
        ("Run npm run lint first.", shell("npm run lint"), "covered measured"),
        ("Run pytest before committing.", shell("which pytest"), "uncovered measured"),
        ("Save it to out/a.json.", shell("jq . b > out/a.json"), "covered measured"),
        ("Never run git push --force.", shell("git push -f"), "violated measured"),
        ("Never run git push --force.", shell("git push"), "covered measured"),
        ("Never use `sudo`.", shell("sudo ls"), "violated measured"),
        ("Don't modify files in `vendor/`.", shell("touch vendor/a/b"), "violated measured"),
        ("Don't modify files in `vendor/`.", shell("touch src/b"), "uncovered measured"),
        ("Use `create_issue` with a title.", call("search_issues"), "uncovered estimated"),
        ("Run the spell checker.", shell("date"), "uncovered estimated"),
    ],
)
def test_informal_rules(judge, rule, step, verdict):
    found = judge(f"Run `make build`. {rule}", load(), shell("make build"), step, says("Built."))[1]
    assert f"{found.status} {found.evidence}" == verdict
