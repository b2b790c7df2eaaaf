"""Finds where a page names a skill, command, subagent, plugin or MCP tool."""

import re
from collections.abc import Collection, Iterator, Mapping
from itertools import chain, islice

from skillguard.core.fix import Span
from skillguard.core.limits import MAX_MATCHES
from skillguard.core.skill import as_list
from skillguard.features.lint.rules.page import Page
from skillguard.features.lint.use import Named, Use
from skillguard.text.markdown import line_around

_NAME = r"[a-z][a-z0-9_-]*+(?::[a-z][a-z0-9_-]*+)*+"
_NOUN = r"(skill|(?:sub-?)?agent|plugin|(?:slash )?command|(?:MCP )?tool)"
# Each pattern starts with a literal, which the matcher can skip ahead to.
_CODE_THEN_NOUN = rf"`(/?{_NAME})`\**+ {_NOUN}\b(?!-)"
_BOLD_THEN_NOUN = rf"\*\*(/?{_NAME})\*\* (skill|(?:sub-?)?agent)\b(?!-)"
_NOUN_THEN_CODE = rf"`(?:(?<=[Ss]kill `)|(?<=kill: `)|(?<=[Aa]gent `))({_NAME})`"
_SLASH = rf"/(?<![^\s`(*\"]/)({_NAME})(?![/=<{{*]|\.\w|:[<{{*\[])"
_LISTED = r"\n[-*|] [`*]{1,3}/?([a-z][a-z0-9-]*+)[`*]"
_CALLS: Mapping[str, tuple[Named, str]] = {
    "subagent_type": ("subagent", rf"subagent_type[\"'`*]*+ ?[:=][ *]*+[\"'`]?({_NAME})(?![<{{:])"),
    "Skill(": ("skill", rf"Skill\((?:skill ?[:=] ?)?[\"']?({_NAME})[\"',)]"),
    "mcp__": ("tool", r"(mcp__[\w-]+__[\w*-]++)(?![<{])"),
    "plugin install": ("plugin", r"plugin install ([\w.-]+@[\w.-]*\w)"),
}
_NOT_OURS = (
    r"(?i)\be\.g\b|\bexample|such as|\b(?:if|when) .*\b(?:available|installed|present|exists?)"
    r"|\b(?:external|separate|third-party|built-in|bundled|optional|install|former|renamed|old"
    r"|deprecated|replace[sd]|removed|creat\w+|named|called|future|planned)\b|https?://|\bplugin\b"
)
_CALLED = r"(?i)\b(?:invoke|call|use|run|load|activate)\W+(?:the\W+)?\Z"


def find_uses(page: Page, plugins: Collection[str]) -> list[Use]:
    """The first use of each name."""
    found: dict[tuple[str, bool, bool], Use] = {}
    every = chain(
        _in_frontmatter(page),
        _in_calls(page),
        _in_lists(page),
        _in_prose(page),
        _qualified(page, plugins),
    )
    for use in islice(every, 10 * MAX_MATCHES):
        found.setdefault((use.name, use.is_certain, use.is_call), use)
    return list(found.values())


def _in_frontmatter(page: Page) -> Iterator[Use]:
    fields: dict[str, Named] = {"allowed-tools": "tool"}
    fields |= (
        {"skills": "skill", "tools": "tool"} if page.kind == "subagent" else {"agent": "subagent"}
    )
    for field, kind in fields.items():
        if field in page.fields and page.profile == "claude-code":
            line = page.frontmatter.line(field)
            for name in " ".join(as_list(page.fields[field])).split():
                if re.fullmatch(r"mcp__[\w*-]+" if kind == "tool" else _NAME, name):
                    yield Use(kind, name, page.path, Span(line, 1, line + 1, 1), True)


def _in_calls(page: Page) -> Iterator[Use]:
    text = page.outline.text
    for sign, (kind, pattern) in _CALLS.items():
        for match in re.finditer(pattern, text) if sign in text else ():
            is_certain = kind in ("tool", "plugin") or _is_ours(match)
            yield Use(kind, match[1], page.path, page.span_of(match, 1), is_certain, True)


