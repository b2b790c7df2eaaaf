import json
from pathlib import Path

import jsonschema
import pytest

from skillguard.subjects.tasks.run import FileLeft
from tests.features.tasks.support import (
    BAD,
    BODY,
    EVALS,
    GOOD,
    NAME,
    SKILL,
    add_skill,
    add_tasks,
    case,
    record,
    recorded_of,
    recordings,
    tasks_in,
)
from tests.support import PROJECT, findings_of, rules_in


def figures(repo, *flags):
    section = tasks_in(repo.report("check", *flags))
    return [section[key] for key in ("evidence", "fired", "with", "without", "lift")]


def states(repo):
    return [(case["status"], case["reason"]) for case in tasks_in(repo.report("check"))["cases"]]


def test_tasks_are_listed_before_any_is_run(repo):
    add_tasks(repo, count=2)
    report = repo.report("check")
    listed = [(case["id"], case["path"], case["prompt"]) for case in tasks_in(report)["cases"]]
    assert listed == [("1", EVALS, "Double loaf 1."), ("2", EVALS, "Double loaf 2.")]
    assert figures(repo) == ["not-tested", None, None, None, None]
    assert "skillguard test" in [gap["command"] for gap in report["not_tested"]]
    assert report["verdict"] == "go"


def test_the_figures_count_each_task_once_and_weigh_its_checks(repo):
    weighed = [
        {"type": "contains", "value": "700", "weight": 3},
        {"type": "contains", "value": "salt"},
    ]
    add_tasks(repo, case(1, assertions=weighed), case(2))
    record(repo, [GOOD], [BAD], only=["1"])
    record(repo, [GOOD, BAD, BAD, BAD], [BAD], loads=(), only=["2"])
    assert figures(repo) == ["replayed", 0.2, 0.5, 0, 0.5]
    first, second = tasks_in(repo.report("check"))["cases"]
    assert [check["flag"] for check in first["checks"]] == [None, "never-passes"]
    assert (first["flaky"], second["flaky"]) == (False, True)


def test_a_task_that_should_not_fire_is_counted_apart(repo):
    add_tasks(repo, case(1), case(2, should_trigger=False))
    record(repo)
    report = repo.report("check")
    assert (tasks_in(report)["fired"], tasks_in(report)["misfired"]) == (1, 1)
    assert "should not be loaded" in findings_of(report, "task-firing-wrong")[0]["message"]


def test_the_report_and_the_recording_fit_their_schemas(repo):
    add_tasks(repo, count=5)
    record(repo, files=(FileLeft("out.md", "created", 2, "hi"),), cost=0.02, input_tokens=9)
    report = repo.report("check", "--base", repo.commit())

    def schema(name):
        return json.loads(Path(PROJECT, f"docs/schemas/{name}.schema.json").read_text())

    jsonschema.validate(report, schema("report"))
    for line in recordings(repo)[0].read_text().splitlines():
        jsonschema.validate(json.loads(line), schema("task-recording"))
    sample = tasks_in(report)["cases"][0]["runs"][0]["sample"]
    assert (sample["answer"], sample["files"][0]["text"]) == (GOOD, "hi")


def test_the_page_has_every_run_where_there_is_room(repo):
    add_tasks(repo, count=1)
    answers = [f"{GOOD} Run {number}." for number in range(3)]
    record(repo, answers, [BAD], files=(FileLeft("out.md", "created", 9, "<b>a loaf"),))
    page = repo.run("check", "--format", "html").stdout
    assert all(f"<pre>{answer}</pre>" in page for answer in answers)
    assert page.count("<pre>&lt;b&gt;a loaf</pre>") == 4


def test_the_samples_in_the_report_are_bounded(repo):
    add_tasks(repo, count=20)
    record(repo, ["x" * 50_000] * 2, files=(FileLeft("a", "created", 9, "y" * 50_000),))
    assert len(json.dumps(tasks_in(repo.report("check")))) < 200_000


def test_editing_a_check_or_renaming_a_task_regrades_the_same_runs(repo):
    add_tasks(repo, count=1)
    record(repo)
    add_tasks(repo, case(1, id="new name", assertions=[{"type": "regex", "value": "m.re water"}]))
    assert figures(repo) == ["replayed", 1, 0, 1, -1]


def test_a_statement_that_no_judge_graded_is_named_and_not_counted(repo):
    add_tasks(repo, case(1, expectations=["Is kind"]))
    record(repo)
    report = repo.report("check")
    assert (tasks_in(report)["with"], tasks_in(report)["undecided"]) == (1, 2)
    assert "task-checks" in [gap["kind"] for gap in report["not_tested"]]


