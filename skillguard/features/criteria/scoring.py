"""Tags and scores proposed scenarios, and decides which need a person."""

import re
from collections.abc import Iterator, Sequence

from skillguard.features.criteria.criterion import Confidence, Criterion, SourceLink, Status
from skillguard.features.criteria.proposal import BY_STRUCTURE, Proposal, shortened, steps
from skillguard.features.criteria.requirement import Requirement
from skillguard.features.criteria.rules.quality import check_criterion, lacks_negatives, wording_of
from skillguard.features.criteria.rules.wording import is_negative
from skillguard.features.criteria.settings import CriteriaSettings
from skillguard.features.criteria.tagging import Tags, Vocabulary
from skillguard.text.digest import digest
from skillguard.text.words import stems

_WEIGHTS = (0.3, 0.3, 0.2, 0.1, 0.1)
_AMBIGUOUS = re.compile(
    r"\b(?:fast|quick(?:ly)?|eas(?:y|ily)|simple|intuitive|user.friendly|appropriate(?:ly)?|etc"
    r"|adequate(?:ly)?|reasonabl[ey]|sufficient(?:ly)?|efficient(?:ly)?|flexible|robust"
    r"|seamless(?:ly)?"
    r"|as needed|if possible|and/or"
    r"|various|several|tb[dc]|might|ideally|properly|good|nice|modern)\b",
    re.I,
)
_DEFINITE = re.compile(r"\b(?:shall|must|never|always|when|if|I want|cannot)\b", re.I)
_EXACT = re.compile(r"[\d\"`“]")
_COMMON = frozenset(stems("user system must shall agent skill able want show page"))
_LEAST_SHARED_STEMS = 2
_QUOTED_LENGTH = 200


def finish(
    requirement: Requirement, proposal: Proposal, vocabulary: Vocabulary, settings: CriteriaSettings
) -> list[Criterion]:
    """The entries to save: a manual flag if there is no scenario."""
    if not proposal.scenarios:
        flag = Criterion(shortened(requirement.text), status="manual")
        tags = vocabulary.of_criterion(flag._replace(given=steps([requirement.text])), requirement)
        flag = flag._replace(tags=tags.names)
        return [_linked(flag._replace(suggestions=(proposal.failure,)), requirement, proposal)]
    distinct: dict[tuple[str, ...], Criterion] = {}
    for scenario in proposal.scenarios:
        distinct.setdefault(wording_of(scenario), scenario)
    one_sided = lacks_negatives(distinct.values(), settings.min_negative_ratio)
    finished = []
    for scenario in distinct.values():
        tags = vocabulary.of_criterion(scenario, requirement, proposal.nfr_tags)
        faults = [f"{one.message}. {one.help}" for one in check_criterion("", scenario)]
        is_off_topic = proposal.by != BY_STRUCTURE and not _is_about(scenario, requirement)
        completeness = 0.0 if is_off_topic else max(0.0, 1 - 0.3 * len(faults) - 0.3 * one_sided)
        confidence = _confidence(requirement, proposal, completeness, tags)
        faults += ["Add a negative scenario for this requirement."] * one_sided
        faults += ["It has next to nothing in common with the requirement."] * is_off_topic
        scenario = scenario._replace(
            status="manual" if is_off_topic else _status(proposal, confidence, faults, settings),
            negative=is_negative(scenario),
            tags=tags.names,
            preconditions=proposal.preconditions,
            data_requirements=proposal.data_requirements,
            unknowns=(*scenario.unknowns, *proposal.unknowns),
            confidence=confidence,
        )
        suggestions = (*faults, *_suggestions(scenario, requirement, proposal, tags))
        finished.append(_linked(scenario._replace(suggestions=suggestions), requirement, proposal))
    return finished


def clarity(requirement: Requirement) -> float:
    text = requirement.text
    is_structured = requirement.operation or requirement.tool or requirement.constraint
    score = 0.6 + 0.25 * bool(is_structured or _DEFINITE.search(text))
    score += 0.15 * bool(_EXACT.search(text))
    score -= 0.2 * len(_ambiguous_words(text))
    score -= 0.2 * (not is_structured and not 5 <= len(text.split()) <= 80)
    return max(0.0, score)


def _ambiguous_words(text: str) -> list[str]:
    return list(dict.fromkeys(word.lower() for word in _AMBIGUOUS.findall(text)))


def _confidence(
    requirement: Requirement, proposal: Proposal, completeness: float, tags: Tags
) -> Confidence:
    coverage = (tags.persona_found + tags.area_found) / 2
    raw = (
        proposal.confidence,
        clarity(requirement),
        completeness,
        coverage,
        requirement.confidence,
    )
    factors = [round(float(factor), 2) for factor in raw]
    score = sum(weight * factor for weight, factor in zip(_WEIGHTS, factors, strict=True))
    return Confidence(round(min(1.0, max(0.0, score)), 3), *factors)


def _status(
    proposal: Proposal, confidence: Confidence, faults: Sequence[str], settings: CriteriaSettings
) -> Status:
    """Whatever its score, nothing is approved that `lint` would then refuse."""
    if proposal.by == BY_STRUCTURE:
        return "draft"
    if confidence.score >= settings.approve_from and not faults:
        return "approved"
    return "draft" if confidence.score >= settings.draft_from else "manual"


def _is_about(scenario: Criterion, requirement: Requirement) -> bool:
    """A weak model copies the prompt's examples, confidence and all."""
    asked = set(stems(requirement.text)) - _COMMON
    shared = asked.intersection(stems(" ".join(step.text for step in scenario.steps)))
    tested = stems(" ".join(step.text for step in (*scenario.when, *scenario.then)))
    is_enough = len(shared) >= min(_LEAST_SHARED_STEMS, (len(asked) + 3) // 4)
    return not asked or (is_enough and not shared.isdisjoint(tested))


def _suggestions(
    scenario: Criterion, requirement: Requirement, proposal: Proposal, tags: Tags
) -> Iterator[str]:
    if not tags.area_found:
        yield f"No area of the vocabulary fits, so `{tags.area}` comes from the source's heading."
    if not tags.persona_found:
        yield f"Name who acts in `given`; `{tags.names[0]}` is assumed."
    if vague := _ambiguous_words(requirement.text):
        yield f"Have the requirement say what it means by: {', '.join(vague)}."
    if scenario.status != "approved" and proposal.by != BY_STRUCTURE:
        yield "Check it against the requirement, then set `status: approved`."


def _linked(criterion: Criterion, requirement: Requirement, proposal: Proposal) -> Criterion:
    """The id follows the steps, so that a test never vouches for a scenario it did not test."""
    name = digest(requirement.document, requirement.id, *wording_of(criterion))[:8]
    text = shortened(requirement.text, _QUOTED_LENGTH)
    return criterion._replace(
        id=f"AC-{name}",
        source=SourceLink(requirement.id, requirement.hash, text, requirement.version),
        generated_by=proposal.by,
    )