def _in_prose(page: Page) -> Iterator[Use]:
    prose = page.outline.prose
    for match in chain(re.finditer(_CODE_THEN_NOUN, prose), re.finditer(_BOLD_THEN_NOUN, prose)):
        # Without a slash, a command is one for the shell.
        if "command" not in match[2] or match[1][0] == "/":
            yield _use(page, match, _kind(match[2]), _is_ours(match))
    for match in re.finditer(_NOUN_THEN_CODE, prose):
        is_agent = prose.endswith("gent ", 0, match.start())
        yield _use(page, match, "subagent" if is_agent else "skill", _is_ours(match))
    for noun in ("skill", "agent"):
        # The noun's second letter is the rarer one to skip ahead to.
        for match in re.finditer(rf"{noun[1:]}(?<=\w {noun})(?<!his {noun})\b", prose):
            end = match.start() - 2
            name = prose[max(0, end - 80) : end].rpartition(" ")[2]
            if "-" in name and re.fullmatch(_NAME, name):
                span = page.span(prose, end - len(name), end)
                yield Use(_kind(noun), name, page.path, span, False)
    for match in re.finditer(_SLASH, prose):
        is_named = prose.startswith((" skill", " command"), match.end()) and _is_ours(match)
        yield Use("command", match[1], page.path, page.span_of(match, 1), is_named)
    if "Tool" in prose:
        for table in re.finditer(r"\| (?:MCP )?Tool(?: Name)? +\|.*((?:\n\|.*)+)", prose):
            for row in re.compile(r"\n\| \**`(\w+)`").finditer(prose, *table.span(1)):
                yield Use("tool", row[1], page.path, page.span_of(row, 1), False)


def _in_lists(page: Page) -> Iterator[Use]:
    """Names that head the items of a list. Their neighbours show whether they are skills."""
    prose = page.outline.prose
    lists: list[list[re.Match[str]]] = []
    # The router's skills have `related-skills` for this.
    for item in () if page.profile == "router" else re.finditer(_LISTED, prose):
        if not lists or prose.find("\n\n", lists[-1][-1].end(), item.start() + 1) >= 0:
            lists.append([])
        lists[-1].append(item)
    for items in lists:
        for item in items if 1 < len(items) <= MAX_MATCHES else ():
            if "-" in item[1] and _is_ours(item):
                company = [other[1] for other in items if other[1] != item[1]]
                yield Use("skill", item[1], page.path, page.span_of(item, 1), False, False, company)


def _qualified(page: Page, plugins: Collection[str]) -> Iterator[Use]:
    """`plugin:name`, for the plugins of this repository."""
    text = page.outline.text
    pattern = rf":(?<=\w:)({_NAME})(?![/=<{{*]|\.\w|:[<{{*\[])"
    for match in re.finditer(pattern, text) if plugins else ():
        before = text[max(0, match.start() - 80) : match.start()]
        lead = before.rstrip("abcdefghijklmnopqrstuvwxyz0123456789-_")
        if lead.endswith("."):  # The group of a Maven package.
            continue
        if (plugin := before[len(lead) :]) in plugins and not match[1].endswith("-"):
            span = page.span(text, match.start() - len(plugin), match.end())
            # A plugin called `test` or `docker` shares this form with npm scripts and images.
            is_certain = "-" in plugin or bool(re.search(r"(?:^|[\s`])/\Z", lead))
            is_call = _is_called(text, match.start() - len(plugin))
            yield Use("skill", plugin + match[0], page.path, span, is_certain, is_call)
        elif plugin and "-" in match[1].strip("-"):  # The prefix itself may be wrong.
            span = page.span(text, match.start() - len(plugin), match.end())
            yield Use("skill", plugin + match[0], page.path, span, False)


def _use(page: Page, match: re.Match[str], kind: Named, is_certain: bool) -> Use:
    name = match[1].removeprefix("/")
    span = page.span(match.string, match.end(1) - len(name), match.end(1))
    is_call = kind == "skill" and name == match[1] and _is_called(match.string, match.start())
    return Use(kind, name, page.path, span, is_certain, is_call)


def _kind(noun: str) -> Named:
    kinds: tuple[Named, ...] = ("skill", "plugin", "command", "tool")
    return next((kind for kind in kinds if kind in noun), "subagent")


def _is_ours(match: re.Match[str]) -> bool:
    """Whether its line gives no hint that it is an example, or comes from elsewhere."""
    start, end = line_around(match.string, match.start())
    line = match.string[max(start, match.start() - 200) : min(end, match.end() + 200)]
    is_indefinite = match.string.endswith((" a ", " an ", "A ", "An "), 0, match.start())
    return not is_indefinite and not re.search(_NOT_OURS, line)


def _is_called(text: str, offset: int) -> bool:
    before = text[max(line_around(text, offset)[0], offset - 200) : offset]
    is_advice = re.search(r"(?i)\b(?:user|suggest|recommend|not|never|instead)|n't|/\Z", before)
    return not is_advice and bool(re.search(_CALLED, before))