@pytest.mark.parametrize(
    ("path", "content", "reason"),
    [
        (f"skills/{NAME}/references/more.md", "More.", "the skill changed (claude-code)"),
        (f"skills/{NAME}/evals/in.txt", "2\n", "its input files or set-up changed (claude-code)"),
        (EVALS, {"evals": [case(1, prompt="Halve it.")]}, "its prompt changed"),
        (f"skills/{NAME}/evals/in.txt", "1\r\n", ""),
        (f"skills/{NAME}/README.md", "About.", ""),
        (f"skills/{NAME}/evals/notes.md", "Notes.", ""),
        ("skills/other/SKILL.md", "Another skill.", ""),
    ],
)
def test_only_what_the_agent_was_given_makes_a_run_stale(repo, path, content, reason):
    repo.write(f"skills/{NAME}/evals/in.txt", "1\n")
    add_tasks(repo, case(1, files=["evals/in.txt"]))
    record(repo)
    repo.write(path, content)
    assert states(repo) == [("stale" if reason else "replayed", reason)]
    assert figures(repo)[2] == (None if reason else 1)
    assert ("task-runs-stale" in rules_in(repo.report("check", "--strict"), "error")) == bool(
        reason
    )


def test_moving_a_skill_costs_no_run(repo):
    add_tasks(repo, count=1)
    record(repo)
    (repo.path / "skills").rename(repo.path / "elsewhere")
    assert figures(repo) == ["replayed", 1, 1, 0, 1]


def test_a_plugins_hook_makes_runs_stale_and_its_version_does_not(repo):
    repo.write(".claude-plugin/plugin.json", {"name": "bakery", "version": "1.0.0"})
    add_tasks(repo, count=1)
    record(repo)
    repo.write(".claude-plugin/plugin.json", {"name": "bakery", "version": "1.0.1"})
    assert states(repo)[0][0] == "replayed"
    repo.write("hooks/hooks.json", {"hooks": {}})
    assert states(repo)[0][0] == "stale"


def test_what_weakens_the_figures_is_said_beside_them(repo):
    repo.write(".claude-plugin/plugin.json", {"name": "bakery"})
    add_tasks(repo, count=1)
    knead = repo.skill("knead")
    record(repo)
    assert "caveats" not in tasks_in(repo.report("check"))
    repo.write(".mcp.json", {"mcpServers": {"oven": {"command": "oven"}}})
    repo.write(SKILL, repo.read(SKILL).replace("---\n", "---\ndisable-model-invocation: true\n", 1))
    record(repo, loads=(NAME, "knead"), others={"knead": recorded_of(repo).material.skill(knead)})
    shown = repo.run("check", "--format", "markdown").stdout
    for words in ("not started (`oven`)", f"start with `/{NAME}`", "with it loaded `knead`"):
        assert words in shown


def test_guesses_on_prose_are_shown_apart_in_the_headline(repo):
    add_tasks(repo, count=1)
    record(repo)
    report = repo.report("check")
    assert report["coverage"]["sure"] == report["skills"][0]["coverage"]["sure"]
    assert (report["coverage"]["sure"]["total"], report["coverage"]["total"]) == (2, 3)
    assert "Guessed from wording: " in repo.run("check").stdout.partition("\nCoverage ")[2]


def test_runs_that_never_loaded_the_skill_are_not_called_missing(repo):
    add_tasks(repo, count=1)
    record(repo, loads=())
    shown = repo.run("check").stdout
    assert ("no run that loaded it" in shown, "no recorded runs" in shown) == (True, False)


def test_a_fault_is_no_score(repo):
    add_tasks(repo, count=2)
    record(repo, only=["1"])
    record(repo, [""], [""], only=["2"], fault="rate-limit: HTTP 429. Wait.")
    assert figures(repo) == ["replayed", 1, 1, 0, 1]
    assert "harness (rate-limit)" in repo.run("check").stdout


def test_a_gate_cannot_pass_for_want_of_runs_and_drafts_never_block(repo):
    repo.write("skillguard.toml", "[tasks]\nmin_lift = 0.5\n")
    add_tasks(repo, count=1)
    assert rules_in(repo.report("check"), "error") == ["task-score-low"]
    add_tasks(repo, case(1, draft=True))
    record(repo, [BAD])
    assert repo.report("check")["verdict"] == "go"


def changed(repo, count, runs=1):
    add_tasks(repo, count=count)
    record(repo, [GOOD] * runs)
    base = repo.commit()
    add_skill(repo, BODY + "\nGuess the water.\n")
    return base


