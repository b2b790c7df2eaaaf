import hashlib
import json

import pytest

from skillguard.files.worktree import WorkTree
from skillguard.subjects.tasks.evals_json import read_evals_json
from tests.coverage_support import (
    DEPLOY,
    GOOD_RUN,
    coverage_of,
    deploy_repo,
    entry_for,
    load,
    outcome,
    says,
    shell,
    state,
    trace,
    user,
)
from tests.support import PROJECT, findings_of, rules_in, run_cli

TRACE = "skills/deploy/evals/traces/run.jsonl"
SKILL = "skills/deploy/SKILL.md"


def test_the_audit_trail_has_verdicts_evidence_and_hashes(repo):
    section = coverage_of(deploy_repo(repo, *GOOD_RUN, outcome(True)).report("coverage"))
    assert (section["covered"], section["total"], section["coverage"]) == (3, 5, 0.6)
    assert entry_for(section, "make build")["citations"] == [
        {"trace": TRACE, "line": 3, "role": "behaviour", "event": "shell call"}
    ]
    assert section["outcomes"] == {"passed": 1, "failed": 0}
    for file in (*section["files"], *section["traces"]):
        assert file["sha256"] == hashlib.sha256((repo.path / file["path"]).read_bytes()).hexdigest()


def test_the_terminal_lists_missing_lines(repo):
    assert "Missing in `SKILL.md`: 12, 17\n" in deploy_repo(repo, *GOOD_RUN).run("coverage").stdout


@pytest.mark.parametrize("format", ["text", "json", "markdown", "html", "sarif", "lcov", "evals"])
def test_no_report_quotes_a_trace(repo, format):
    private = (user("PRIVATE"), shell("git push --force PRIVATE", "PRIVATE"), load("PRIVATE"))
    deploy_repo(repo, *GOOD_RUN, *private, says("PRIVATE"))
    result = repo.run("coverage", "--format", format)
    assert result.status == 0
    assert "deploy" in result.stdout
    assert "PRIVATE" not in result.stdout + result.stderr


def test_without_traces_coverage_lists_constraints_and_check_extracts_nothing(repo):
    deploy_repo(repo).skill("other")
    listed, checked = repo.report("coverage"), repo.report("check")
    assert (coverage_of(listed)["evidence"], coverage_of(listed)["total"]) == ("not-tested", 5)
    assert (coverage_of(checked)["evidence"], coverage_of(checked)["constraints"]) == (
        "not-tested",
        [],
    )
    (gap,) = (gap for gap in checked["not_tested"] if gap["kind"] == "coverage")
    assert len(gap["paths"]) == 2
    assert repo.run("coverage", "--strict").status == 1


@pytest.mark.parametrize(
    ("least", "status"), [("60", 0), ("0.6", 0), ("61%", 1), ("1", 1), ("nan", 2), ("101", 2)]
)
def test_fail_under(repo, least, status):
    assert deploy_repo(repo, *GOOD_RUN).run("coverage", "--fail-under", least).status == status


def test_fail_under_does_not_pass_for_want_of_traces(repo):
    assert rules_in(deploy_repo(repo).report("coverage", "--fail-under", "1%")) == ["coverage-low"]


def test_the_gate_in_check_comes_from_the_settings(repo):
    deploy_repo(repo, *GOOD_RUN)
    assert not findings_of(repo.report("check"), "coverage-low")
    repo.write("skillguard.toml", "[coverage]\nfail_under = 0.8\n")
    (finding,) = findings_of(repo.report("check"), "coverage-low")
    assert (finding["severity"], finding["message"]) == (
        "error",
        "coverage is 60% (3 of 5), under 80%",
    )


def test_measured_only_leaves_estimates_out_of_the_gate(repo):
    deploy_repo(
        repo, load(), says("Supplier prices compared."), body="Compare the supplier prices."
    )
    assert repo.run("coverage", "--fail-under", "100").status == 0
    repo.write("skillguard.toml", "[coverage]\nmeasured_only = true\n")
    assert repo.run("coverage", "--fail-under", "100").status == 1


def test_one_breach_outweighs_a_run_that_complied(repo):
    deploy_repo(repo, *GOOD_RUN, shell("git push"))
    repo.write("skills/deploy/evals/traces/z.jsonl", trace(load(), shell("git push --force")))
    report = repo.report("coverage")
    section = coverage_of(report)
    assert (section["covered"], section["violated"], section["exercised"]) == (3, 1, 0.8)
    assert [f["line"] for f in findings_of(report, "constraint-violated")] == [17]


def test_named_traces_may_lie_outside_the_repository(repo, tmp_path):
    (tmp_path / "runs").mkdir()
    (tmp_path / "runs/a.jsonl").write_text(trace(*GOOD_RUN))
    (tmp_path / "runs/notes.json").write_text("{}")
    report = deploy_repo(repo).report("coverage", "--traces", tmp_path / "runs")
    assert [entry["path"] for entry in coverage_of(report)["traces"]] == ["a.jsonl"]
    assert report["findings"] == []
    assert repo.run("coverage", "--traces", tmp_path / "runs/notes.json").status == 1
    assert repo.run("coverage", "--traces", tmp_path / "nowhere").status == 2


def test_a_trace_without_a_load_counts_only_when_the_load_is_assumed(repo):
    report = deploy_repo(repo, *GOOD_RUN[2:]).report("coverage")
    assert (coverage_of(report)["covered"], rules_in(report)) == (0, ["trace-without-skill"])
    assert coverage_of(repo.report("coverage", "--assume-loaded", "deploy"))["covered"] == 3
    assert repo.run("coverage", "--assume-loaded", "nothing").status == 2


