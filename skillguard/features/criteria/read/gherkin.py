"""Gherkin .feature files, through the official parser."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from gherkin.errors import CompositeParserException, ParserError
from gherkin.parser import Parser
from gherkin.token_scanner import TokenScanner

from skillguard.core.problems import BadFile
from skillguard.features.criteria.criterion import Criterion, Feature, Step

Syntax = Mapping[str, Any]
_ROLES = ("Context", "Action", "Outcome")


class _TextScanner(TokenScanner):
    """Older releases of the scanner open their argument if a file of that name exists."""

    def __init__(self, text: str) -> None:
        super().__init__("")
        self.io.write(text)
        self.io.seek(0)


def parse_feature(text: str, path: str) -> Feature:
    try:
        document: Syntax = Parser().parse(_TextScanner(text))
    except ParserError as error:
        raise _explain(error, text, path) from None
    feature = document.get("feature") or {"language": "en", "children": [], "tags": []}
    background: list[Step] = []
    scenarios, freeform = [], set()
    for kind, node, tags, shared in _walk(feature, (), ()):
        given, when, then = _by_role(node["steps"])
        line = node["location"]["line"]
        if kind == "background":
            background += given
            continue
        if any(step["keywordType"] == "Unknown" for step in node["steps"]):
            freeform.add(line)
        scenarios.append(
            Criterion(node["name"], given, when, then, line=line, tags=tags, preconditions=shared)
        )
    return Feature(
        path, feature["language"], tuple(scenarios), tuple(background), frozenset(freeform)
    )


def _walk(
    parent: Syntax, tags: tuple[str, ...], shared: tuple[str, ...]
) -> Iterator[tuple[str, Syntax, tuple[str, ...], tuple[str, ...]]]:
    """Each background and scenario, with the tags and background steps that it inherits."""
    tags += _tags(parent)
    for child in parent["children"]:
        for kind, node in child.items():
            if kind == "rule":
                yield from _walk(node, tags, shared)
                continue
            if kind == "background":
                shared += tuple(step["text"] for step in node["steps"])
            examples = (tag for table in node.get("examples", ()) for tag in _tags(table))
            yield kind, node, (*tags, *_tags(node), *examples), shared


def _tags(node: Syntax) -> tuple[str, ...]:
    return tuple(tag["name"].removeprefix("@") for tag in node.get("tags", ()))


def _by_role(steps: Sequence[Syntax]) -> list[tuple[Step, ...]]:
    roles: dict[str, list[Step]] = {role: [] for role in _ROLES}
    role = _ROLES[0]
    for step in steps:
        role = step["keywordType"] if step["keywordType"] in roles else role
        has_data = "dataTable" in step or "docString" in step
        roles[role].append(Step(step["text"], step["location"]["line"], has_data))
    return [tuple(found) for found in roles.values()]


def _explain(error: ParserError, text: str, path: str) -> BadFile:
    first = error.errors[0] if isinstance(error, CompositeParserException) else error
    line = min(getattr(first, "location", {}).get("line", 1), text.count("\n") + 1)
    detail = re.sub(r"^\(\d+:\d+\): ", "", str(first))
    if detail.startswith("expected:"):
        return BadFile(
            path,
            "the official Gherkin parser does not expect this line",
            "Start with `Feature:`, and each step with Given, When, Then, And or But, "
            "in that letter case.",
            line,
        )
    cause = f"the official Gherkin parser stops here: {detail.partition(', expected')[0][:80]}"
    return BadFile(path, cause, "Correct the table, tag or doc string there.", line)
