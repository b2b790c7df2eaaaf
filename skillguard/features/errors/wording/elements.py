"""Whether a message gives the problem, the input, the detail and a way to recover."""

import re
from collections.abc import Sequence
from itertools import takewhile

from skillguard.features.errors.wording import vocabulary as known

_WORD = re.compile(r"[a-z0-9_]+")
_CLAUSE_END = re.compile(r"(?<!e\.g)(?<!i\.e)[.!?;](?:\s|$)|\n|\s--?\s|[–—]|, (?=please |see )")
_QUOTES = "'\"`‘“«"
_TRIMMED = ".,:;!?()"
_WRAPPERS = ("error executing tool ", "error calling tool ", "mcp error ", "error running ")
_STATUSES = frozenset({"400", "401", "403", "404", "405", "408", "409", "410", "413", "415"}) | {
    "422",
    "429",
    "503",
    "504",
}
_CONTRACTIONS = (("can't", "cannot"), ("can not", "cannot"), ("won't", "will not"), ("n't", " not"))


class _Clause:
    __slots__ = ("spaced", "text", "words")

    def __init__(self, text: str, words: list[str]) -> None:
        self.text = text
        self.words = words
        self.spaced = f" {' '.join(words)} "


def find_elements(
    text: str, sent: Sequence[str] = (), parameters: Sequence[str] = ()
) -> tuple[bool, bool, bool, bool]:
    """Problem, input, detail and recovery. `sent` are the caller's argument names and values."""
    text = without_wrappers(text)
    if text.isidentifier() and known.KINDS.within(f" {text.replace('_', ' ')} "):
        text = text.upper()  # A code in lower case, such as access_denied.
    parts = [part for part in map(_clause, _CLAUSE_END.split(text)) if part.words]
    advice = [_is_advice(part) for part in parts]
    statements = [part for part, advises in zip(parts, advice, strict=True) if not advises]
    whole = _clause(text)
    said = "".join(part.spaced for part in statements)
    detail = _gives_detail(statements, said)
    problem = detail or _names_kind(said or whole.spaced)
    names_input = (
        any(_mentions(text, item) for item in sent)
        # "Invalid JSON in query" blames the parameter; "Failed to run query" does not.
        or (problem and any(_mentions(text, name) for name in parameters))
        or any(map(_names_input, statements or parts[:1]))
        or any(_is_lone_value(part) for part in parts[1:2])
        or ("instead" in whole.words and not known.ARGUMENTS.isdisjoint(whole.words))
    )
    if names_input and " install " in whole.spaced and " required " in said:
        names_input = any(_mentions(text, item) for item in sent)  # It names a program.
    recovery = any(advice) or any(map(_offers_choice, parts))
    return problem, names_input, detail, recovery


def _mentions(text: str, item: str) -> bool:
    return len(item) > 1 and bool(re.search(rf"(?<!\w){re.escape(item[:200])}(?!\w)", text))


def without_wrappers(text: str) -> str:
    """Leave out what an SDK puts in front, which names the tool and nothing else."""
    text = text.strip()
    for _ in range(4):
        head, _, rest = text.partition(":")
        lowered = head.lower().lstrip("❌⚠️✗ ")
        named = lowered.startswith(_WRAPPERS) and lowered.count(" ") <= 3
        if not (named or lowered in ("error", "tool failed", "fatal", "[error]")):
            break
        text = rest.strip()
    return text


def _clause(text: str) -> _Clause:
    lowered = text.lower().replace("’", "'")
    if text.isidentifier() and text.isupper():  # A bare code, such as ORDER_NOT_FOUND.
        lowered = text = lowered.replace("_", " ")
    for short, full in _CONTRACTIONS:
        lowered = lowered.replace(short, full)
    if "/" in lowered or "@" in lowered:  # The words inside an address or a path say nothing.
        tokens = lowered.split()
        lowered = " ".join("_" if _is_address(token) else token for token in tokens)
    words = _WORD.findall(lowered)
    return _Clause(text.strip(), words)


def _is_address(token: str) -> bool:
    return "://" in token or "@" in token[1:] or token.lstrip(_QUOTES).startswith(("/", "./", "~/"))


