"""Whether one English step is vague, chains actions, or describes a refusal.

Quoted text is the author's test data, so it is never judged, and it makes a step concrete.
"""

import re

from skillguard.model.criterion import Criterion, Step

_LONGEST = 1000
_LITERAL = re.compile(r"\"[^\"]*\"|`[^`]*`|“[^“”]*”|(?<!\w)'[^']*'(?!\w)|<[^<>]*>|\{[^{}]*\}")
_VALUE = re.compile(r"[·\d/@=_]")


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_FILLER = _set(
    """a an the is are was were be been being has have had i am it its they their he she we you that
    this there in on to of for with and as at all should must will shall would still already now
    fully very s see sees get gets verify check"""
)
_ANYTHING = _set(
    """user users system systems app application software product platform everything things stuff
    something environment data state conditions preconditions prerequisites feature functionality
    setup situation context circumstances test tests result results outcome behavior behaviour
    operation action process thing experience agent skill"""
)
_READY = _set(
    """ready set configured prepared working works running initialized initialised fine ok okay good
    normal usual proper properly correct correctly appropriate appropriately right necessary
    required needed met place some certain typical general operational valid
    available"""
)
_READY_FILLER = _set("up exists exist go use under expected testing permissions settings")
_FINE = _set(
    """work works working worked correct correctly proper properly appropriate appropriately
    accordingly expected intended designed fine ok okay good well great right happy satisfied
    smoothly gracefully normally successful successfully happens"""
)
_FINE_FILLER = _set(
    """behave behaves function functions respond responds handle handles handled goes go does do
    looks look runs run completes completed processed happen just occurs shown displayed returned"""
)
_WELL = (
    r"(?:correctly|properly|appropriately|accordingly|as (?:expected|intended|designed|it should)"
    r"|fine|well|smoothly|gracefully|normally|ok(?:ay)?"
    r"|without (?:any )?(?:issues?|problems?))"
)
_WORKS = re.compile(
    rf"\b(?:works?|working|behaves?|functions?|functioning|operates?|handled"
    rf"|(?:display|render|process|load)(?:s|ed)?|handles? [\w ]{{1,30}}) {_WELL}\W*$"
    r"|\b(?:is|are|be|feels?|looks?|seems?) (?:very |reasonably )?(?:user.friendly|intuitive"
    r"|easy to use|nice|good|fine|great|fast(?: enough)?|performant|acceptable|reasonable|robust"
    r"|seamless|satisfactory)\W*$"
    r"|\b(?:loads?|responds?) (?:quickly|fast|in a (?:reasonable|timely) \w+)\W*$"
    r"|\b(?:should|must) work$|^the \w+ handles (?:it|this|that)$|^no (?:issues|problems) occur$"
    r"|^nothing (?:bad happens|breaks|goes wrong)|^there (?:are|should be) no (?:issues|problems)$"
)
_DATA = r"(?:data|inputs?|values?|info|information|stuff)"
_PLACEHOLDER = re.compile(
    rf"\b(?:(?:in)?valid|appropriate|relevant|proper|suitable|necessary|bad|good) {_DATA}\b"
    r"(?= *$|[,.;]| (?:is|are|in|into|to|for|and|on|exists?)\b)"
    r"|\b(?:enters?|submits?|provides?|sends?|types?|inputs?|with) (?:some|the right|correct|wrong)"
    rf" {_DATA}\W*$"
    r"|\b(?:do|does|did) (?:something|stuff|things|some things)\W*$"
    r"|\b(?:performs?|takes?) (?:an|some|the (?:necessary|required|usual)) "
    r"(?:action|operation|step)s?\W*$|^something happens\W*$"
    r"|\b(?:uses?|interacts? with) the (?:system|app|application|feature)\W*$"
    r"|\b(?:appropriate|suitable) (?:error |warning )?(?:message|error|response|result|action)\b"
    r"|\btb[dc]\b|^(?:todo|fixme)\b|\?\?\?|^(?:\.\.\.|…)$|\betc\.?$|\band so on\b"
)
# Common in suites whose step definitions hold the values; a criterion has nothing behind it.
_UNSTATED = re.compile(
    r"\b(?:(?:in)?valid|correct|incorrect|wrong|some|test|sample|dummy) "
    rf"(?:{_DATA}|credentials|details|parameters|payload|text)\b"
)
_FORM = """fill enter type input select choose pick check uncheck tick set specify provide attach
    write paste complete"""
