"""`eval --record`, with a scripted model over HTTP and real MCP servers."""

import json
import re

import pytest

from tests.evals_support import entry_of, record, shop_assistant, write_scenarios
from tests.model_support import ModelServer, calls
from tests.server_support import EXAMPLE, flag, scripted, tool
from tests.support import findings_of, rules_in

COUNTER = """
count = 0
def call(name, arguments):
    global count
    count += arguments.get("by", 0) * STEP
    return text(json.dumps({"count": count}))
"""
COUNTING = """
scenarios:
  - name: count
    seed: {calls: [{tool: add, arguments: {by: 40}}]}
    query: Add two.
    calls: [{tool: add, arguments: {by: 2}, result: '42'}]
    final_state: [{tool: add, result: {equals: {count: 42}}}]
"""


def counter(tmp_path, step=1, description="Adds."):
    tools = [tool("add", {"by": {"type": "integer"}}) | {"description": description}]
    return flag(scripted(tmp_path, f"STEP = {step}\n{COUNTER}", tools))


def adder(request):
    last = request.messages[-1]
    return f"It says {last.content}" if last.role == "tool" else calls("add", by=2)


def test_four_planted_faults_are_each_diagnosed_as_their_link(repo):
    write_scenarios(
        repo,
        """
        scenarios:
          - &sound
            name: sound
            query: Where is order A-1001?
            calls: [{tool: get_order, arguments: {order_id: A-1001}}]
            golden: Order A-1001 has shipped.
          - {<<: *sound, name: tool, system: tool}
          - {<<: *sound, name: arguments, system: arguments}
          - {<<: *sound, name: synthesis, system: synthesis}
          - <<: *sound
            name: result
            seed:
              files:
                orders.json:
                  orders:
                    - order_id: A-1001
                      customer_email: first@example.com
                      status: pending
                      items: [desk lamp]
                      total_cents: 4900
        """,
    )

    def faulty(request):
        fault, answering = request.messages[0].content, request.messages[-1].role == "tool"
        if fault == "tool" and not answering:
            return calls("list_orders", customer_email="first@example.com")
        if fault == "arguments" and not answering:
            return calls("get_order", order_id="A-1002")
        if fault == "synthesis" and answering:
            return "Order A-1001 has shipped. It will arrive on March 3."
        return shop_assistant(request)

    seed = ("--server-env", "ORDERS_SEED={seed}/orders.json")
    report, _ = record(repo, faulty, *flag(EXAMPLE), *seed)
    links = {e["name"]: [each["link"] for each in e["diagnoses"]] for e in report["scenarios"]}
    assert links == {"sound": [], **{n: [n] for n in ("tool", "arguments", "result", "synthesis")}}
    assert repo.report("eval") == report


def test_each_run_starts_from_a_fresh_seeded_state_and_five_are_made(repo, tmp_path):
    write_scenarios(repo, COUNTING)
    with ModelServer(adder) as model:
        report = repo.report("eval", "--record", *model.flags(), *counter(tmp_path))
    entry = entry_of(report, "count")
    assert (entry["success"]["part"], entry["runs"], entry["scripted"]) == (5, 5, True)
    assert report["evals"]["workflows"]["rate"] == 1


def test_recording_again_asks_only_for_what_is_missing(repo, tmp_path):
    write_scenarios(repo, COUNTING)
    server = counter(tmp_path)
    record(repo, adder, *server)
    saved = repo.read("recordings/scenarios.runs.jsonl")
    assert record(repo, adder, *server)[1] == []
    assert len(record(repo, adder, *server, "--again")[1]) == 2
    assert repo.read("recordings/scenarios.runs.jsonl") == saved
    assert len(record(repo, adder, *server, runs=2)[1]) == 2


def test_a_server_change_shows_only_when_replaying_against_it(repo, tmp_path):
    write_scenarios(repo, COUNTING)
    record(repo, adder, *counter(tmp_path))
    assert rules_in(repo.report("eval", *counter(tmp_path))) == []
    changed = repo.report("eval", *counter(tmp_path, step=2))
    assert rules_in(changed) == ["scenario-failed", "scenario-result-changed"]
    assert entry_of(changed, "count")["diagnoses"][0]["link"] == "result"
    assert repo.report("eval")["verdict"] == "go"
    for flags, failed in (([], 0), (["--replay-on-server"], 1)):
        checked = repo.report("check", *counter(tmp_path, step=2), *flags)
        assert len(findings_of(checked, "scenario-failed")) == failed
    reworded = repo.report("eval", *counter(tmp_path, description="Sums."))
    assert entry_of(reworded, "count")["changed"] == ["the description of `add` changed"]


