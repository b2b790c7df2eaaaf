"""How many actions the English steps of a When hold."""

import re
from collections.abc import Sequence

from skillguard.features.criteria.criterion import Step
from skillguard.features.criteria.rules.wording import has_values, plain
from skillguard.text.words import word_set

_FORM = """fill enter type input select choose pick check uncheck tick set specify provide attach
    write paste complete"""
_SUBMIT = "submit click press tap hit save confirm send apply"
_OTHER = """log sign open close create delete remove add edit update change rename export import
    download upload navigate go visit search filter sort refresh reload restart cancel approve
    reject invite share pay buy checkout register publish print view run call reset archive
    assign refund transfer purchase email notify book enable disable install restore"""
_ACTIONS = {
    form: kind
    for kind, verbs in (("form", _FORM), ("submit", _SUBMIT), ("other", _OTHER))
    for verb in verbs.split()
    for form in (verb, verb + "s", verb + "es", verb[:-1] + "ies")
}
_TASKS = word_set(
    """create delete rename export import download cancel approve reject invite share pay buy
    purchase register publish print reset archive refund transfer checkout"""
) | {"check out", "log out", "sign out", "sign up"}
_TASKS_OR_FIELDS = word_set("add remove change edit update upload assign search") | {
    "log in",
    "sign in",
}
_ARTICLES = word_set("a an the it them")
_NO_ACTIONS = word_set(
    """is was has does as plus minus across towards besides unless always sees gets receives
    contains includes returns shows reaches exceeds matches finds confirms accepts keeps leaves"""
)
_JOINT = re.compile(r",? (?:and then|and|then|after that),? |[,;] ")
_SUBJECT = re.compile(r"^(?:(?:i|they|he|she|we|the \w+|an? \w+|user|admin) )?(?:then |also )?")
_OBJECT = word_set("a an the it them their his her my its in out to up on for all another back ·")


def count_actions(steps: Sequence[Step]) -> int:
    """Filling in fields and then submitting them is one action."""
    count, filling = 0, False
    for kind in (kind for step in steps for kind in _actions_in(step.text)):
        count += not (filling and kind != "other")
        filling = kind == "form"
    return count


def _actions_in(text: str) -> list[str]:
    first, *rest = _JOINT.split(plain(text))
    opening = next((word for word in first.split()[:5] if word in _ACTIONS), "")
    kinds = [_ACTIONS.get(opening, "other")]
    # In "save and publish the page", two verbs make one request of one thing.
    shares_its_object = len(rest) == 1 and first.endswith(
        (" try", " tries", " copy", " copies", " cut", " drag", " drags", f" {opening}")
    )
    for clause in () if shares_its_object else rest:
        verb, _, after = _SUBJECT.sub("", clause, count=1).partition(" ")
        following = after.partition(" ")[0]
        # Most of these verbs are nouns too, so ask for an object, or a verb like the first.
        agrees = opening.endswith("s") and verb.endswith("s") and following
        if verb in _ACTIONS and (following in _OBJECT or agrees):
            kinds.append("submit" if _ends_a_form(kinds[-1], verb) else _ACTIONS[verb])
        elif kinds[-1] != "form" and _is_another_verb(verb, following):
            kinds.append("other")
    return kinds


def _is_another_verb(word: str, following: str) -> bool:
    """As in "and orders a taxi": a plural noun is seldom followed by an article."""
    return word.endswith("s") and word not in _NO_ACTIONS and following in _ARTICLES


def _ends_a_form(previous: str, verb: str) -> bool:
    return previous == "form" and verb.startswith(("log", "sign", "search", "register"))


def whole_tasks(steps: Sequence[Step]) -> list[Step]:
    """Those that are each a task of their own, unlike the clicks and fields that make one up."""
    by_verb = {_task_verb(step): step for step in steps}
    whole = [step for verb, step in by_verb.items() if verb in _TASKS]
    either = [step for verb, step in by_verb.items() if verb in _TASKS_OR_FIELDS]
    if len(either) < 3:
        # "Add" and its like may fill in a field, and mostly do when they come with a value.
        either = [step for step in either if whole and not has_values(step)]
    return sorted(whole + either, key=lambda step: step.line)


def _task_verb(step: Step) -> str:
    verb, _, rest = _SUBJECT.sub("", plain(step.text), count=1).partition(" ")
    phrasal = f"{verb.removesuffix('s')} {rest.partition(' ')[0]}"
    forms = (phrasal, verb, verb.removesuffix("s"), verb.removesuffix("es"))
    return next((form for form in forms if form in _TASKS or form in _TASKS_OR_FIELDS), "")