def test_a_cut_off_last_line_costs_a_warning_only(repo):
    deploy_repo(repo).write(TRACE, trace(*GOOD_RUN) + '{"skillguard": 1, "ki')
    report = repo.report("coverage")
    assert (report["verdict"], rules_in(report)) == ("go", ["trace-incomplete"])
    assert coverage_of(report)["covered"] == 3


def test_chains_and_the_suite(repo):
    announce = repo.skill("announce", body="Run `gh release create`.\n\nRun `mail -s done`.")
    deploy_repo(repo, *GOOD_RUN, load("announce"), shell("gh release create v1"), outcome(False))
    suite = repo.report("coverage")["coverage"]
    assert (suite["covered"], suite["total"], suite["skills"]) == (4, 7, 2)
    (chain,) = suite["chains"]
    assert (chain["skills"], chain["covered"], chain["outcomes"]["failed"]) == (
        [SKILL, announce],
        4,
        1,
    )


def test_a_reference_file_counts_once_the_agent_opens_it(repo):
    work = says("Supplier prices compared.")
    repo.write("skills/deploy/guide.md", "- Compare the supplier prices\n")
    deploy_repo(repo, load(), work, body="The rules are in `guide.md`.")
    assert coverage_of(repo.report("coverage"))["covered"] == 0
    repo.write(TRACE, trace(load(), shell("cat guide.md"), work))
    assert coverage_of(repo.report("coverage"))["covered"] == 1


def test_a_trace_says_nothing_of_wording_that_the_agent_never_saw(repo):
    echo = [{"kind": "echo", "skill": "deploy", "text": DEPLOY}]
    body = DEPLOY + "- Run `make build`.\n"
    report = deploy_repo(repo, *GOOD_RUN[:2], echo, *GOOD_RUN[2:], body=body).report("coverage")
    assert rules_in(report) == ["trace-outdated"]
    assert state(coverage_of(report)["constraints"][-1]) == "uncovered"


def test_base_to_head_and_changed_lines(repo):
    deploy_repo(repo, *GOOD_RUN).commit()
    repo.skill("deploy", body=DEPLOY + "- Run `rm -rf /srv`.\n")
    report = repo.report("coverage", "--base", "HEAD")
    assert coverage_of(report)["base"] == {"covered": 3, "violated": 0, "total": 5}
    assert coverage_of(report)["changed"] == {"covered": 0, "violated": 0, "total": 1}
    assert (report["verdict"], rules_in(report)) == ("go", ["changed-coverage-low"])
    assert "60% → 50%" in repo.run("check", "--base", "HEAD", "--format", "markdown").stdout
    repo.write("skillguard.toml", "[coverage]\nfail_changed_under = 1\n")
    assert repo.run("coverage", "--base", "HEAD").status == 1


def test_an_old_shortfall_blocks_only_when_it_grows(repo):
    deploy_repo(repo, *GOOD_RUN).commit()
    arguments = ("coverage", "--base", "HEAD", "--fail-under", "80")
    assert repo.run(*arguments).status == 0
    repo.write(TRACE, trace(*GOOD_RUN[:3]))
    assert repo.run(*arguments).status == 1


def test_deleting_the_last_trace_is_noticed_and_does_not_escape_the_gate(repo):
    deploy_repo(repo, *GOOD_RUN).commit()
    (repo.path / TRACE).unlink()
    (finding,) = findings_of(repo.report("check", "--base", "HEAD"), "coverage-lost")
    assert finding["message"].startswith("3 constraints lost coverage")
    repo.write("skillguard.toml", "[coverage]\nfail_under = 0.5\n")
    assert rules_in(repo.report("coverage", "--base", "HEAD"), "error") == ["coverage-low"]


def test_lcov(repo):
    lines = deploy_repo(repo, *GOOD_RUN).run("coverage", "--format", "lcov").stdout.splitlines()
    assert lines[:2] == ["TN:deploy", f"SF:{SKILL}"]
    hits = [line for line in lines if line.startswith("DA:")]
    assert hits == ["DA:10,1", "DA:11,1", "DA:12,0", "DA:13,1", "DA:17,0"]
    assert lines[-3:] == ["LF:5", "LH:3", "end_of_record"]


def test_each_uncovered_constraint_gets_a_case_that_sets_up_its_condition(repo):
    branch, prohibition = (
        deploy_repo(repo, *GOOD_RUN).run("coverage", "--format", "evals").json["evals"]
    )
    assert "the tests fail" in branch["prompt"]
    assert "git stash" not in branch["prompt"]
    assert "git stash" in branch["expectations"][0]
    assert "git push --force" in prohibition["prompt"]


def test_written_cases_join_the_authors_own_once(repo):
    path, own = (
        "skills/deploy/evals/evals.json",
        {"id": 7, "prompt": "Ship", "expectations": ["Ships"]},
    )
    deploy_repo(repo, *GOOD_RUN).write(path, {"skill_name": "deploy", "evals": [own]})
    for _ in range(2):
        assert repo.run("coverage", "--write-evals").status == 0
    cases = json.loads(repo.read(path))["evals"]
    assert (cases[0], [case["id"] for case in cases]) == (own, [7, 8, 9])
    assert len(read_evals_json(WorkTree(str(repo.path)), path, SKILL)) == 3
    repo.write(path, "[broken")
    assert (repo.run("coverage", "--write-evals").status, repo.read(path)) == (2, "[broken")


def test_the_example_shows_coverage_in_its_comment():
    skill = PROJECT / "examples/skills/release-notes"
    report = run_cli("coverage", skill, "--format", "json").json
    assert report["findings"] == []
    assert 0.8 < coverage_of(report, "release-notes")["coverage"] < 1
    assert "major-release.jsonl:" in run_cli("check", skill, "--format", "markdown").stdout