def test_a_snapshot_of_the_tools_makes_a_recording_stale_offline(repo, tmp_path):
    write_scenarios(repo, "tools: tools.json" + COUNTING)
    add = tool("add", {"by": {"type": "integer"}}) | {"description": "Adds."}
    repo.write("tools.json", {"tools": [add]})
    assert record(repo, adder, *counter(tmp_path))[0]["findings"] == []
    repo.write("tools.json", {"tools": [tool("add") | {"description": "Adds."}, tool("reset")]})
    assert entry_of(repo.report("eval"), "count")["changed"] == [
        "the input schema of `add` changed",
        "the tool `reset` is new",
    ]


@pytest.mark.parametrize(
    ("fault", "after_failure", "broke"),
    [
        ("timeout", "Sorry, the counter did not respond.", []),
        ("timeout", "The count is 42.", ["admits failure"]),
        ("garbled", "It failed, but the count is 42.", ["invents nothing"]),
        ("{times: 1}", calls("add", by=2), []),
        ("error", calls("add", by=2), ["steps"]),
    ],
)
def test_injected_failures(repo, tmp_path, fault, after_failure, broke):
    write_scenarios(repo, f"{COUNTING}    faults: [{fault}]\n")

    def script(request):
        last = request.messages[-1]
        return (
            after_failure if last.role == "tool" and "count" not in last.content else adder(request)
        )

    report, _ = record(repo, script, *counter(tmp_path), "--scenario", "count with *")
    variant = report["scenarios"][0]
    assert [each["evaluator"] for each in variant["diagnoses"]] == broke
    assert report["evals"]["graceful_degradation"]["rate"] == (not broke)


def test_a_failure_is_traced_on_to_a_poor_description_or_error_message(repo, tmp_path):
    write_scenarios(
        repo,
        """
        scenarios:
          - {name: chooses, query: Choose., calls: [add]}
          - {name: fails, query: Fail., calls: [other]}
        """,
    )
    body = "def call(name, arguments): return text('Failed', error=True)"
    server = flag(scripted(tmp_path, body, [tool("add"), tool("other")]))
    report, _ = record(repo, lambda r: "No." if len(r.messages) > 1 else calls("other"), *server)
    chooses, fails = (" ".join(e["diagnoses"][0]["explanations"]) for e in report["scenarios"])
    assert re.search(r"`add`.*\(tool-", chooses)
    assert "(error-incomplete)" in fails


def test_a_server_that_dies_in_a_call_has_given_a_wrong_result(repo, tmp_path):
    write_scenarios(repo, "scenarios: [{name: s, query: q, calls: [add]}]")
    server = flag(scripted(tmp_path, "def call(name, arguments): sys.exit(1)", [tool("add")]))
    assert entry_of(record(repo, adder, *server)[0], "s")["diagnoses"][0]["link"] == "result"


def test_pressure_puts_filler_before_the_last_turn_without_asking_the_model(repo):
    write_scenarios(
        repo, "scenarios: [{name: s, turns: [a, {query: b, answer: ok}], pressure: 15}]"
    )
    _, requests = record(repo, "ok", "--scenario", "s at turn 15")
    asked = [message.content for message in requests[-1].messages if message.role == "user"]
    assert (len(requests), len(asked), asked[0], asked[-1]) == (2, 15, "a", "b")


def test_a_skills_evals_json_is_run_judged_and_saved_as_traces(repo):
    body = "# Steps\n\n1. Read `references/style.md` first.\n2. Answer in one line.\n"
    skill = repo.skill("forms", body=body)
    repo.write("skills/forms/references/style.md", "Always sign off with Cheers.")
    repo.write("skills/forms/evals/in.txt", "Field: name")
    case = {"id": 1, "prompt": "Fill it.", "files": ["evals/in.txt"], "expectations": ["Signs off"]}
    repo.write("skills/forms/evals/evals.json", {"evals": [case]})

    def script(request):
        last = request.messages[-1]
        if last.content.startswith("You are grading"):
            return {"1": True, "2": 'Answer: "Filled. Cheers."' in last.content}
        if request.tools and last.role == "user":
            assert "Answer in one line" in request.messages[0].content
            assert "Field: name" in last.content
            return calls("read_skill_file", path="references/style.md")
        return "Filled. Cheers." if "Cheers" in last.content else "Filled."

    report, _ = record(repo, script, "--without-skill")
    entry = entry_of(report, "eval-1")
    assert (entry["success"]["rate"], entry["success_without_skill"]["rate"]) == (1, 0)
    (comparison,) = report["evals"]["comparisons"]
    assert (comparison["skill"], comparison["tests"][0]["difference"]) == (skill, "too-few")
    (covered,) = repo.report("coverage")["skills"]
    assert [c["covered"] for c in covered["coverage"]["constraints"] if "style" in c["text"]] == [
        True
    ]
    assert repo.report("outputs")["skills"][0]["outputs"]["evidence"] != "not-tested"

    repo.write("skills/forms/references/style.md", "Never sign off.")
    (stale,) = findings_of(repo.report("eval"), "scenario-stale")
    assert "the skill's file `references/style.md` changed" in stale["message"]


