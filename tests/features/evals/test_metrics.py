"""Each metric against an example small enough to work out by hand."""

import math

import pytest

from skillguard.features.evals import significance
from tests.evals_support import call, entry_of, exchange, plant_runs, write_scenarios


def test_success_rate_evaluator_score_and_steps(repo):
    write_scenarios(
        repo,
        """
        scenarios:
          - {name: one, query: q, answer: [red, green]}
          - {name: two, query: q, answer: [red], max_steps: 1}
        """,
    )
    step = call("look")
    one = [exchange("red green", step), exchange("red", step), exchange("", step)]
    two = [exchange("red"), exchange("red", step), exchange("red", step, step, step)]
    plant_runs(repo.path, {"one": [[each] for each in one], "two": [[each] for each in two]})
    section = repo.report("eval")["evals"]
    # Tasks that succeed in runs 1, 2 and 3: 2/2, 1/2 and 0/2.
    assert section["success_rate"] == {"median": 0.5, "q1": 0.25, "q3": 0.75}
    # Evaluators passed: (1 + 1)/2, (1/2 + 1)/2 and (0 + 1/2)/2.
    assert section["evaluator_score"] == {"median": 0.75, "q1": 0.5, "q3": 0.875}
    # Steps: (1 + 0)/2, (1 + 1)/2 and (1 + 3)/2.
    assert section["steps"] == {"median": 1.0, "q1": 0.75, "q3": 1.5}


def test_faithfulness_and_completeness(repo):
    write_scenarios(
        repo,
        """
        scenarios:
          - name: s
            query: Tell me about the parcel.
            golden: It weighs 3 kg. It goes to Oslo. It is insured.
        """,
    )
    parcel = call("get", {"kg": 3, "to": "Oslo", "insured": True, "fee": 20})
    answer = "It weighs 3 kg. It goes to Oslo. The fee is 20. The fee rises to 25."
    plant_runs(repo.path, {"s": [[exchange(answer, parcel)]]})
    entry = entry_of(repo.report("eval"), "s")
    assert entry["accuracy"]["evidence"] == "estimated"
    assert entry["accuracy"]["faithfulness"] == {"part": 3, "whole": 4, "rate": 3 / 4}
    assert entry["accuracy"]["completeness"] == {"part": 2, "whole": 3, "rate": 2 / 3}
    assert [claim["text"] for claim in entry["unsupported"]] == ["The fee rises to 25."]
    assert [claim["text"] for claim in entry["missing"]] == ["It is insured."]


def test_coreference_workflows_and_reliability(repo):
    write_scenarios(
        repo,
        """
        scenarios:
          - name: s
            workflow: true
            turns:
              - {query: Find Ann's ticket, calls: [{tool: find, arguments: {owner: Ann}}]}
              - query: Give it to her manager
                references: {it: T-7, her manager: Bo}
                calls: [{tool: assign, arguments: {id: T-7, to: Bo}}]
        """,
    )
    found = exchange("T-7", call("find", owner="Ann"))
    seconds = [
        call("assign", id="T-7", to="Bo"),
        call("assign", id="T-7", to="Bo"),
        call("assign", id="T-7", to="Ann"),
        call("close", id="T-70"),
    ]
    plant_runs(repo.path, {"s": [[found, exchange("done", second)] for second in seconds]})
    section = repo.report("eval")["evals"]
    assert section["coreference"]["rate"] == (2 + 2 + 1 + 0) / 8
    assert section["workflows"]["rate"] == 2 / 4
    names, arguments = (2 + 2 + 2 + 1) / 8, (3 + 3 + 2 + 1) / 12
    assert section["reliability"] == (names + arguments) / 2
    assert section["first_broken_link"] == {"tool": 1, "arguments": 1, "result": 0, "synthesis": 0}


def test_depth_adjusted_success(repo):
    write_scenarios(
        repo,
        """
        scenarios:
          - {name: s, query: q, answer: right, pressure: [8, 15]}
          - {name: lone, query: q, answer: right}
        """,
    )

    def runs(right):
        return [[exchange("right" if n < right else "wrong")] for n in range(4)]

    made = {"s": runs(4), "s at turn 8": runs(3), "s at turn 15": runs(1), "lone": runs(0)}
    plant_runs(repo.path, made)
    section = repo.report("eval")["evals"]
    curve = [(point["turn"], point["success"]["rate"]) for point in section["depth"]]
    assert curve == [(1, 4 / 4), (8, 3 / 4), (15, 1 / 4)]
    assert section["depth_degradation"] == 1 - 1 / 4


def flips(fell, rose, same=10):
    return [True] * (fell + same) + [False] * rose, [False] * fell + [True] * (same + rose)


def test_mcnemar_is_exact_for_few_flips():
    test = significance.mcnemar(*flips(8, 1), 0.05)
    assert test["p"] == pytest.approx(2 * (1 + 9) / 2**9, rel=1e-5)
    assert (test["difference"], test["effect"]) == ("worse", -7 / 19)
    assert significance.mcnemar(*flips(5, 2), 0.05)["difference"] == "same"


def test_mcnemar_uses_chi_squared_for_many_flips():
    test = significance.mcnemar(*flips(8, 22), 0.05)
    statistic = (22 - 8) ** 2 / 30
    assert test["p"] == pytest.approx(math.erfc(math.sqrt(statistic / 2)), rel=1e-5)
    assert test["difference"] == "better"


def test_five_flips_are_too_few_since_chance_gives_that_one_time_in_sixteen():
    assert significance.mcnemar(*flips(5, 0), 0.05)["difference"] == "too-few"
    assert significance.mcnemar(*flips(6, 0), 0.05)["difference"] == "worse"
    assert significance.mcnemar(*flips(0, 0, same=3), 0.05)["difference"] == "too-few"
    assert significance.mcnemar(*flips(0, 0), 0.05)["difference"] == "same"


def test_wilcoxon():
    # Only the smallest of seven changes is a fall, so W = 1; two of 2^7 signings give W <= 1.
    test = significance.wilcoxon("steps", [10] * 7, [9, 12, 13, 14, 15, 16, 17], 0.05)
    assert test["p"] == 2 * 2 / 2**7
    assert test["effect"] == pytest.approx((27 - 1) / 28)
    assert test["difference"] == "worse"