def _is_advice(clause: _Clause) -> bool:
    return _is_imperative(clause.text) or (
        clause.words[0] in ("if", "to", "for")
        and any(map(_is_imperative, re.split("[,:] ", clause.text)[1:]))
    )


def _is_imperative(text: str) -> bool:
    head, colon, _ = text.partition(":")
    if text.startswith(("SELECT ", "UPDATE ", "DELETE FROM ", "CREATE TABLE ")):
        return False
    words = _WORD.findall(text.lower())
    while len(words) > 1 and words[0] in known.ADVICE_LEADS:
        words.pop(0)
    if len(words) < 2 or words[0] not in known.ACTIONS:
        return words == ["retry"]
    if words[0] in ("please", "make", "ensure", "check", "verify", "confirm", "try", "use"):
        return words[1] not in known.PREDICATES
    labels = colon and words[0] in ("list", "search", "create", "update", "delete", "request")
    subject = _WORD.findall(head.lower())[1:6]
    while subject and (cut := {"if", "that", "when", "it", "which"}.intersection(subject)):
        subject = subject[: min(map(subject.index, cut))]
    return not labels and known.PREDICATES.isdisjoint(subject) and " out of " not in head


def _offers_choice(clause: _Clause) -> bool:
    """Advice inside a statement, the accepted values, or the format to send."""
    text, words, spaced = clause.text, clause.words, clause.spaced
    if known.ACCEPTED.within(spaced) and words[0] != "one":
        return True
    if not known.LIST_HEADS.isdisjoint(words[:2]) and {"not", "no"}.isdisjoint(words[:2]):
        return ":" in text or " are " in spaced or " include " in spaced
    label = _clause(text.partition(": ")[0]).words[-3:]
    if text.partition(": ")[2].count(",") and not known.LIST_HEADS.isdisjoint(label):
        return True
    if any(map(_is_imperative, re.split(r"[,:] | \(", text)[1:4])):
        return True
    if words[0] == "expected":
        return "got" not in words and "received" not in words
    offers = any(f" {verb} " in spaced for verb in ("must be", "should be", "expected"))
    listed = text.count(",") >= 2 and " or " in spaced and ("only" in words or "must" in words)
    shaped = not {"yyyy", "hh", "iso", "rfc3339"}.isdisjoint(words) or (
        offers and words[-1] == "format"
    )
    after = text.partition("must be ")[2] or text.partition("should be ")[2]
    literal = after[:1] in tuple(_QUOTES) or (" or " in after and any(q in after for q in _QUOTES))
    return literal or listed or shaped


def _names_kind(spaced: str) -> bool:
    if known.FAILED_KINDS.within(spaced):
        return True
    for phrase in known.EMPTY_FAILURES:
        spaced = spaced.replace(f" {phrase} ", " ")
    return known.KINDS.within(spaced) or not _STATUSES.isdisjoint(spaced.split())


def _gives_detail(statements: Sequence[_Clause], said: str) -> bool:
    said = said.replace(" cannot be found ", " ").replace(" is already exists ", " ")
    if known.REASONS.within(said):
        return True
    if ("timeout" in said or "timed out" in said) and (" after " in said or " within " in said):
        return True
    # A failure, then a statement of its own about the cause.
    pieces = [
        _clause(piece)
        for clause in statements
        if not _offers_choice(clause)
        for piece in re.split(r": | \(", clause.text)
    ]
    stated = [piece for piece in pieces if _states_failure(piece)]
    return any(len(piece.words) >= 4 and _names_kind(piece.spaced) for piece in stated[1:])


def _states_failure(piece: _Clause) -> bool:
    failed = not {"failed", "unable", "could", "error"}.isdisjoint(piece.words)
    return failed or _names_kind(piece.spaced)


