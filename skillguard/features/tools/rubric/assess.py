"""One tool's scores, with the words that earned them and what would raise them."""

from skillguard.core.finding import quoted, shortened
from skillguard.features.tools.model import COMPONENTS, Assessment
from skillguard.features.tools.rubric.fitted import SCALES
from skillguard.features.tools.rubric.forms import claim_in
from skillguard.features.tools.rubric.parameters import (
    Explained,
    explain_parameters,
    schema_score,
    takes_nothing,
)
from skillguard.features.tools.rubric.reading import Reading, read_description
from skillguard.features.tools.rubric.score import prose_scores
from skillguard.subjects.tools.model import Tool

_MOST_QUOTES = 3
_QUOTE_LENGTH = 160
_ROLES = {
    "purpose": ("summary", "returns", "behaviour"),
    "guidelines": ("usage", "boundary"),
    "limitations": ("limit",),
    "parameters": ("parameter",),
    "examples": ("behaviour", "summary", "returns"),
    "length": ("summary", "behaviour", "returns", "usage", "boundary", "limit", "parameter"),
}


def assess(tool: Tool) -> Assessment:
    if "description" in tool.unknown and not tool.description:
        return Assessment(tool)
    explained = explain_parameters(tool)
    known = () if "input_schema" in tool.unknown else {each.parameter.name for each in explained}
    reading = read_description(tool.name, tool.description, known)
    scores = prose_scores(reading, SCALES)
    quotes = {name: [fact.text for fact in reading.having(*_ROLES[name])] for name in COMPONENTS}
    if explained:
        scores["parameters"] = schema_score(explained)
        quotes["parameters"] = [
            f"{e.parameter.name}: {e.words}" for e in explained if e.has_meaning
        ]
    elif takes_nothing(tool):
        scores["parameters"] = 5
    advice = _advice(reading) | {"parameters": _parameter_advice(tool, explained)}
    return Assessment(
        tool,
        scores,
        {name: _excerpts(texts) for name, texts in quotes.items()},
        {name: advice[name] for name in COMPONENTS if scores[name] < 5},
        _excerpts(reading.padding),
        _excerpts(reading.vague),
    )


def _excerpts(texts: list[str]) -> list[str]:
    return [shortened(text, _QUOTE_LENGTH) for text in texts[:_MOST_QUOTES]]


def _advice(reading: Reading) -> dict[str, str]:
    if not reading.having("summary"):
        purpose = "open with what it does, and to what"
    elif not reading.having("returns"):
        purpose = "say what it returns"
    else:
        purpose = "say more of how it behaves and what the result holds"
    if not reading.having("usage"):
        guidelines = "say when to use it"
    elif not reading.having("boundary"):
        guidelines = "say when not to use it, and what to use instead"
    else:
        guidelines = "name more of the requests that it is for"
    if reading.vague:
        limitations = "make the vague limit exact, or delete it"
    elif not reading.having("limit"):
        limitations = "state a limit, or what it leaves out"
    else:
        limitations = "cover its other limits and edge cases"
    if hollow := _discounted(reading, "usage"):
        guidelines = f"say when to use it in more specific words than {hollow}"
    if not reading.vague and (hollow := _discounted(reading, "limit")):
        limitations = f"state a limit in more specific words than {hollow}"
    mostly_examples = reading.example_share > 0.65
    return {
        "purpose": purpose,
        "guidelines": guidelines,
        "limitations": limitations,
        "examples": "explain in prose what the examples show"
        if mostly_examples
        else "explain more",
        "length": "write three or four sentences that each add a fact",
    }


def _discounted(reading: Reading, role: str) -> str | None:
    """A sentence that the author meant for this role, if none was credited with it."""
    for text in () if reading.having(role) else (*reading.support, *reading.padding):
        if (claim := claim_in(text)) and claim.role == role:
            return quoted(text, 60)
    return None


def _parameter_advice(tool: Tool, explained: list[Explained]) -> str:
    if not explained:
        if tool.input_schema is None or "input_schema" in tool.unknown:
            return "explain each parameter"
        return "explain each parameter, or if there is none set `additionalProperties` to false"
    if not all(each.has_meaning for each in explained):
        return "say what each parameter means"
    if not all(each.has_effect and each.has_type for each in explained):
        return "give each parameter a type, and say what it changes"
    return "say what happens when an optional parameter is left out"
