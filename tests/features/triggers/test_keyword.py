import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillguard.features.triggers.keyword import KeywordRouter, plain
from tests.triggers_support import in_memory


def router_of(*skills, whole_words=False):
    return KeywordRouter(skills, lambda _: whole_words)


@pytest.mark.parametrize(
    ("query", "substring", "whole"),
    [
        ("set a STOP-LOSS", True, True),
        ("set a stop loss", True, True),
        ("a brisk walk", True, False),
        ("brisk, but a risk", True, True),
        ("stop loss in paper trading", False, False),
        ("stoploss", False, False),
        ("", False, False),
    ],
)
def test_firing(query, substring, whole):
    skill = in_memory("a", triggers="stop-loss, risk", anti_triggers="Paper Trading")
    assert router_of(skill).answer(skill.path, query).fired == substring
    assert router_of(skill, whole_words=True).answer(skill.path, query).fired == whole


def test_a_rival_takes_a_query_only_when_it_matches_as_many_triggers():
    own, rival = in_memory("a", triggers="merge, pdf"), in_memory("b", triggers="merge")
    router = router_of(own, rival)
    assert router.answer(own.path, "merge a pdf").winner is None
    assert router.answer(own.path, "merge these").winner == rival.path


def test_a_copy_for_another_client_is_no_rival():
    own = in_memory("a", triggers="merge")
    copy = own._replace(path=".claude/skills/a/SKILL.md")
    assert router_of(own, copy).answer(own.path, "merge").winner is None


PHRASES = st.lists(st.text("abB- ", min_size=1, max_size=6), max_size=3)


@given(
    st.lists(st.tuples(PHRASES, PHRASES), max_size=5), st.text("abA- ", max_size=14), st.booleans()
)
def test_the_index_finds_what_trying_every_skill_finds(lists, query, whole_words):
    skills = [in_memory(f"s{n}", triggers=t, anti_triggers=a[:1]) for n, (t, a) in enumerate(lists)]
    router = router_of(*skills, whole_words=whole_words)
    found = list(router.firing(query))
    assert {path for path, _ in found} == {
        s.path for s in skills if router.alone(s.path, query).fired
    }
    strengths = [len(set(map(plain, hits))) for _, hits in found]
    assert strengths == sorted(strengths, reverse=True)
