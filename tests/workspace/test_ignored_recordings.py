from tests.evals_support import exchange, plant_runs, write_scenarios
from tests.support import findings_of

SKILL = "---\nname: rooms\ndescription: Books rooms. Use when asked for a room.\n---\nBook it.\n"
ROUTING = "rooms/evals/recordings/triggers.jsonl"


def ignored(report):
    return [finding["path"] for finding in findings_of(report, "recording-ignored")]


def test_a_recording_that_git_ignores_is_reported(repo):
    repo.write("rooms/SKILL.md", SKILL)
    repo.write(ROUTING, "")
    write_scenarios(repo, "scenarios: [{name: s, query: q, answer: right}]")
    plant_runs(repo.path, {"s": [[exchange("right")]]})
    repo.commit()
    repo.write(".gitignore", "*.jsonl\n")
    assert ignored(repo.report("check")) == []
    repo.git("rm", "-q", "--cached", ROUTING, "recordings/scenarios.runs.jsonl")
    assert ignored(repo.report("check")) == ["recordings/scenarios.runs.jsonl", ROUTING]
    assert ignored(repo.report("eval")) == ["recordings/scenarios.runs.jsonl"]
