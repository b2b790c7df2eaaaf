"""What a description says once its padding is set aside."""

from collections.abc import Collection
from math import log1p
from typing import NamedTuple

from skillguard.features.tools.rubric import cues
from skillguard.features.tools.rubric.forms import claim_in
from skillguard.features.tools.rubric.outline import Statement, statements
from skillguard.features.tools.rubric.substance import Subject, Worth, roles_of
from skillguard.features.tools.rubric.vocabulary import CONCRETE, is_specific, specific, terms


class Fact(NamedTuple):
    """A statement with substance."""

    text: str
    roles: frozenset[str]
    """Of: summary, behaviour, returns, usage, boundary, limit, parameter."""
    parameter: str = ""


class Reading(NamedTuple):
    facts: list[Fact]
    support: list[str]
    padding: list[str]
    vague: list[str]
    """Warnings of a limit that do not say what it is."""
    example_share: float

    def having(self, *roles: str) -> list[Fact]:
        return [fact for fact in self.facts if not fact.roles.isdisjoint(roles)]

    def features(self) -> dict[str, float]:
        """Each grows with what is said, ever more slowly."""
        documented = [fact.text for fact in self.having("parameter")]
        prose = [fact.text for fact in self.facts if "parameter" not in fact.roles]
        amounts = {
            "facts": len(self.facts),
            "prose_facts": len(prose),
            "usage": len(self.having("usage", "boundary")),
            "directions": sum(_is_direction(fact.text) for fact in self.having("usage")),
            "returns": len(self.having("returns")),
            "boundaries": len(self.having("boundary")),
            "limits": len(self.having("limit")),
            "parameters": len(documented),
            "parameter_size": sum(map(_extent, documented)),
            "parameter_detail": sum(bool(cues.PARAMETER_DETAIL.search(t)) for t in documented),
            "prose_size": sum(map(_size, prose + self.support)),
            "size": sum(map(_size, prose + documented + self.support)),
        }
        return {name: log1p(amount) for name, amount in amounts.items()}


def _is_direction(text: str) -> bool:
    claim = claim_in(text)
    return claim is not None and claim.role == "usage"


def _size(text: str) -> int:
    """In letters, an ideograph counting double, and no more than its terms can account for."""
    return min((len(text) + len(text.encode(errors="replace"))) // 2, 25 * _extent(text), 250)


def _extent(text: str) -> int:
    """Distinct terms, short of whatever trails off after the last specific one."""
    distinct = list(dict.fromkeys(terms(text)))
    last = max((index for index, term in enumerate(distinct) if is_specific(term)), default=0)
    return min(len(distinct), last + 1)


def read_description(name: str, description: str, parameters: Collection[str] = ()) -> Reading:
    """`parameters` are the names in the schema, if those are known."""
    found = statements(description)
    size, shown = sum(len(each.text) for each in found), sum(map(_example_size, found))
    reading = Reading([], [], [], [], shown / size if size else 0.0)
    subject = Subject(name, parameters)
    worths: list[Worth] = []
    for index, statement in enumerate(each for each in found if each.section != "examples"):
        text, roles = statement.text, roles_of(statement)
        parameter = _parameter_in(statement, parameters)
        if statement.parameter and statement.opens_item:
            repeated = any(fact.parameter == parameter for fact in reading.facts)
            worth = "padding" if repeated or not parameter else _weigh_entry(statement, subject)
            roles = set()
        elif not reading.facts and index < 3 and subject.is_summary(text):
            worth, parameter, roles = "fact", "", roles | {"summary"}
        elif _is_vague(text):
            reading.vague.append(text)
            worths.append("padding")
            continue
        else:
            worth = subject.weigh(statement, roles)
        worths.append(worth)
        if worth in ("fact", "likely"):
            roles |= {"parameter"} if parameter else set()
            reading.facts.append(Fact(text, frozenset(roles or {"behaviour"}), parameter))
            subject.note(text, sets_topic="summary" in roles or bool(statement.parameter))
        elif worth == "support":
            reading.support.append(text)
            subject.note(text)
        else:
            reading.padding.append(text)
            subject.pass_over(text)
    return _without_uncorroborated(reading, worths)


def _without_uncorroborated(reading: Reading, worths: list[Worth]) -> Reading:
    """A statement on some other subject is filler beside a bare summary, or among filler."""
    places = [place for place, worth in enumerate(worths) if worth in ("fact", "likely")]
    facts = dict(zip(places, reading.facts, strict=True))
    likely = {place for place in places if worths[place] == "likely"}
    sure = [fact for place, fact in facts.items() if place not in likely]
    doubtful = likely & _among_filler(worths)
    likely -= doubtful
    roles = {role for place in likely for role in facts[place].roles}
    is_rounded = "returns" in roles.union(*(fact.roles for fact in sure)) and len(likely) > 1
    if len(sure) < 2 and not is_rounded:
        doubtful |= likely
    return reading._replace(
        facts=[fact for place, fact in facts.items() if place not in doubtful],
        support=reading.support + [facts[place].text for place in sorted(doubtful)],
    )


def _among_filler(worths: list[Worth]) -> set[int]:
    """The places of the longest ending that has no sure fact, and is mostly padding."""
    start, excess = len(worths), 0
    for place in reversed(range(len(worths))):
        if worths[place] == "fact":
            break
        excess += {"padding": 1, "likely": -1}.get(worths[place], 0)
        start = place if excess > 0 else start
    return set(range(start, len(worths)))


def _weigh_entry(entry: Statement, subject: Subject) -> Worth:
    """A documented parameter has to be more than a name, and more than a placeholder."""
    own = specific(entry.text)
    explanation = set(terms(entry.text.partition(":")[2] or entry.text))
    more = explanation - set(terms(entry.parameter))
    if any(is_specific(term) or term.isdecimal() for term in more):
        return "fact"
    if not own:
        return "padding"
    return "fact" if len(more) >= (1 if own & subject.topic else 2) else "support"


def _parameter_in(statement: Statement, known: Collection[str]) -> str:
    named = [match[match.lastindex or 0] for match in cues.NAMED_PARAMETER.finditer(statement.text)]
    if statement.parameter:
        return statement.parameter if statement.parameter in known or not known else ""
    return next((name for name in named if (name in known if known else specific(name))), "")


def _is_vague(text: str) -> bool:
    if not cues.HEDGE.search(text) or cues.FIGURE.search(text):
        return False
    own = specific(text)
    return bool(cues.MAY_APPLY.search(text)) or (len(own) < 3 and own.isdisjoint(CONCRETE))


def _example_size(statement: Statement) -> int:
    shown = statement.section == "examples" or cues.EXAMPLE.match(statement.text)
    return len(statement.text) if shown else 0
