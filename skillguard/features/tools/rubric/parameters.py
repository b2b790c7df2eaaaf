"""How well each parameter is explained, in the schema or in the description."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from skillguard.features.tools.rubric import cues
from skillguard.features.tools.rubric.outline import statements
from skillguard.features.tools.rubric.vocabulary import EMPTY, PRAISE, is_specific, spelt_out, terms
from skillguard.subjects.tools.model import Parameter, Tool

_PLAIN_KEYS = {"type", "properties", "required", "title", "description", "$schema"}
_TYPE_KEYS = ("type", "enum", "const", "anyOf", "oneOf", "allOf", "$ref", "properties", "items")
_EFFECT = re.compile(
    r"(?i)\b(?:whether|if|when|true|false|only|to|for|by|of|from|with|default|max|min|how|which"
    r"|what|where)|\d|[:(,;]|[^\x00-\x7f]"
)
_DEFAULT = re.compile(
    r"(?i)default|omit|unset|optional|otherwise|\bif\b|\bwhen\b|leave|blank|filter|默认|可选|如果"
)


class Explained(NamedTuple):
    parameter: Parameter
    words: str
    """All that is said of it."""
    has_meaning: bool

    @property
    def has_type(self) -> bool:
        return any(key in self.parameter.schema for key in _TYPE_KEYS)

    @property
    def has_effect(self) -> bool:
        """More than a label: what it is for, what it changes, or what its values do."""
        return self.has_meaning and (len(terms(self.words)) > 3 or bool(_EFFECT.search(self.words)))

    @property
    def has_status(self) -> bool:
        stated = self.parameter.required or "default" in self.parameter.schema
        return stated or bool(_DEFAULT.search(self.words))


def explain_parameters(tool: Tool) -> list[Explained]:
    parameters = tool.parameters
    prose = _prose_by_parameter(tool.description, {each.name for each in parameters})
    found = []
    for parameter in parameters:
        words = " ".join(filter(None, [_schema_words(parameter), *prose.get(parameter.name, ())]))
        found.append(Explained(parameter, words, _says_more_than(words, parameter.name)))
    return found


def schema_score(explained: Sequence[Explained]) -> int:
    meaningful = sum(each.has_meaning for each in explained)
    if 3 * meaningful < 2 * len(explained):
        return 2 if any(each.words for each in explained) else 1
    effective = sum(each.has_effect and each.has_type for each in explained)
    if meaningful < len(explained) or 2 * effective < len(explained):
        return 3
    return 5 if effective == len(explained) and all(each.has_status for each in explained) else 4


def takes_nothing(tool: Tool) -> bool:
    """An open object schema accepts anything, so its listing or its description has to tell."""
    schema = tool.input_schema
    if schema is None and tool.origin == "openai":
        return tool.lists_parameters
    if not isinstance(schema, Mapping) or tool.parameters or "input_schema" in tool.unknown:
        return False
    if tool.in_source or schema.get("additionalProperties") is False:
        return True
    if tool.lists_parameters and schema.keys() <= _PLAIN_KEYS:
        return True
    return schema.get("properties") == {} and bool(cues.NO_PARAMETERS.search(tool.description))


def _schema_words(parameter: Parameter) -> str:
    """Its own description, or else those of its alternatives, items or fields."""
    if parameter.description:
        return parameter.description
    inner = []
    for key in ("anyOf", "oneOf", "allOf"):
        options = parameter.schema.get(key)
        inner += options if isinstance(options, list) else []
    inner.append(parameter.schema.get("items"))
    for holder in (parameter.schema, parameter.schema.get("items")):
        fields = holder.get("properties") if isinstance(holder, Mapping) else None
        inner += fields.values() if isinstance(fields, Mapping) else []
    texts = (each.get("description") for each in inner if isinstance(each, Mapping))
    return " ".join(text for text in texts if isinstance(text, str))


def _prose_by_parameter(description: str, names: set[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for statement in statements(description) if names else ():
        text = statement.text
        if statement.section == "examples":
            continue
        label = re.match(r"[`'\"*]*([\w.-]+)[`'\"*]*(?: \([^()]*\))?(?::| [-–—] )", text)
        if owner := statement.parameter or (label[1] if label and label[1] in names else ""):
            found.setdefault(owner, []).append(text[label.end() :].strip() if label else text)
            continue
        mentioned = {match[match.lastindex or 0] for match in cues.NAMED_PARAMETER.finditer(text)}
        mentioned |= set(re.findall(r"[`'\"]([\w-]+)[`'\"]", text))
        mentioned |= {match[0] for match in cues.IDENTIFIER.finditer(text)}
        # A sentence that only lists parameters explains none of them.
        rest = set(terms(text)).difference(*(terms(name) for name in mentioned & names))
        if sum(map(is_specific, rest)) >= len(mentioned & names):
            for name in sorted(mentioned & names):
                found.setdefault(name, []).append(text)
    return found


def _says_more_than(words: str, name: str) -> bool:
    own = set(terms(spelt_out(name)))
    more = set(terms(words)) - own - EMPTY
    # "Whether this is a minor edit" tells how the parts of `is_minor_edit` belong together.
    if len(own) > 1 and not more and own & set(terms(words)):
        return bool(re.search(r"(?i)\b(?:whether|if|of|for|to|in|per)\b", words))
    return len(more - PRAISE) > len(more & PRAISE)
