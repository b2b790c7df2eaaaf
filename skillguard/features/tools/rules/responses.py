"""The shape of what tools return."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from skillguard.core.finding import Finding, Rule, quoted
from skillguard.features.tools.rubric.vocabulary import spelt_out
from skillguard.features.tools.rules import named
from skillguard.subjects.tools.model import UNKNOWN, Parameter, Tool, dereferenced, fields_of

NO_SCHEMA = Rule(
    "response-schema-missing",
    "info",
    "tools",
    "Tools declare no output schema",
    "Without one, a client cannot validate results and a model cannot plan on their fields.",
    "Declare an `outputSchema`; in Python, annotate the return type.",
    bad="def get_order(order_id: str): ...",
    good="def get_order(order_id: str) -> Order: ...",
    minutes=15,
)
INCONSISTENT = Rule(
    "response-inconsistent",
    "info",
    "tools",
    "Tools name, type or wrap the same thing differently in their results",
    "A model that passes one tool's result to another has to notice that they are the same.",
    "Use one name and one type for it in every tool.",
    bad="get_order -> {order_id}\nlist_orders -> [{orderId}]",
    good="get_order -> {order_id}\nlist_orders -> [{order_id}]",
    minutes=15,
)
CRYPTIC = Rule(
    "response-field-cryptic",
    "warning",
    "tools",
    "A result field has a meaningless name and no description",
    "The model reads field names as words, and guesses at those that are none.",
    "Name the field for what it holds, or describe it.",
    bad='{"f1": "shipped", "v": 42}',
    good='{"status": "shipped", "total": 42}',
)
UNBOUNDED = Rule(
    "response-unbounded",
    "info",
    "tools",
    "A tool lists or searches, and nothing bounds the size of its result",
    "One large result can fill the model's context.",
    "Add a `limit` or a cursor, or state the cap in the description or as `maxItems`.",
    bad="list_orders(email) -> list[Order]",
    good="list_orders(email, limit=20) -> list[Order]",
    minutes=20,
)
_MOST_FIELDS = 500
_SAME_THING = {
    word: group[0]
    for group in (
        ("nextcursor", "nextpagetoken", "nexttoken", "continuationtoken"),
        ("totalcount", "totalresults", "totalitems", "numresults"),
        ("createdat", "createdon", "createdtime", "creationtime", "createddate", "datecreated"),
        ("updatedat", "updatedon", "updatedtime", "modifiedat", "lastmodified"),
    )
    for word in group
}
_LIST_WRAPPERS = ("items", "results", "data", "rows", "records", "entries", "list", "hits")
_CRYPTIC = re.compile(
    r"(?i)[a-w]|(?:[a-w]|f|fld|field|col|val|value|data|attr|var|prop)_?\d{1,2}"
    r"|tmp|temp_?val|foo|bar|misc|stuff|val|flg|obj|res|ret|[b-df-hj-np-tv-xz]{2}_[b-df-hj-np-tv-xz]{2}"
)
_CONVENTIONAL = re.compile(r"(?i)p\d\d|h[1-6]|q[1-4]|s3|[rgbwh]")
_BOUND = re.compile(
    r"(?i)limit|max|page|cursor|offset|count|size|top|first|last|head|tail|depth|^[nk]$|^num"
)
_STATED_BOUND = re.compile(
    r"(?i)\b(?:at most|up to|max(?:imum)?|limit(?:ed)?|capped|top|first|latest|last)\b[^.]{0,30}\d"
    r"|truncat|paginat|\bthe \d+ "
)


def check_responses(tools: Sequence[Tool]) -> Iterator[Finding]:
    undeclared: defaultdict[str, list[Tool]] = defaultdict(list)
    for tool in tools:
        lacks_one = tool.output_schema is None and "output_schema" not in tool.unknown
        if lacks_one and tool.origin not in ("openai", "anthropic"):
            undeclared[tool.path].append(tool)
        yield from _cryptic(tool)
        yield from _unbounded(tool)
    for path, lacking in undeclared.items():
        message = f"no output schema is declared for {named([tool.name for tool in lacking])}"
        yield NO_SCHEMA.at(path, lacking[0].line, message, key="", magnitude=len(lacking))
    yield from _inconsistent(tools)


def result_fields(tool: Tool) -> list[Parameter]:
    """At any depth, outermost first."""
    root, found = tool.output_schema, list[Parameter]()
    level = [root]
    for _ in range(6):
        fields = [field for schema in level for field in fields_of(schema, root)]
        found += fields[: _MOST_FIELDS - len(found)]
        items = [dereferenced(schema, root).get("items") for schema in level]
        level = [*(field.schema for field in fields), *filter(None, items)][:_MOST_FIELDS]
    return found


def _cryptic(tool: Tool) -> Iterator[Finding]:
    names = {
        field.name: None
        for field in result_fields(tool)
        if _CRYPTIC.fullmatch(field.name) and not _CONVENTIONAL.fullmatch(field.name)
        if not field.description and not field.partly_known
    }
    if names:
        message = f"the result of {quoted(tool.name)} has the unexplained {named(list(names))}"
        yield CRYPTIC.at(tool.path, tool.line, message, key=tool.name, magnitude=len(names))


def _unbounded(tool: Tool) -> Iterator[Finding]:
    words = spelt_out(tool.name).lower().split()
    if tool.unknown or {"list", "search", "query", "find", "all"}.isdisjoint(words[:-1] or words):
        return
    if _STATED_BOUND.search(tool.description) or any(
        _BOUND.search(each.name) or "properties" in each.schema for each in tool.parameters
    ):
        return
    if not any("maxItems" in field.schema for field in _lists(tool.output_schema)):
        yield UNBOUNDED.at(
            tool.path,
            tool.line,
            f"{quoted(tool.name)} takes no limit and states no cap on its result",
            key=tool.name,
        )


def _lists(schema: Any) -> list[Parameter]:
    if isinstance(schema, Mapping) and schema.get("type") == "array":
        return [Parameter("", schema, True)]
    return [field for field in fields_of(schema, schema) if field.schema.get("type") == "array"]


def _inconsistent(tools: Sequence[Tool]) -> Iterator[Finding]:
    forms: defaultdict[tuple[str, str], dict[str, list[Tool]]] = defaultdict(dict)
    for tool in tools:
        for topic, form in dict.fromkeys(_conventions(tool)):
            forms[topic].setdefault(form, []).append(tool)
    for (aspect, thing), users in forms.items():
        (usual, _), *others = Counter({form: len(users[form]) for form in users}).most_common()
        for form, _ in others[:3]:
            tool, model = users[form][0], users[usual][0]
            if tool.name != model.name and not any(each is tool for each in users[usual]):
                yield INCONSISTENT.at(
                    tool.path,
                    tool.line,
                    f"{quoted(tool.name)} returns {form}, "
                    f"where {quoted(model.name)} returns {usual}",
                    key=f"{aspect} {thing}",
                )


def _conventions(tool: Tool) -> Iterator[tuple[tuple[str, str], str]]:
    """Each choice that the tool's result makes, and which way it goes."""
    for field in result_fields(tool):
        folded = re.sub(r"[_-]", "", field.name).lower()
        yield ("name", _SAME_THING.get(folded, folded)), quoted(field.name)
        kind = field.schema.get("type")
        # A bare `id` or `value` is a different thing in each tool; `order_id` is not.
        if (
            " " in spelt_out(field.name).strip()
            and isinstance(kind, str)
            and UNKNOWN not in field.schema
        ):
            yield (
                ("type", field.name),
                f"{quoted(field.name)} as {kind.replace('integer', 'number')}",
            )
    for field in _lists(tool.output_schema):
        if field.name in _LIST_WRAPPERS:
            yield ("wrapper", ""), f"its list under {quoted(field.name)}"
