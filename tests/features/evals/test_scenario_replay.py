"""Replay, the gates, and what the report shows."""

import os
import subprocess
import sys

import pytest

from tests.evals_support import call, entry_of, exchange, plant_runs, write_scenarios
from tests.support import PROJECT, findings_of, rules_in, run_cli

ONE = "scenarios: [{name: s, query: q, answer: right}]"
BARE = """
import socket, sys
for name in ("scipy", "mcp", "mcp_types", "openai", "anthropic", "json_repair", "rich"):
    sys.modules[name] = None
def refuse(*_, **__): raise AssertionError("the network was used")
socket.socket.__init__ = socket.getaddrinfo = refuse
from skillguard.cli.main import main
sys.exit(main(sys.argv[1:]))
"""


def bare(*arguments, cwd, seed="0"):
    """The command, with no extras and no network."""
    command = [sys.executable, "-c", BARE, *arguments]
    env = {**os.environ, "PYTHONHASHSEED": seed}
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, check=False)


def answers(*texts):
    return [[exchange(text)] for text in texts]


def many(repo, right, wording="right", total=12):
    listed = "".join(f"  - {{name: s{n}, query: q, answer: right}}\n" for n in range(total))
    write_scenarios(repo, "scenarios:\n" + listed)
    plant_runs(repo.path, {f"s{n}": answers(wording if n < right else "no") for n in range(total)})


def test_the_examples_replay_byte_for_byte_with_no_network_and_no_extras():
    first, second = (
        bare("eval", "examples", "--format", "json", cwd=PROJECT, seed=s) for s in "12"
    )
    assert (first.returncode, first.stderr) == (0, b"")
    assert first.stdout == second.stdout
    report = run_cli("eval", PROJECT / "examples", "--format", "json").json
    assert rules_in(report) == []
    # Only `skillguard test` has recorded the example's evals.json.
    assert [gap["command"] for gap in report["not_tested"]] == [
        "skillguard eval --record --model NAME"
    ]
    recorded = [entry for entry in report["scenarios"] if entry["path"].endswith(".yaml")]
    origins = {(*entry["models"], entry["scripted"]) for entry in recorded}
    assert origins == {("SmolLM2-135M-Instruct", False), ("scripted", True)}


def test_the_html_report_draws_the_chain_and_the_depth_curve():
    page = run_cli("eval", PROJECT / "examples", "--format", "html").stdout
    assert 'aria-label="Runs that break at each link' in page
    assert 'aria-label="Success by turn' in page


def test_most_runs_must_succeed(repo):
    write_scenarios(repo, ONE)
    plant_runs(repo.path, {"s": answers("right", "right", "right", "no", "no")})
    assert repo.report("eval")["verdict"] == "go"
    repo.write("skillguard.toml", "[evals]\nmin_success_rate = 0.8\n")
    (finding,) = findings_of(repo.report("check"), "scenario-failed")
    assert finding["severity"] == "error"
    assert finding["message"].startswith("`s` succeeds in 3 of 5 runs")


def test_an_estimate_blocks_only_if_the_user_opts_in(repo):
    write_scenarios(repo, "scenarios: [{name: s, query: q, golden: It costs 5.}]")
    plant_runs(repo.path, {"s": [[exchange("It costs 6.", call("price", {"cost": 5}))]]})
    assert rules_in(repo.report("eval"), "warning") == ["scenario-failed"]
    repo.write("skillguard.toml", "[evals]\ngate_estimates = true\n")
    assert rules_in(repo.report("eval"), "error") == ["scenario-failed"]


def test_a_known_failure_counts_but_does_not_block(repo):
    write_scenarios(repo, ONE.replace("}", ", known_failure: not yet}"))
    plant_runs(repo.path, {"s": answers("no")})
    report = repo.report("eval")
    assert (report["verdict"], report["evals"]["success_rate"]["median"]) == ("go", 0)


@pytest.mark.parametrize(
    "setting",
    [
        "min_coreference = 0.9",
        "min_workflow_completion = 0.9",
        "min_reliability = 0.9",
        "max_depth_degradation = 0.1",
    ],
)
def test_gates_on_conversations(repo, setting):
    turns = "[{query: a, answer: ok}, {query: b, calls: [get], references: {it: X}}]"
    write_scenarios(repo, f"scenarios: [{{name: s, workflow: true, turns: {turns}}}]")
    good, bad = exchange("ok", call("get", id="X")), exchange("ok")
    plant_runs(repo.path, {"s": [[bad, good], [bad, good], [bad, bad]]})
    assert repo.report("eval")["verdict"] == "go"
    repo.write("skillguard.toml", f"[evals]\n{setting}\n")
    assert rules_in(repo.report("eval"), "error") == ["evals-below-gate"]


def test_a_stale_recording_says_what_changed_and_counts_for_nothing(repo):
    path = "skills/forms/evals/scenarios.yaml"
    repo.skill("forms")
    write_scenarios(repo, ONE, path)
    plant_runs(repo.path, {"s": answers("right")}, path)
    write_scenarios(repo, ONE.replace("right", "righ"), path)
    assert entry_of(repo.report("eval"), "s")["status"] == "passed"
    repo.skill("forms", body="# Other steps\n")
    write_scenarios(repo, ONE.replace("q,", "r,"), path)
    report = repo.report("eval", "skills/forms/SKILL.md")
    entry = entry_of(report, "s")
    assert entry["changed"] == ["the queries changed", "the skill changed"]
    assert (entry["evidence"], report["evals"]["success_rate"]) == ("not-tested", None)
    assert (report["verdict"], repo.report("eval", "--strict")["verdict"]) == ("go", "no-go")


