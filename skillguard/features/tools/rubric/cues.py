"""What a statement is about. A cue counts only in a statement that has substance."""

import re


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.I)


RETURNS = _any(
    r"\b(?:return(?:s|ed|ing)?|outputs?|yields|responds with|gives|produces)\b",
    r"\b(?:results?|response|listing) (?:is|are|includes?|contains?|has|have)\b",
    r"\bwill be (?:displayed|shown)|返回|结果是",
)
USAGE = _any(
    r"\b(?:use|call|invoke|run|choose|pick|prefer|reach for)\b(?: [\w'`]+){0,4} "
    r"(?:when(?:ever)?|if|for|to|before|after|first|once|only)\b",
    r"\b(?:useful|helpful|ideal|perfect|great|best|good|essential|excellent|suitable|suited|handy"
    r"|invaluable|designed|intended|meant|recommended|used|appropriate) (?:for|when|to|if)\b",
    r"\b(?:when(?:ever)?|if) (?:you (?:need|want|have|know)|(?:the |a )?users? )",
    r"\b(?:must|should|always)\W{1,3}(?:\w+ ){0,2}(?:call|use|run)",
    r"\b(?:before|after) (?:calling|using|you|this)\b",
    r"用于|适用|适合|当用户|时使用|请使用|请先|场景|推荐",
)
BOUNDARY = _any(
    r"\b(?:do not|don'?t|never|should not|must not|avoid) (?:use|call|using|proceed)",
    r"\b(?:instead|rather than|not for|not (?:intended|meant|suitable|recommended))\b",
    r"\bprefer\b|\bonly (?:if|when)\b|\b(?:use|call|see|try) [`'\"]?[a-z]+[_-][a-z]",
    r"不要使用|不适用|而非|请组合",
)
LIMIT = _any(
    r"\b(?:only|cannot|can ?not|can't|won't|never|unsupported|unable|except|excludes?|excluding"
    r"|omits?|ignores?|skips?|requires|irreversible|permanently|overwrites?|truncated?|expires?)\b",
    r"\b(?:does|do|will|is|are|may|might|must|has|have)(?: not|n't)\b|\bno (?:more|support|longer)",
    r"\b(?:at most|up to \d+|max(?:imum)?"
    r"|limit(?:ed|s)?|capped|restricted|timeout|times out)\b",
    r"\b(?:fails?|must (?!always |first |call |use )\w+)",
    r"\b(?:rate.limit|not (?:included|returned|supported))",
    r"\b(?:be careful|with caution|warning|an error (?:if|when))\b",
    r"\b(?:older|larger|longer|more) than\b",
    r"\b(?:is|are) (?:rejected|refused|dropped|ignored|skipped|excluded|omitted|left out)\b",
    r"\b(?:has no|no effect on|stops after)\b",
    r"仅|只能|只支持|不支持|不能|无法|不会|不包|最多|必须|注意|导致|限制",
)
HEDGE = _any(
    r"\b(?:may|might|could) (?:not|have|be limited|fail|apply|vary|sometimes|occasionally)\b",
    r"\b(?:some|certain|various) (?:limit|restrict|constraint)",
    r"\bhas (?:its )?limitations|\bnot always\b|\bin (?:some|certain) (?:cases|situations)",
)
MAY_APPLY = _any(r"\b(?:may|might|could) apply\b")
PARAMETER_DETAIL = _any(
    r"\b(?:default|optional|required|e\.g|format|one of|must|such as|if (?:not|none|omitted))",
    r"[(\"']|\d|默认|如果|可以",
)
NAMED_PARAMETER = _any(
    r"[`'\"]?\b(\w{2,40})[`'\"]? (?:parameter|argument|param)\b(?!s)",
    r"(?<![\w`])`([a-z]\w{1,40})` "
    r"(?:is|sets|must|limits|controls|selects|filters|takes|defaults|accepts|\()",
    r"\b(?:use|set|pass|provide|supply|if) (?:either )?`?"
    r"([a-z]\w{1,40}(?=`? ?=)|[a-z]+_\w{1,40}\b(?=`? (?:is|to|or|for|\()))",
)
NO_PARAMETERS = _any(r"\b(?:no|without) (?:input |further )?(?:parameters|arguments|inputs?)\b")
EXAMPLE = _any(r"\b(?:for example|examples?:|e\.g\.)|例如")
FIGURE = _any(
    r"\b\d[\d,.]{0,12} ?(?:[kmg]i?b|ms|s|%|seconds?|minutes?|hours?|days?|results?|items?|lines?"
    r"|words?|rows?|characters?|requests?|calls?|entries)\b",
    r"\b(?:at most|up to|max(?:imum)?(?: of)?|limited to|capped at|than) \d",
    r"\b(?:at most|up to|limited to|capped at|than|last|after) (?:one|two|three|four|five|six|ten"
    r"|twelve) (?:second|minute|hour|day|week|month|year)",
)
IDENTIFIER = re.compile(r"\b[a-z]+_[a-z]\w*|\b[a-z]{2,}[A-Z][a-z]\w*|`[^`\s]{2,60}`")
