from hypothesis import given
from hypothesis import strategies as st

from skillguard.features.triggers.index import LexicalIndex
from skillguard.features.triggers.lexical import LexicalRouter
from skillguard.features.triggers.listing import listed, listing
from tests.triggers_support import FORMS, PDF, SQL, in_memory

SKILLS = [in_memory("pdf", PDF), in_memory("forms", FORMS), in_memory("sql", SQL)]


def ask(query, skills=SKILLS):
    return LexicalRouter(LexicalIndex(listing(skills))).answer(skills[0].path, query)


def test_the_best_described_skill_fires():
    assert ask("merge two PDF files").fired
    lost = ask("sign the visa form in this PDF")
    assert (lost.fired, lost.winner) == (False, "skills/forms/SKILL.md")
    assert "visa" in lost.winner_because


def test_a_rival_and_an_exclusion_each_lower_the_score():
    query = "rotate the pages"
    rival = in_memory("scanner", "Rotates pages.")
    assert ask(query, [*SKILLS, rival]).score < ask(query).score
    assert ask("merge spreadsheets").score < ask("merge invoices").score


def test_text_without_spaces_is_matched():
    skills = [in_memory("a", "合并和拆分文档，压缩扫描文件"), in_memory("b", "优化数据库查询")]
    assert ask("请帮我合并和拆分文档", skills).fired
    assert not ask("请帮我优化数据库", skills).fired


def test_the_listing_is_what_the_client_shows():
    skill = in_memory("a", "x" * 1500)
    skill.fields["when_to_use"] = "y" * 100
    assert listed(skill).text == "x" * 1500 + " " + "y" * 35
    assert listed(skill._replace(profile="codex")).text == "x" * 1024
    skill.fields["disable-model-invocation"] = True
    assert listing([skill]) == []


def test_a_large_catalogue_still_yields_its_best_match():
    crowd = [in_memory(f"s{n}", f"Reviews code changes for topic{n}x.") for n in range(700)]
    index = LexicalIndex(listing(crowd))
    assert index.rank("review code changes for topic699x", 1)[0][0] == crowd[699].path
    assert len(index.rank("review code", 3)) == 3


@given(st.text(max_size=60), st.permutations(SKILLS[1:]))
def test_any_query_gets_a_probability_whatever_the_order_of_skills(query, others):
    score = ask(query, [SKILLS[0], *others]).score
    assert 0 <= score <= 1
    assert score == ask(query).score