_SUBMIT = "submit click press tap hit save confirm send apply"
_OTHER = """log sign open close create delete remove add edit update change rename export import
    download upload navigate go visit search filter sort refresh reload restart cancel approve
    reject invite share pay buy checkout register publish print view run call reset archive
    assign"""
_ACTIONS = {
    form: kind
    for kind, verbs in (("form", _FORM), ("submit", _SUBMIT), ("other", _OTHER))
    for verb in verbs.split()
    for form in (verb, verb + "s", verb + "es", verb[:-1] + "ies")
}
_JOINT = re.compile(r",? (?:and then|and|then|after that),? |[,;] ")
_SUBJECT = re.compile(r"^(?:(?:i|they|he|she|we|the \w+|an? \w+|user|admin) )?(?:then |also )?")
_OBJECT = _set("a an the it them their his her my its in out to up on for all another back ·")
_REFUSAL = re.compile(
    r"\b(?:reject|refus|den(?:y|ie)|forbid|unauthori[sz]ed|invalid|error|fail|cannot|can't|unable"
    r"|blocked|prevent|locked|expired|wrong|incorrect|missing|malformed|exceed|not\b|never\b"
    r"|(?:status|code|http|returns?|with) (?:is |code )?[45]\d\d\b)|n't\b"
)
_NO_FAULT = re.compile(r"\b(?:no|without(?: any| an)?|not (?:see|show|get) (?:an|any)) errors?\b")


def _plain(text: str) -> str:
    return " ".join(_LITERAL.sub("·", text[:_LONGEST]).lower().split())


def _says_only(text: str, claims: frozenset[str], filler: frozenset[str]) -> bool:
    """It makes one of the claims, and names nothing in particular."""
    said = set(re.findall(r"\w+", text)) - _FILLER - _ANYTHING
    return bool(said & claims) and not said - claims - filler


def has_values(step: Step) -> bool:
    return step.has_data or _VALUE.search(_plain(step.text)) is not None


def _bare(step: Step) -> str:
    return "" if has_values(step) else _plain(step.text)


def is_vague_given(step: Step) -> bool:
    return _says_only(_bare(step), _READY, _READY_FILLER)


def is_unobservable(step: Step) -> bool:
    text = _bare(step)
    return _says_only(text, _FINE, _FINE_FILLER) or _WORKS.search(text) is not None


def placeholder_in(step: Step, strict: bool) -> str | None:
    text = _bare(step)
    match = _PLACEHOLDER.search(text) or (_UNSTATED.search(text) if strict else None)
    return match[0] if match else None


def count_actions(steps: tuple[Step, ...]) -> int:
    """Filling in fields and then submitting them is one action."""
    count, filling = 0, False
    for kind in (kind for step in steps for kind in _actions_in(step.text)):
        count += not (filling and kind != "other")
        filling = kind == "form"
    return count


def _actions_in(text: str) -> list[str]:
    first, *rest = _JOINT.split(_plain(text))
    opening = next((word for word in first.split()[:5] if word in _ACTIONS), "")
    kinds = [_ACTIONS.get(opening, "other")]
    # In "save and publish the page", two verbs make one request of one thing.
    shares_its_object = len(rest) == 1 and first.endswith((" try", " tries", f" {opening}"))
    for clause in () if shares_its_object else rest:
        verb, _, after = _SUBJECT.sub("", clause, count=1).partition(" ")
        following = after.partition(" ")[0]
        # Most of these verbs are nouns too, so ask for an object, or a verb like the first.
        agrees = opening.endswith("s") and verb.endswith("s") and following
        if verb in _ACTIONS and (following in _OBJECT or agrees):
            kinds.append("submit" if _ends_a_form(kinds[-1], verb) else _ACTIONS[verb])
    return kinds


def _ends_a_form(previous: str, verb: str) -> bool:
    return previous == "form" and verb.startswith(("log", "sign", "search", "register"))


def is_negative(criterion: Criterion) -> bool:
    if criterion.negative is not None:
        return criterion.negative
    if "negative" in map(str.lower, criterion.tags):
        return True
    texts = (criterion.title, *(step.text for step in criterion.then))
    return any(_REFUSAL.search(_NO_FAULT.sub("", text.lower())) for text in texts)