def _names_input(clause: _Clause) -> bool:
    text, words, spaced = clause.text, clause.words, clause.spaced
    if not known.LIST_HEADS.isdisjoint(words[:1]) or words[0] == "expected":
        return False
    if known.UPSTREAM.within(spaced) and "://" not in text and " '" not in text:
        return False
    if known.SURROUNDINGS.within(spaced) and not any(mark in text for mark in "'\"`{_/"):
        return False
    tokens = text.split()
    if " arguments for " in spaced and ":" not in text:
        return False  # What follows is the tool's name.
    if any(_is_value(token, tokens[at - 1] if at else "") for at, token in enumerate(tokens)):
        return True
    head, colon, tail = text.rpartition(": ")
    first = tail.partition(" ")[0]
    is_list = tail.count(", ") == len(tail.split()) - 1 and not _offers_choice(clause)
    if colon and (len(tail.split()) <= 2 or is_list) and not (len(first) == 3 and first.isdigit()):
        lead = _clause(head).words
        bare_failure = not {"failed", "error", "unable"}.isdisjoint(lead) and {
            "for",
            "parse",
        }.isdisjoint(lead[-2:])
        if not bare_failure and not _names_kind(_clause(tail).spaced):
            return True
    return _has_named_subject(words, spaced)


def _is_lone_value(clause: _Clause) -> bool:
    """The value on a line of its own, after a colon."""
    return len(clause.words) == 1 and clause.text.islower() and not _states_failure(clause)


def _is_value(token: str, before: str) -> bool:
    """A quoted value, a placeholder, an identifier, a path, an address or an id."""
    token = token.rstrip(_TRIMMED).lstrip("(")
    if token.isdigit() and before.lower() in known.BEFORE_AN_ID:
        return True
    if len(token) < 2 or token.endswith("://") or (token[0] == "." and token[1:].isalpha()):
        return False
    if token[0] in _QUOTES or "{" in token or token.startswith(("--", "$", "/", "~/", "./", "#")):
        return True
    if token.isdigit():
        counts = before.lower() in known.BEFORE_A_COUNT
        return not counts and token not in _STATUSES and not before.endswith(":") and len(token) > 2
    if any(mark in token for mark in ("_", "@", "://", "=", "\\")):
        return True
    camel = token[0].islower() and not token.islower() and not _is_brand(token)
    dotted = "." in token and token.rpartition(".")[2].isalpha() and len(token) > 4
    numbered = "-" in token and token[-1].isdigit()
    return camel or dotted or numbered


def _is_brand(token: str) -> bool:
    """arXiv, eBay and macOS, as against toDate and pageSize."""
    prefix = "".join(takewhile(str.islower, token))
    return token == "macOS" or (len(prefix) < 3 and prefix not in known.SHORT_WORDS)


def _has_named_subject(words: Sequence[str], spaced: str) -> bool:
    """An argument named in plain words: "title is required", "invalid timezone"."""
    if words[0] in ("failed", "error", "unable") and len(words) < 8 and "invalid" not in words:
        return False
    for predicate in known.DEMANDS:
        subject, found, rest = spaced.partition(predicate)
        rest = " " + rest
        if found and predicate in known.STATES and len(subject.split()) > 2:
            continue  # So long a subject describes something found, and names no argument.
        if found and not known.UNSPECIFIC.issuperset(subject.split()):
            return True
        if found and (subject.split() == words[:1] or " for " in rest) and subject.strip():
            return words[0] not in ("input", "it", "you", "this", "authentication", "arguments")
    for at, word in enumerate(words[:-1]):
        following = words[at + 1]
        named = following not in known.UNSPECIFIC and following not in known.PREDICATES
        if named and (word in known.FAULTS or word in ("missing", "named", "name", "id")):
            return True
        if word == "at" and at == len(words) - 2 and "expected" in words:
            return True
        if following in known.ARGUMENTS and word not in known.UNSPECIFIC and words[0] != "no":
            return True
    if words[0] == "no" and words[-1] in ("provided", "given", "specified"):
        return known.UNSPECIFIC.isdisjoint(words[1:-1])
    for predicate in (" not found ", " already exists ", " does not exist ", " is invalid "):
        subject, found, _ = spaced.partition(predicate)
        if found and len(subject.split()) == (1 if predicate == " is invalid " else 2):
            return True
    return known.POINTERS.within(spaced) and not known.IN_USE.within(spaced)
