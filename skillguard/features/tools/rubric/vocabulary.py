"""Which words could be said of any tool, and which tell this one from the rest."""

import re
from functools import lru_cache

from skillguard.features.tools.rubric import word_lists
from skillguard.text.words import STOP_WORDS, words

_IDEOGRAPHS = re.compile(r"([\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+)")
_GENERAL_CHINESE = re.compile(
    "工具|功能|使用|用于|可以|能够|需要|提供|支持|帮助|用户|各种|非常|强大|高效|"
    "可靠|实用|有用|好用|方便|场景|情况|适用|适合|合适|注意|限制|参数|返回|结果|"
    "相关|相应|信息|数据|操作|任务|一个|一些|某些|其他|可能|存在|必要|进行|完成|"
    "体验|性能|稳定|优秀|出色|设计|精心|满足|需求|输入|输出|可选|必填|默认|示例|"
    "例如|不要|工作|效率|[的了是在和与或及并请您你我们这此该本它时当很有为等都也将中]"
)
_CAMEL_CASE = re.compile(r"\b[a-z]++[A-Z]\w*")
_MARKED_NAME = re.compile(
    r"[`'\"*](\w+)[`'\"*(]|\b(\w++)(?= tool\b)"
    r"|\b(?:[Uu]se|[Cc]all) (\w+)(?= (?:for|to|when|instead|first)\b)"
)
_SUFFIX = re.compile(r"(?:(?<=..)ies|(?<=...)(?:ied|ing|ed|ly)|(?<=.[^su])s)$")


@lru_cache(maxsize=50_000)
def root(word: str) -> str:
    """Inflections only. A full stemmer would make `generate` one word with `general`."""
    if word in ("allowed", "permitted"):
        return "permission"
    for _ in range(2):
        word = _SUFFIX.sub("", word)
    word = (word.rstrip("eyi") or word) if len(word) > 3 else word
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] else word


def _roots(listed: str) -> frozenset[str]:
    return frozenset(map(root, listed.split()))


GRAMMAR = STOP_WORDS | frozenset(word_lists.GRAMMAR.split())
PRAISE = _roots(word_lists.PRAISE)
GENERAL = _roots(word_lists.GENERAL) | PRAISE
ACTIONS = _roots(word_lists.ACTIONS)
TECHNICAL = _roots(word_lists.TECHNICAL)
CONCRETE = TECHNICAL | _roots(word_lists.EVERYDAY)
EMPTY = _roots(word_lists.EMPTY)


def spelt_out(name: str) -> str:
    """`getStockPrice` and `get_stock_price` as three words."""
    return re.sub(r"(?<=[a-z\d])(?=[A-Z])|[_.-]", " ", name)


def has_ideographs(text: str) -> bool:
    return not text.isascii() and _IDEOGRAPHS.search(text) is not None


@lru_cache(maxsize=4096)
def terms(text: str) -> tuple[str, ...]:
    """The roots of all but the grammar. Text without spaces is cut into pairs of characters."""
    found: list[str] = []
    for index, run in enumerate(_IDEOGRAPHS.split(text)):
        if index % 2:
            for piece in _GENERAL_CHINESE.split(run):
                found += (piece[start : start + 2] for start in range(0, len(piece) - 1, 2))
        else:
            spaced = _CAMEL_CASE.sub(
                lambda word: spelt_out(word[0]), run.replace("n order to", "n")
            )
            found += (root(word) for word in words(spaced) if word not in GRAMMAR)
    return tuple(found)


def specific(text: str) -> set[str]:
    """The terms that could not be said of just any tool."""
    return {term for term in terms(text) if is_specific(term)}


def is_specific(term: str) -> bool:
    return len(term) > 1 and term.rstrip("0123456789") not in GENERAL and not term.isdecimal()


_SYNONYMS = {
    root(word): group[0]
    for group in map(
        str.split,
        (
            "get fetch retrieve read load obtain look lookup return show",
            "search find query locate",
            "create add make new",
            "delete remove erase",
            "update edit modify change",
        ),
    )
    for word in group
}
_NEUTRAL = _roots("tool given specific specified information info detail matching based using use")


def meaning(text: str) -> set[str]:
    """Terms for comparing two wordings: verbs for one action are one, and padding is gone."""
    return {_SYNONYMS.get(term, term) for term in terms(text)} - _NEUTRAL


def mentions(text: str) -> set[str]:
    """Whatever could be a tool's name. A plain word must be marked as one, or be called one."""
    found = {match[1] or match[2] or match[3] for match in _MARKED_NAME.finditer(text)}
    for token in re.findall(r"\w[\w.-]*", text):
        name = token.rstrip(".-")
        if not name.isalpha() or not name[1:].islower():
            found |= {name, name.rpartition("__")[2]}
    return found
