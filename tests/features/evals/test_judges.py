import re

import pytest

from skillguard.clients.models.models import Models
from skillguard.features.evals.grade import Share
from skillguard.features.evals.judges import Bench
from skillguard.subjects.tasks.model import Turn
from tests.evals_support import call, exchange, failures, grade
from tests.model_support import ScriptedProvider

TURN = Turn("Where is it?", golden="It has shipped.", expectations=("It is polite.",))
MADE = exchange("It shipped on Monday.", call("get", {"status": "shipped"}))


def judge(name, *rejected, claims=("It shipped.", "That was on Monday.")):
    """Holds every numbered statement true, except those that contain a `rejected` word."""

    def script(request):
        text = request.messages[-1].content
        if text.startswith("Split"):
            return {"claims": list(claims)}
        statements = re.findall(r"^(\d+)\. (.*)", text, re.M)
        return {n: not any(word in line for word in rejected) for n, line in statements}

    return ScriptedProvider(script, name)


def judged(*providers, turn=TURN):
    return grade(turn, MADE, Bench(Models(providers).unsaved()))


def test_the_majority_decides_each_claim_and_agreement_is_counted():
    graded = judged(judge("a", "Monday"), judge("b", "Monday"), judge("c", "polite"))
    (turn,) = graded.turns
    assert failures(graded) == ["faithfulness"]
    assert turn.accuracy.evidence == "replayed"
    assert [claim.holds for claim in turn.accuracy.made] == [True, False]
    # Five statements and three pairs of judges; c differs from each of the others on two.
    assert turn.jury.agreement == Share(15 - 4, 15)


def test_a_tie_is_not_a_pass():
    assert failures(judged(judge("a"), judge("b", "polite"))) == ["expectation"]


def test_claims_count_for_nothing_if_the_answer_misses_the_query():
    graded = judged(judge("a", "addresses"))
    assert failures(graded) == ["eligibility"]
    assert graded.turns[0].accuracy.made == ()


@pytest.mark.parametrize(
    "ballot", ["Looks good!", {"1": True}, dict.fromkeys("12345", "maybe"), ""]
)
def test_an_unusable_reply_is_not_graded(ballot):
    broken = [{"claims": ["It shipped.", "That was on Monday."]}, ballot]
    alone = judged(ScriptedProvider(broken, "a"))
    assert alone.success is None
    assert alone.turns[0].jury.unusable == ("a",)
    assert judged(ScriptedProvider(broken, "a"), judge("b")).success is True


def test_a_judge_that_finds_no_claims_in_a_statement_has_not_graded_it():
    assert judged(judge("a", claims=())).success is None


def test_without_a_judge_expectations_and_judged_answers_stay_open():
    assert judged(turn=Turn("q", expectations=("It is polite.",))).success is None
    assert judged(turn=Turn("q", golden="It shipped.", judged=True)).success is None
