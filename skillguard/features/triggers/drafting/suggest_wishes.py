"""Finds in a description the things that a user could ask for, in the user's own grammar."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from skillguard.features.triggers.drafting.suggest_verbs import Form, Verb, verb_of
from skillguard.text.clauses import sentences
from skillguard.text.words import STOP_WORDS, stems

_MOST_WORDS = 16
_QUOTED = re.compile(r"""["“]([^"“”]{3,100})["”]|(?<!\w)['‘]([^'‘’]{3,100})['’](?!\w)""")
_ASIDE = re.compile(r" ?\([^()]{0,200}\)|\*\*[A-Z ]{1,30}\*\*|[*`]")
_BREAK = re.compile(r"[;:]\s|\s?[—–]\s?| --? |, (?=(?:or |and )?(?:when|if|even) )| or (?=when\b)")
_CUE = re.compile(
    r"\b(?:(?:asks?|asked|wants?|needs?|trying|how|used?|skill|this|it|you|users?) to"
    r"|(?:when(?:ever)?|while)(?: (?:you are|you're|(?:the |a )?users? (?:is|are)))?"
    r"|requests?|involves?|includes?|helps?(?: users| you| with)?|this skill|for) ",
    re.IGNORECASE,
)
_LIST_LEAD = re.compile(
    r"^(?:(?:do not |don't |not )?use(?: it| this| this skill)? for|not for|when|covers"
    r"|triggers?(?: on)?)(?::| (?!when|the user)) ?",
    re.IGNORECASE,
)
_ELABORATION = re.compile(
    r",? (?:including|especially|even|such as|e\.g\.|i\.e\.|so|which|rather than|but|like|etc"
    r"|(?:or|and) (?:asks?|says?|mentions?|wants?|needs?|requests?|discuss(?:es)?|any|is|are))\b"
    r"|, (?:each|with|then|using|asks?|says?|mentions?|wants?|needs?|gets?|has|is|are)\b"
)
# Where a long phrase can be cut, the better places first.
_JOINTS = (
    "that using via by through across based when before after while with",
    "for from in on",
)
_ANOTHER_CLAUSE = re.compile(r"(?:\w{3,30}ing \S+ |(?:why|how|what|whether|otherwise) )")
_NOT_A_REQUEST = re.compile(
    r"\b(?:the user|users? (?:asks?|wants?|says?)|this skill|they|them|you)\b"
    r"|\b(?:claude should|when claude)\b"
    r"|[<>{}\[\]$|\"“”()]|\.\.\.|…|\b[XY]\b|^\W",
    re.IGNORECASE,
)
_OPENERS = "how what why when where which who is are can could do does should i i'm we my help show"
# After a verb these say when to use the skill, as in "Read before running": no user asks for that.
_OCCASIONS = ("when", "whenever", "before", "after", "first", "while", "if", "once", "prior")
_ARTICLES = ("a", "an", "the")
_DETERMINERS = "a an the this that these my our your their any all new existing"
_LOOSE_ENDS = frozenset({"a", "an", "the", "for", "to", "of", "with", "about", "and", "or"})
_MOST_CHARACTERS = 3000


class Wish(NamedTuple):
    kind: Literal["said", "task", "topic"]
    """A whole utterance, a verb phrase such as "merge two PDFs", or a noun phrase."""
    text: str


def wishes_in(text: str) -> list[Wish]:
    """Best first. English only: other text gives little or nothing."""
    found: list[Wish] = []
    text = text[:_MOST_CHARACTERS]
    for sentence in sentences(text):
        quotes = (match[1] or match[2] for match in _QUOTED.finditer(sentence))
        found += (wish_from(q) for q in quotes if 1 < len(q.split()) <= 12 and sentence[0] != '"')
        sentence = _ASIDE.sub("", sentence).strip(" .!-—–")
        if lead := _LIST_LEAD.match(sentence):
            listed = sentence[lead.end() :]
            if lead[0].rstrip().endswith(":") or not _tasks(listed):
                found += _listed(listed)
                continue
        for clause in _BREAK.split(sentence):
            found += (Wish("task", task) for task in _tasks(clause))
    return distinct(found)


def wish_from(phrase: str) -> Wish:
    """A phrase that stands alone, such as a trigger."""
    phrase = " ".join(phrase.split()).strip(" ,.;:")
    words = phrase.split() or [""]
    if words[0].lower() in _OPENERS.split() or phrase.endswith("?"):
        return Wish("said", phrase)
    verb = verb_of(words[0])
    if verb and verb.form != "third" and len(words) > 1 and _is_verb(verb, words, sure=False):
        # "make me a GIF" cannot follow "How do I".
        kind: Literal["said", "task"] = "said" if words[1] in ("me", "us") else "task"
        return Wish(kind, _as_request(words, verb.form))
    return Wish("topic", phrase)


def distinct(wishes: Iterable[Wish]) -> list[Wish]:
    kept: dict[frozenset[str], Wish] = {}
    for wish in wishes:
        words = wish.text.split()
        terms = frozenset(stems(wish.text))
        has_object = wish.kind != "task" or len(terms) > 1
        if terms and has_object and not _NOT_A_REQUEST.search(wish.text):
            loose_ends = _LOOSE_ENDS if wish.kind == "said" else STOP_WORDS - {"up", "this"}
            if words[-1].lower() not in loose_ends:
                kept.setdefault(terms, wish)
    return sorted(kept.values(), key=lambda wish: wish.kind == "topic")


