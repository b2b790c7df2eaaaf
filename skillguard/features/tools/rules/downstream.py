"""Whether the providers and clients in the profiles accept a tool, and show all of it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from skillguard.core.finding import Finding, Rule, Severity, quoted
from skillguard.features.tools.profiles import Profile, Refusal, cutter_among, profiles_of, titles
from skillguard.features.tools.rules.refusals import parts_of, refusals, unreachable_choices
from skillguard.features.tools.rules.schemas import INVALID
from skillguard.features.tools.settings import ToolSettings
from skillguard.subjects.tools.model import Tool

SCHEMA_REFUSED = Rule(
    "tool-schema-refused",
    "error",
    "tools",
    "A provider or client refuses a tool's definition",
    "One such tool fails the whole request, or is dropped without a word. The message names who "
    "refuses it. What only some requests meet is a warning or a note.",
    "Change it as the finding says, or take that name out of `profiles` under [tools].",
    bad='{"properties": {"tags": {"type": "array"}}}',
    good='{"properties": {"tags": {"type": "array", "items": {"type": "string"}}}}',
)
NAME_REFUSED = Rule(
    "tool-name-refused",
    "warning",
    "tools",
    "A provider or client refuses a name that MCP allows",
    "Unless the client rewrites the name, every request fails. In a list that is in the "
    "provider's own format, this is an error.",
    "Use letters, digits, underscores and hyphens, and keep it short.",
    bad='{"name": "orders.get"}',
    good='{"name": "orders_get"}',
    blocks_when_strict=True,
)
TEXT_CUT = Rule(
    "tool-text-cut",
    "warning",
    "tools",
    "A client cuts a tool's description, or a server's instructions",
    "The model never reads the rest, and the rubric does not score it.",
    "Shorten it, or put when to use the tool and its limits first. Details of a parameter belong "
    "in that parameter's description.",
    bad="Looks up one order. <2,048 more characters> Does not return payment details.",
    good="Looks up one order. Does not return payment details.",
    minutes=10,
)
_REMEDIES: Mapping[Refusal, tuple[Severity, str]] = {
    "root-union": ("error", "List all the parameters in one object, and check the mix in code."),
    "root-keyword": ("error", "Move the condition into a parameter, or check it in code."),
    "parameter-name": ("error", "Rename the parameter, and map it back in the handler."),
    "old-draft": ("error", "Write `prefixItems` for a tuple, and a number for an exclusive bound."),
    "no-items": ("error", 'Say what it holds, as in `"items": {"type": "string"}`.'),
    "hint-type": ("error", "Write true or false, without quotes."),
    "header": ("error", "Give a string, integer or boolean parameter a header name of its own."),
    "not-strict": ("error", "Require each field, with null for none, and close each object."),
    "exclusive-bound": ("error", "Use `minimum` or `maximum`."),
    "type-list": ("error", "Give one type, or use `anyOf`."),
    "reference": ("error", "Write the definition out in place."),
    "reference-siblings": ("error", "Write the definition out in place."),
    "output-root": ("warning", "Wrap the result in an object."),
    "odd-choices": ("warning", "Offer non-empty text, or a range of numbers."),
    "no-properties": ("info", 'Add `"properties": {}`.'),
}


def check_downstream(tool: Tool, settings: ToolSettings) -> Iterator[Finding]:
    profiles = profiles_of(tool, settings)
    yield from _check_name(tool, profiles, settings.server_name)
    subject = f"the description of {quoted(tool.name)}"
    yield from check_length(tool.path, tool.line, subject, tool.description, profiles, tool.name)
    if "name" in tool.unknown:
        return
    faults: defaultdict[Refusal, list[str]] = defaultdict(list)
    for kind, fault in refusals(tool):
        faults[kind].append(fault)
    for kind, (first, *others) in faults.items():
        if refusers := [profile for profile in profiles if kind in profile.refuses]:
            severity, remedy = _REMEDIES[kind]
            more = f" ({len(others)} more like it)" if others else ""
            yield SCHEMA_REFUSED.at(
                tool.path,
                tool.line,
                f"{quoted(tool.name)} is refused by {titles(refusers)}: {first}{more}",
                help=remedy,
                severity=severity,
                key=f"{tool.name} {kind}",
                magnitude=len(others),
            )
    for part in (each for each in parts_of(tool.input_schema) if unreachable_choices(each.schema)):
        yield INVALID.at(
            tool.path,
            tool.line,
            f"in {quoted(tool.name)}, {part.subject} can have no value: no choice in its `enum` "
            f"is of the type {quoted(part.schema['type'])}",
            help="Make the type and the choices agree.",
            severity="warning" if "input_schema" in tool.generated else None,
            key=f"{tool.name} {'.'.join(part.names)} enum",
        )


def check_length(
    path: str, line: int, subject: str, text: str, profiles: Sequence[Profile], key: str
) -> Iterator[Finding]:
    if (cutter := cutter_among(profiles)) and len(text) > cutter[1]:
        who, limit = cutter
        message = f"{who} cuts {subject} at {limit:,} of {len(text):,} characters"
        yield TEXT_CUT.at(path, line, f"{message}, before {quoted(text[limit:], 50)}", key=key)


def _check_name(tool: Tool, profiles: Sequence[Profile], server: str) -> Iterator[Finding]:
    name = tool.name
    if "name" in tool.unknown or not re.fullmatch(r"[A-Za-z0-9_.-]{1,128}", name):
        return  # MCP itself does not allow it, and another rule says so.
    strict = [p for p in profiles if p.name_characters]
    by_dot = [p for p in strict if not re.fullmatch(f"[{p.name_characters}]+", name)]
    room = {p: p.longest_name - len(p.prefix.format(server)) for p in profiles if p.longest_name}
    by_length = [profile for profile in room if len(name) > room[profile]]
    faults = [f"has a dot, which is refused by {titles(by_dot)}"] if by_dot else []
    if by_length:
        most = min(room[profile] for profile in by_length)
        faults.append(
            f"has {len(name)} characters, too many for {titles(by_length)} ({most} would fit)"
        )
    if faults:
        yield NAME_REFUSED.at(
            tool.path,
            tool.line,
            f"the name {quoted(name)} {', and '.join(faults)}",
            severity="error" if tool.origin in ("openai", "anthropic") else None,
            key=name,
        )
