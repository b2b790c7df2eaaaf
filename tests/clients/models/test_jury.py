import pytest

from skillguard.clients.models.chat import ChatRequest, prompt
from skillguard.clients.models.jury import Jury, majority
from skillguard.clients.models.models import Models
from tests.model_support import ScriptedProvider

QUESTION = ChatRequest(prompt("Is it so?"))


def judges(**scripts):
    return Models([ScriptedProvider(script, name) for name, script in scripts.items()]).unsaved()


def vote(answer):
    return answer.get("so")


def test_a_judge_with_no_usable_answer_abstains_and_is_named():
    poll = Jury(judges(a={"so": True}, b="Hard to say.", c={"so": False})).ask(QUESTION, vote)
    assert (poll.by_judge, poll.unusable) == ({"a": [True], "c": [False]}, ("b",))


def test_every_recorded_run_counts_unless_a_number_is_given():
    askers = judges(a=[{"so": True}, "?", {"so": False}])
    Jury(askers, runs=3).ask(QUESTION, vote)
    assert sorted(Jury(askers, runs=None).ask(QUESTION, vote).ballots) == [False, True]
    assert len(Jury(askers, runs=1).ask(QUESTION, vote).ballots) <= 1


@pytest.mark.parametrize(
    ("votes", "winner"), [("aab", "a"), ("ab", None), ("abca", None), ("", None)]
)
def test_a_majority_is_more_than_half(votes, winner):
    assert majority(votes) == winner