def _listed(text: str) -> Iterator[Wish]:
    """The items of "USE FOR: a, b, c"."""
    for item in re.split(r", (?:or |and )?", _BREAK.split(text)[0]):
        item = _ELABORATION.split(item)[0]
        if 1 < len(item.split()) <= 8 and not item.startswith(("the ", "other ", "just ")):
            yield wish_from(item)


def _tasks(clause: str) -> list[str]:
    clause = re.sub(r"^(?:(?:or|and|also|\w{3,20}ly) )", "", clause.strip(), flags=re.IGNORECASE)
    for start, sure in ((0, False), *((cue.end(), True) for cue in _CUE.finditer(clause))):
        words = clause[start:].split()
        verb = verb_of(words[0].rstrip(",")) if words else None
        if not verb or (verb.form != "gerund" and clause[:start].lower().endswith(" for ")):
            continue
        if _is_verb(verb, words, sure or verb.form != "base"):
            return list(_series(_ELABORATION.split(clause[start:])[0], verb.form))
    return []


def _is_verb(verb: Verb, words: list[str], sure: bool) -> bool:
    following = words[1].lower() if len(words) > 1 else ""
    if following in ("of", "is", "are", "as", "using", *_OCCASIONS) or (
        following in ("for", "with", "on", "to") and verb.also_noun
    ):
        return False
    if sure or not verb.also_noun or following in _DETERMINERS.split():
        return True
    return following in ("and", "or") or words[0].endswith(",") or verb.form == "gerund"


def _clauses(text: str, form: Form) -> list[list[str]]:
    """The items between commas, grouped so that each group starts with a verb."""
    groups: list[list[str]] = []
    for item in text.split(", "):
        words = re.sub(r"^(?:or|and) (?:to )?|^to ", "", item).split()
        verb = verb_of(words[0]) if words else None
        in_a_series = (bool(groups) and len(groups[-1]) == 1) or (form != "base" and len(words) > 2)
        # In "add a column, index or view", the list is one of nouns.
        has_object = len(words) > 1 and (words[1] not in ("and", "or") or len(words) > 3)
        if verb and verb.also_noun and groups and " " in groups[-1][0] and not has_object:
            verb = None
        if not groups or (verb and verb.form == form and _is_verb(verb, words, in_a_series)):
            groups.append([" ".join(words)])
        elif _ANOTHER_CLAUSE.match(" ".join(words)):
            groups.append([""])
        else:
            groups[-1].append(item)
    return groups


def _series(text: str, form: Form) -> Iterator[str]:
    """`create a, b and c, or delete d` holds two tasks; `read, write or edit x` holds three."""
    waiting: list[str] = []
    for group in _clauses(text, form):
        words = _shortened(group).split()
        while len(words) > 2 and words[1] in ("or", "and") and verb_of(words[2]):
            waiting.append(words[0])
            words = words[2:]
        if len(words) == 1:
            waiting.append(words[0])
        elif words:
            shares = words[1] not in STOP_WORDS or words[1] in _DETERMINERS.split()
            for first in [*(waiting[:2] if shares else ()), words[0]]:
                yield _as_request([first, *words[1:]], form)
            waiting = []


def _shortened(items: list[str]) -> str:
    """The phrase, or as much of it as still makes sense; empty if no part does."""
    if " " not in items[0]:
        return items[0] if len(items) == 1 else ""
    # With two items, the comma either parts adjectives or starts something else.
    if len(items) == 2 and len(items[0].split()) > 3 and items[1].startswith(("and ", "or ")):
        items = items[:1]
    whole = ", ".join(items)
    closed = len(items) < 3 or re.search(r"\b(?:and|or) ", items[-1])
    words = whole.split()
    if len(words) <= _MOST_WORDS and closed:
        return whole
    reach = range(min(len(words) - 1, _MOST_WORDS), 0, -1)
    for joint in (n for kinds in _JOINTS for n in reach if words[n] in kinds.split()):
        head = " ".join(words[:joint]).rstrip(",")
        hangs = words[joint - 1] in STOP_WORDS or words[joint - 1].endswith(("ed", "ing", "able"))
        if joint >= 3 and not hangs and (head.count(",") < 2 or re.search(", (and|or) ", head)):
            return head
    if (
        whole
        and len(items) > 2
        and len((pair := f"{items[0]} and {items[1]}").split()) <= _MOST_WORDS
    ):
        return pair
    return ""


def _as_request(words: list[str], form: Form) -> str:
    """Verbs in their base form, and the user as "me"."""
    request: list[str] = []
    for position, word in enumerate(words):
        verb = verb_of(word)
        joined = position and words[position - 1] in ("and", "or") and position + 1 < len(words)
        if joined and not verb and word.endswith("ing") and words[position + 1] in _ARTICLES:
            request.pop()  # Another task starts, with a verb whose base form is not known.
            break
        if verb and verb.form == form:
            clear = joined and (not verb.also_noun or words[position + 1] in _DETERMINERS.split())
            word = verb.base if clear or not position else word
        request.append(word)
    return re.sub(r"\b(?:your|their|(?:the |a )user['’]s)\b", "my", " ".join(request))
