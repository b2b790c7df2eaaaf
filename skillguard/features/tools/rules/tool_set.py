"""The tools of one server, taken together."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence

from skillguard.core.finding import Finding, Rule, quoted
from skillguard.features.tools.profiles import profiles_of
from skillguard.features.tools.rubric import cues
from skillguard.features.tools.rubric.outline import statements
from skillguard.features.tools.rubric.vocabulary import meaning, mentions
from skillguard.features.tools.rules import named
from skillguard.features.tools.settings import ToolSettings
from skillguard.subjects.tools.model import Tool
from skillguard.text.words import words

TOO_MANY = Rule(
    "tool-count",
    "warning",
    "tools",
    "A server has too many tools",
    "Past about a hundred, models choose worse, and some clients cut the list short.",
    "Merge tools that serve one task, or split the server into sets that users can switch on.",
    bad="one tool for each of 180 API endpoints",
    good="one tool for each of 20 tasks",
    minutes=120,
)
TOO_LONG = Rule(
    "tool-token-budget",
    "warning",
    "tools",
    "A server's tool list is over its token budget",
    "The whole list is sent with every request, whether or not a tool is used.",
    "Trim the largest definitions, or raise `max-tokens` under [tools].",
    bad="a 30,000-token API reference in a description",
    good="four sentences, and a resource for the reference",
    minutes=30,
)
DUPLICATE = Rule(
    "tool-name-duplicate",
    "error",
    "tools",
    "Two tools in one list have the same name",
    "Only one of them can be called, and model providers refuse the list.",
    "Rename or remove one of them.",
    bad='[{"name": "search"}, {"name": "search"}]',
    good='[{"name": "search_orders"}, {"name": "search_customers"}]',
    minutes=2,
)
OVERLAP = Rule(
    "tool-overlap",
    "warning",
    "tools",
    "Tools claim the same job, and do not say how they differ",
    "The model picks between them by chance.",
    "Say in each when to use the other instead, or merge them.",
    bad="find_orders: Finds orders by customer.\nsearch_orders: Searches orders by customer.",
    good="find_orders: Finds orders by customer. For free text, use search_orders instead.",
    minutes=10,
)
# Small words that make all the difference between two summaries.
_CONTRASTS = frozenset(
    {"first", "last", "next", "not", "off", "up", "down", "before", "after", "two", "detailed"}
)


def token_estimate(tool: Tool) -> int:
    definition = [tool.name, tool.description, tool.input_schema]
    text = json.dumps(definition, ensure_ascii=False, separators=(",", ":"))
    return 8 + len(text.encode(errors="replace")) // 4


def check_tool_set(tools: Sequence[Tool], settings: ToolSettings) -> Iterator[Finding]:
    first = tools[0]
    if (count := len({tool.name for tool in tools})) > settings.max_tools:
        message = f"the server has {count} tools; the limit is {settings.max_tools}"
        for profile in profiles_of(first, settings):
            if profile.most_tools and count > profile.most_tools:
                message += f", and {profile.title} refuses more than {profile.most_tools}"
        yield TOO_MANY.at(first.path, first.line, message, key="", magnitude=count)
    if (tokens := sum(map(token_estimate, tools))) > settings.max_tokens:
        largest = [tool.name for tool in sorted(tools, key=token_estimate, reverse=True)[:3]]
        message = (
            f"the tool list takes about {tokens:,} tokens; the budget is {settings.max_tokens:,}, "
            f"and the largest are {named(largest)}"
        )
        yield TOO_LONG.at(first.path, first.line, message, key="", magnitude=tokens)
    yield from _duplicates(tools)
    yield from _overlaps(tools)


def _duplicates(tools: Sequence[Tool]) -> Iterator[Finding]:
    """In source, two definitions are usually the branches of a condition."""
    lines: dict[str, int] = {}
    for tool in tools:
        if tool.name in lines and not tool.in_source:
            message = f"{quoted(tool.name)} is already defined on line {lines[tool.name]}"
            yield DUPLICATE.at(tool.path, tool.line, message, key=tool.name)
        lines.setdefault(tool.name, tool.line)


def _overlaps(tools: Sequence[Tool]) -> Iterator[Finding]:
    """Summaries that mean the same, or would but for one word that no name accounts for."""
    by_claim: defaultdict[frozenset[str], dict[str, Tool]] = defaultdict(dict)
    for tool in tools:
        opening = statements(tool.description)[:1]
        if opening and "description" not in tool.unknown:
            by_claim[_claim(opening[0].text)].setdefault(tool.name, tool)
    for claim, group in by_claim.items():
        rivals = list(group.values())
        name = rivals[0].name.lower()
        actions = meaning(" ".join(rivals[0].description.split()[:1]))  # The opening verb.
        for word in sorted(claim - _CONTRASTS) if len(claim) > 3 else ():
            if word[:3] not in name and word not in meaning(name) and word not in actions:
                rivals += by_claim.get(claim - {word}, {}).values()
        if len(rivals) > 1 and claim and len(alike := _undistinguished(rivals)) > 1:
            tool, others = alike[0], [other.name for other in alike[1:]]
            yield OVERLAP.at(
                tool.path,
                tool.line,
                f"{quoted(tool.name)} claims the same job as {named(others)}: "
                f"{quoted(tool.description, 60)} against {quoted(alike[1].description, 60)}",
                key=min(each.name for each in alike),
                magnitude=len(alike),
            )


def _claim(summary: str) -> frozenset[str]:
    return frozenset(meaning(summary) | _CONTRASTS.intersection(words(summary)))


def _undistinguished(rivals: list[Tool]) -> list[Tool]:
    names = {tool.name for tool in rivals}
    referred: set[str] = set()
    for tool in rivals:
        others = (mentions(tool.description) & names) - {tool.name}
        if others or cues.BOUNDARY.search(tool.description):
            referred |= others | {tool.name}
    left = list({tool.name: tool for tool in rivals if tool.name not in referred}.values())
    said = [meaning(tool.description) for tool in left]
    return [
        tool
        for tool, own in zip(left, said, strict=True)
        if 2 * len(own & said[0]) >= min(len(own), len(said[0]))
        if own == said[0] or _required(tool) == _required(left[0])
    ]


def _required(tool: Tool) -> int:
    return sum(parameter.required for parameter in tool.parameters)
