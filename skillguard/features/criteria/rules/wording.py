"""Whether one English step is vague, or describes a refusal.

Quoted text is the author's test data, so it is never judged, and it makes a step concrete.
"""

import re

from skillguard.features.criteria.criterion import Criterion, Step
from skillguard.text.words import word_set

_LONGEST = 1000
_LITERAL = re.compile(r"\"[^\"]*\"|`[^`]*`|“[^“”]*”|(?<!\w)'[^']*'(?!\w)|<[^<>]*>|\{[^{}]*\}")
_VALUE = re.compile(r"[·\d/@=_]")


_FILLER = word_set(
    """a an the is are was were be been being has have had i am it its they their he she we you that
    this there in on to of for with and as at all should must will shall would still already now
    fully very s see sees get gets verify check"""
)
_ANYTHING = word_set(
    """user users system systems app application software product platform everything things stuff
    something environment data state conditions preconditions prerequisites feature functionality
    setup situation context circumstances test tests result results outcome behavior behaviour
    operation action process thing experience agent skill scenario case output response
    configuration condition precondition requirements"""
)
_READY = word_set(
    """ready set configured prepared working works running initialized initialised fine ok okay good
    normal usual proper properly correct correctly appropriate appropriately right necessary
    required needed met place some certain typical general operational valid
    available standard ordinary suitable relevant various stable healthy"""
)
_READY_FILLER = word_set("up exists exist go use under expected testing permissions settings done")
_FINE = word_set(
    """work works working worked correct correctly proper properly appropriate appropriately
    accordingly expected intended designed fine ok okay good well great right happy satisfied
    smoothly gracefully normally successful successfully happens"""
)
_FINE_FILLER = word_set(
    """behave behaves function functions respond responds handle handles handled goes go does do
    looks look runs run completes completed processed happen just occurs shown displayed returned"""
)
_WELL = (
    r"(?:correctly|properly|appropriately|accordingly|as (?:expected|intended|designed|it should)"
    r"|fine|well|smoothly|gracefully|normally|ok(?:ay)?"
    r"|without (?:any )?(?:issues?|problems?))"
)
_AS_IT_SHOULD = r"(?:correctly|properly|appropriately|as (?:expected|intended))"
_WORKS = re.compile(
    rf"\b(?:works?|working|behaves?|functions?|functioning|operates?|handled"
    rf"|(?:display|render|process|load)(?:s|ed)?|handles? [\w ]{{1,30}}) {_WELL}\W*$"
    r"|\b(?:is|are|be|feels?|looks?|seems?) (?:very |reasonably )?(?:user.friendly|intuitive"
    r"|easy to use|nice|good|fine|great|fast(?: enough)?|performant|acceptable|reasonable|robust"
    r"|seamless|satisfactory)\W*$"
    r"|\b(?:loads?|responds?) (?:quickly|fast|in a (?:reasonable|timely) \w+)\W*$"
    r"|\b(?:does|do) (?:what (?:it|they) should|what is expected|(?:its|the) job)\W*$"
    rf"|\b(?:is|are|be|gets?) \w+(?:ed|lt|wn|ne|nt)(?: with| out| up)? {_AS_IT_SHOULD}\W*$"
    r"|\b(?:good|great|smooth|pleasant|positive|seamless|better|nice) (?:user )?experience\W*$"
    r"|\b(?:fast|quick|responsive|good|secure|clear|stable|reliable|accurate) enough\W*$"
    r"|\b(?:makes? sense|meets? (?:the |all |their )?(?:expectations|requirements|needs))\W*$"
    r"|\b(?:should|must) work$|^the \w+ handles (?:it|this|that)$|^no (?:issues|problems) occur$"
    r"|^nothing (?:bad happens|breaks|goes wrong)|^there (?:are|should be) no (?:issues|problems)$"
)
# A value elsewhere in the step does not say what working looks like.
_JUST_WORKS = re.compile(rf"\b(?:works?|working|behaves?|functions?) {_WELL}(?:\W*$| for | on )")
_DATA = r"(?:data|inputs?|values?|info|information|stuff)"
_ANY_DATA = rf"\b(?:(?:in)?valid|appropriate|relevant|proper|suitable|necessary|bad|good) {_DATA}\b"
# In `enters valid data and clicks "Save"`, the quoted text is not the data.
_BESIDE_VALUES = re.compile(rf"{_ANY_DATA}(?= *$| (?:and|in|into)\b)|\btb[dc]\b")
_PLACEHOLDER = re.compile(
    rf"{_ANY_DATA}"
    r"(?= *$|[,.;]| (?:is|are|in|into|to|for|and|on|exists?)\b)"
    r"|\b(?:enters?|submits?|provides?|sends?|types?|inputs?|with) (?:some|the right|correct|wrong)"
    rf" {_DATA}\W*$"
    r"|\b(?:enters?|submits?|types?|clicks?(?: on)?|selects?) (?:something|stuff|whatever)\W*$"
    r"|\b(?:enters?|submits?|provides?|uploads?) (?:the |some )?(?:test|dummy|sample) data\W*$"
    r"|\b(?:enters?|submits?|provides?|types?|fills? (?:in|out)) (?:some|random|arbitrary|various"
    rf"|any|certain) (?:{_DATA}|details|fields|things)\W*$"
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
_REFUSAL = re.compile(
    r"\b(?:reject|refus|den(?:y|ie)|forbid|unauthori[sz]ed|invalid|error|fail|cannot|can't|unable"
    r"|blocked|prevent|locked|expired|wrong|incorrect|missing|malformed|exceed|not\b|never\b"
    r"|(?:status|code|http|returns?|with) (?:is |code )?[45]\d\d\b)|n't\b"
)
_NO_FAULT = re.compile(r"\b(?:no|without(?: any| an)?|not (?:see|show|get) (?:an|any)) errors?\b")


def plain(text: str) -> str:
    return " ".join(_LITERAL.sub("·", text[:_LONGEST]).lower().split())


def _says_only(text: str, claims: frozenset[str], filler: frozenset[str]) -> bool:
    """It makes one of the claims, and names nothing in particular."""
    said = set(re.findall(r"\w+", text)) - _FILLER - _ANYTHING
    return bool(said & claims) and not said - claims - filler


def has_values(step: Step) -> bool:
    return step.has_data or _VALUE.search(plain(step.text)) is not None


def _bare(step: Step) -> str:
    return "" if has_values(step) else plain(step.text)


def is_vague_given(step: Step) -> bool:
    text = re.sub(r"\bas (?:it|they) should be$|\bas expected$", "ready", _bare(step))
    return _says_only(text, _READY, _READY_FILLER)


def is_unobservable(step: Step) -> bool:
    if not step.has_data and _JUST_WORKS.search(plain(step.text)):
        return True
    text = _bare(step)
    return _says_only(text, _FINE, _FINE_FILLER) or _WORKS.search(text) is not None


def placeholder_in(step: Step, strict: bool) -> str | None:
    text = _bare(step)
    match = _PLACEHOLDER.search(text) or (_UNSTATED.search(text) if strict else None)
    match = match or (None if step.has_data else _BESIDE_VALUES.search(plain(step.text)))
    return match[0] if match else None


def is_negative(criterion: Criterion) -> bool:
    if criterion.negative is not None:
        return criterion.negative
    if "negative" in map(str.lower, criterion.tags):
        return True
    texts = (criterion.title, *(step.text for step in criterion.then))
    return any(_REFUSAL.search(_NO_FAULT.sub("", text.lower())) for text in texts)