def test_a_fall_in_enough_tasks_blocks_and_the_comment_shows_it(repo):
    base = changed(repo, 5)
    record(repo, [BAD], cost=0.5)
    result = repo.run("check", "--base", base, "--format", "markdown")
    assert result.status == 1
    for part in ("Fires:", "Followed:", "Helps:", "Cost:", "100% → 0%", "0 tasks rose and 5 fell"):
        assert part in result.stdout.replace("\\", "")


def test_many_runs_of_few_tasks_only_warn(repo):
    base = changed(repo, 2, runs=10)
    record(repo, [BAD] * 10)
    report = repo.report("check", "--base", base)
    assert [f["severity"] for f in findings_of(report, "task-passes-fell")] == ["warning"] * 2
    assert report["verdict"] == "go"


def test_a_warning_counts_every_check_that_fell(repo):
    checks = [{"type": "contains", "value": word} for word in ("700 g", "hydration", "water")]
    add_tasks(repo, case(1, assertions=checks))
    record(repo)
    base = repo.commit()
    record(repo, [BAD])
    (fall,) = findings_of(repo.report("check", "--base", base), "task-passes-fell")
    assert fall["message"].endswith("like 1 more check")


def test_neither_a_harder_check_nor_another_model_is_a_fall(repo):
    base = changed(repo, 6)
    record(repo, [BAD], asked_model="smaller")
    assert not findings_of(repo.report("check", "--base", base), "task-passes-fell")
    record(repo, [GOOD])
    harder = [{"type": "contains", "value": "salt"}]
    repo.write(EVALS, {"evals": [case(number, assertions=harder) for number in range(1, 7)]})
    assert not findings_of(repo.report("check", "--base", base), "task-passes-fell")


def test_a_stale_head_shows_what_the_base_had(repo):
    base = changed(repo, 1)
    assert "100% → not tested" in repo.run("check", "--base", base).stdout


def test_deleting_tasks_or_checks_is_reported(repo):
    add_tasks(repo, count=2)
    record(repo)
    base = repo.commit()
    add_tasks(repo, case(1, assertions=[]))
    assert {"evidence-lost", "gate-weakened"} <= set(rules_in(repo.report("check", "--base", base)))


def test_the_runs_are_coverage_and_a_measured_violation_blocks_on_request(repo):
    add_tasks(repo, count=1)
    record(repo, commands=["wc -l recipe.txt", "git push --force"])
    report = repo.report("check")
    coverage = report["skills"][0]["coverage"]
    assert (coverage["total"], coverage["sure"]) == (3, {"covered": 1, "violated": 1, "total": 2})
    assert (report["verdict"], report["skills"][0]["outputs"]["total"]) == ("go", 1)
    assert "1 is prose that no judge read" in repo.run("check").stdout
    repo.write("skillguard.toml", "[coverage]\nfail_on_violation = true\n")
    assert rules_in(repo.report("check"), "error") == ["constraint-violated"]


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda text: text.replace('"number": 1', '"number": "one"'), "number"),
        (lambda text: text.replace('"version": 1', '"version": 9'), "version 9"),
        (lambda text: text + "<<<<<<< HEAD\n", "merge conflict"),
    ],
)
def test_a_damaged_recording_is_an_error_that_names_it(repo, damage, words):
    add_tasks(repo, count=1)
    record(repo)
    (path,) = recordings(repo)
    path.write_text(damage(path.read_text()))
    (finding,) = findings_of(repo.report("check"), "file-invalid")
    assert (finding["path"].endswith(path.name), words in finding["message"]) == (True, True)


def test_a_broken_task_file_is_reported_once_and_blocks_when_it_has_runs(repo):
    add_tasks(repo, count=1)
    record(repo)
    repo.write(EVALS, '{"evals": [')
    assert [f["severity"] for f in findings_of(repo.report("check"), "file-invalid")] == ["error"]
    recordings(repo)[0].unlink()
    assert [f["severity"] for f in findings_of(repo.report("check"), "file-invalid")] == ["warning"]


def test_a_recording_that_git_ignores_is_named(repo):
    add_tasks(repo, count=1)
    record(repo)
    repo.write(".gitignore", "*.jsonl\n")
    assert "recording-ignored" in rules_in(repo.report("check"))


def test_approved_criteria_become_tasks_that_cover_them(repo):
    add_skill(repo)
    repo.run("criteria", "generate", SKILL)
    assert repo.run("criteria", "export", "--to", "tasks", "--drafts").status == 0
    cases = tasks_in(repo.report("check"))["cases"]
    assert cases
    assert all(case["draft"] and case["checks"] for case in cases)
    assert "criteria.evals.json" in repo.run("criteria", "trace", "--format", "json").stdout