def test_changed_wording_is_no_regression_and_a_significant_drop_is(repo):
    many(repo, right=12)
    repo.commit()
    many(repo, right=12, wording="Quite right!")
    report = repo.report("eval", "--base", "main")
    assert report["findings"] == []
    assert report["evals"]["comparisons"][0]["tests"][0]["difference"] == "same"
    many(repo, right=10)
    assert rules_in(repo.report("eval", "--base", "main")) == ["scenario-failed"]
    assert "too few cases to tell" in repo.run("eval", "--base", "main").stdout
    many(repo, right=5)
    (finding,) = findings_of(repo.report("eval", "--base", "main"), "behaviour-regressed")
    assert finding["new"]
    assert "7 stopped succeeding and 0 started (McNemar, p = 0.016)" in finding["message"]


def test_an_old_failure_does_not_block_even_when_its_file_moves(repo):
    many(repo, right=11)
    repo.commit()
    (repo.path / "moved").mkdir()
    repo.git("mv", "scenarios.yaml", "recordings", "moved")
    report = repo.report("eval", "--base", "main")
    assert (report["verdict"], rules_in(report)) == ("go", ["scenario-failed"])


def test_without_scipy_a_comparison_is_one_line(repo):
    many(repo, right=12)
    repo.commit()
    many(repo, right=5)
    result = bare("check", "--base", "main", cwd=repo.path)
    assert (result.returncode, result.stderr) == (1, b"")
    assert result.stdout.count(b"SciPy") == 1


def test_a_skill_that_makes_things_worse_is_reported(repo):
    path = "skills/forms/evals/scenarios.yaml"
    repo.skill("forms")
    names = [f"s{n}" for n in range(6)]
    listed = ", ".join(f"{{name: {name}, query: q, answer: right}}" for name in names)
    write_scenarios(repo, f"scenarios: [{listed}]", path)
    plant_runs(
        repo.path, dict.fromkeys(names, answers("no")), path, dict.fromkeys(names, answers("right"))
    )
    assert "skill-harms" in rules_in(repo.report("eval"))


def test_other_peoples_files_are_never_errors(repo):
    for name in "abc":
        repo.skill(name)
    repo.write("skills/a/evals/evals.json", {"evals": [{"prompt": "p", "expectations": ["e"]}]})
    repo.write("skills/b/evals/evals.json", [{"query": "q", "should_trigger": True}])
    repo.write("skills/c/evals/evals.json", "{broken")
    repo.write("app/evals.json", "{broken")
    repo.write("scenarios/load.yaml", "scenarios:\n  - name: load\n    query: q\n")
    repo.write("scenarios/chart.yaml", "{{ broken")
    report = repo.report("eval", "--strict")
    assert report["verdict"] == "go"
    assert [(e["name"], e["evidence"]) for e in report["scenarios"]] == [("eval-1", "not-tested")]
    assert [gap["paths"] for gap in report["not_tested"]] == [["skills/a/evals/evals.json"]]
    assert [finding["path"] for finding in report["findings"]] == ["skills/c/evals/evals.json"]


def test_a_scenario_file_without_its_marker_does_not_vanish(repo):
    repo.write("new.yaml", ONE)
    write_scenarios(repo, ONE)
    plant_runs(repo.path, {"s": answers("right")})
    repo.write("scenarios.yaml", "")
    for arguments, path in (([], "scenarios.yaml"), (["new.yaml"], "new.yaml")):
        (finding,) = repo.report("eval", *arguments)["findings"]
        assert (finding["path"], "skillguard_scenarios: 1" in finding["help"]) == (path, True)


def test_an_unrecorded_or_unjudged_scenario_blocks_only_when_strict(repo):
    write_scenarios(repo, "scenarios: [{name: s, query: q, expectations: [It is kind]}]")
    for kind in ("scenarios", "judges"):
        report = repo.report("eval")
        assert (report["verdict"], report["not_tested"][0]["kind"]) == ("go", kind)
        assert repo.report("eval", "--strict")["verdict"] == "no-go"
        plant_runs(repo.path, {"s": answers("Hello")})


@pytest.mark.parametrize(
    ("old", "new"), [('"answer": "right"', '"answer": 5'), ('"turns"', '"t"'), ("[{", "[7, {")]
)
def test_a_damaged_recording_is_a_finding_and_other_files_still_count(repo, old, new):
    for path in ("a.yaml", "b.yaml"):
        write_scenarios(repo, ONE, path)
        plant_runs(repo.path, {"s": answers("right")}, path)
    repo.write("recordings/a.runs.jsonl", repo.read("recordings/a.runs.jsonl").replace(old, new))
    report = repo.report("eval")
    assert [(f["rule"], f["line"]) for f in report["findings"]] == [("file-invalid", 2)]
    assert [entry["path"] for entry in report["scenarios"]] == ["b.yaml"]


def test_the_areas_without_tests_leave_out_servers_where_there_is_none(repo):
    repo.skill("forms")
    assert "No tests yet" not in repo.run("check", "--verbose").stdout
    write_scenarios(repo, ONE)
    plant_runs(repo.path, {"s": answers("right")})
    assert "No tests yet: descriptions, conversations." in repo.run("check", "--verbose").stdout
    assert "No tests yet: conversations. Add first: a scenario with" in repo.run("eval").stdout


def test_the_headline_says_which_failures_were_expected(repo):
    write_scenarios(repo, "scenarios: [{name: s, query: q, answer: right, known_failure: weak}]")
    plant_runs(repo.path, {"s": answers("no")})
    assert "0 of 1 pass, 1 fails as expected" in repo.run("check").stdout