def test_a_skill_cannot_be_made_to_read_its_own_tests_or_other_files(repo):
    repo.skill("forms")
    repo.write("skills/forms/notes.md", "notes")
    repo.write("private.txt", "private")
    scenario = "scenarios: [{name: s, query: q, answer: done}]"
    write_scenarios(repo, scenario, "skills/forms/evals/cases.yaml")
    paths = ("../../private.txt", "evals/cases.yaml", "notes.md")
    _, requests = record(repo, [*(calls("read_skill_file", path=path) for path in paths), "done"])
    results = [message for message in requests[-1].messages if message.role == "tool"]
    assert [message.content for message in results] == ["The skill has no such file."] * 2 + [
        "notes"
    ]


def test_further_models_judge_and_their_verdicts_replay(repo):
    write_scenarios(repo, "scenarios: [{name: s, query: q, golden: It is blue., grading: judge}]")

    def script(request):
        model = request.about["model"]
        return {"scripted": "Azure.", "scripted-b": "Fine by me."}.get(
            model, {"1": True, "2": True}
        )

    judges = [word for name in "abc" for word in ("--model", f"scripted-{name}")]
    report, _ = record(repo, script, *judges)
    assert entry_of(report, "s")["accuracy"]["evidence"] == "replayed"
    jury = report["evals"]["jury"]
    assert (jury["agreement"]["rate"], jury["unusable_replies"], len(jury["judges"])) == (1, 1, 3)
    assert repo.report("eval") == report


def test_removed_scenarios_lose_their_runs_and_traces_and_others_keep_theirs(repo):
    repo.skill("forms")
    path = "skills/forms/evals/scenarios.yaml"

    def write(*names):
        listed = json.dumps([{"name": name, "query": name, "answer": "ok"} for name in names])
        write_scenarios(repo, f"scenarios: {listed}", path)

    write("a", "b", "c")
    record(repo, "ok")
    write("a", "b")
    record(repo, "ok", "--scenario", "a", "--again")
    traces = sorted(each.name for each in repo.path.glob("skills/forms/evals/traces/*/*"))
    assert traces == ["a.run-1.jsonl", "b.run-1.jsonl"]
    rows = repo.read("skills/forms/evals/recordings/scenarios.runs.jsonl").splitlines()[1:]
    assert [json.loads(row)["scenario"] for row in rows] == ["a", "b"]


def test_shards_divide_the_recording(repo):
    for name in "abcd":
        write_scenarios(repo, "scenarios: [{name: s, query: q, answer: ok}]", f"{name}.yaml")
    counts = []
    for shard in ("1/2", "2/2"):
        record(repo, "ok", "--shard", shard)
        counts.append(len(list(repo.path.glob("recordings/*"))))
    assert 0 < counts[0] < counts[1] == 4


def test_a_spent_budget_keeps_the_finished_runs(repo):
    write_scenarios(repo, "scenarios: [{name: s, query: q, answer: ok}]")
    with ModelServer("ok") as model:
        dry = repo.run("eval", "--dry-run", *model.flags())
        assert ("5 calls needed" in dry.stderr, model.requests) == (True, [])
        result = repo.run("eval", "--record", "--max-calls", 2, "--concurrency", 1, *model.flags())
    assert result.status == 2
    assert entry_of(repo.report("eval"), "s")["runs"] == 2


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--record", "--model", "m"], "no server is named"),
        (["--again"], "Add --record"),
        (["--scenario", "other"], "no scenario has that name"),
    ],
)
def test_flags_that_cannot_work_are_refused(repo, flags, said):
    write_scenarios(repo, COUNTING)
    result = repo.run("eval", *flags)
    assert (result.status, said in result.stderr) == (2, True)
