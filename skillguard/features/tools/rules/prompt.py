"""A system prompt against the tools that it is used with."""

import re
from collections.abc import Iterator, Sequence

from skillguard.core.finding import Finding, Rule, quoted
from skillguard.features.tools.rubric.outline import statements
from skillguard.features.tools.rubric.vocabulary import ACTIONS, spelt_out, terms
from skillguard.features.tools.rules.conflicts import Conflict, find_conflicts
from skillguard.features.tools.rules.instructions import FORBIDS, Instruction, instructions, subject
from skillguard.features.tools.rules.responses import result_fields
from skillguard.subjects.tools.model import Tool
from skillguard.text.words import nearest

RESTATED = Rule(
    "prompt-restates-tool",
    "info",
    "tools",
    "A system prompt repeats what a tool's description says",
    "The copy costs context on every request, and contradicts the tool once either is edited.",
    "Delete it from the prompt, and keep there only what no tool can say.",
    bad="get_order looks up one order by its id and returns its status.",
    good="Confirm the customer's email before you disclose an order.",
    minutes=2,
)
UNKNOWN_TOOL = Rule(
    "prompt-unknown-tool",
    "warning",
    "tools",
    "A system prompt names a tool that is not defined",
    "The model calls it and fails, or makes up its result.",
    "Correct the name, or delete the instruction.",
    bad="Call `fetch_order` first.",
    good="Call `get_order` first.",
    minutes=2,
)
CONTRADICTION = Rule(
    "prompt-contradiction",
    "warning",
    "tools",
    "A system prompt orders what a tool's description rules out, or the reverse",
    "The model obeys one of them, and not always the same one.",
    "Decide which is right, and say it in the description alone.",
    bad="prompt: Use get_order for refunds.\nget_order: Do not use this for refunds.",
    good="prompt: Use refund_order for refunds.",
    blocks_when_strict=True,
)
PARTIAL_OVERLAP = Rule(
    "prompt-partial-overlap",
    "warning",
    "tools",
    "A system prompt gives a tool a wider job than its description accepts",
    "Most requests work, and those outside the tool's scope fail unnoticed.",
    "Narrow the instruction, or say what to do with the remaining cases.",
    bad="prompt: Use get_order for all orders.\nget_order: Only covers orders from this year.",
    good="prompt: For orders from earlier years, use search_archive.",
)
PRECEDENCE = Rule(
    "prompt-ambiguous-precedence",
    "warning",
    "tools",
    "A system prompt and a description each put a different tool first",
    "Nothing says which of the two wins.",
    "State the order once, or give each tool the case in which it comes first.",
    bad="prompt: Always call list_orders first.\nget_order: Always call this first.",
    good="prompt: Call list_orders first, unless the customer gives an order id.",
)
ASSUMPTION = Rule(
    "prompt-mismatched-assumption",
    "warning",
    "tools",
    "A system prompt counts on a parameter, result or limit that the tool does not have",
    "The model sends arguments that are refused, or makes up what it was told to expect.",
    "Bring the prompt into line with the tool.",
    bad="prompt: list_orders returns up to 100 orders.\nlist_orders: Returns at most 20 orders.",
    good="prompt: Page through list_orders until no cursor is left.",
)
CONFLICT_RULES = {
    "contradiction": CONTRADICTION,
    "overlap": PARTIAL_OVERLAP,
    "precedence": PRECEDENCE,
    "assumption": ASSUMPTION,
}
_NAME = r"[a-z][a-z0-9]{0,40}(?:_{1,2}[a-z0-9]{1,40}){1,8}|[a-z]{1,40}(?:[A-Z][a-z]{1,40}){1,8}"
_CALLED = re.compile(
    rf"(?:\b(?i:call|use|invoke|calling)\s(?:the\s)?[`*]{{0,2}}({_NAME})\b(?![./=:(]\w)"
    rf"|\b({_NAME})[`*]{{0,2}}\stool\b|`([\w.-]{{2,80}})`\stool\b)"
    r"(?![`*]{0,2}\s(?:parameter|argument|field|variable|option|flag|format"
    r"|key|table|column|for (?:variable|function|name)))"
)
_LABEL = re.compile(rf"[`*]{{0,3}}({_NAME})[`*]{{0,3}}(?::| [-–—] )")
_ROSTER = re.compile(r"(?i)\btools(?: available)?(?::| are\b| include\b)(.*)")
_STYLES = frozenset({"snake_case", "camelCase", "kebab_case"})


def check_prompt(path: str, text: str, tools: Sequence[Tool], complete: bool) -> Iterator[Finding]:
    """`complete` is false when the server has tools whose names are unknown."""
    found = instructions(text, tools)
    conflicts = list(find_conflicts(found, tools))
    for conflict in conflicts:
        yield conflict_finding(path, conflict)
    in_conflict = {conflict.instruction for conflict in conflicts}
    yield from _restated(path, [each for each in found if each.text not in in_conflict], tools)
    if complete:
        yield from _unknown_tools(path, found, tools)


def check_instructions(
    path: str, line: int, text: str, tools: Sequence[Tool], complete: bool
) -> Iterator[Finding]:
    """A server's `instructions` may be put together from several places, so all is on one line."""
    for finding in check_prompt(path, text, tools, complete):
        yield finding._replace(line=line, message=f"in `instructions`, {finding.message}")


def conflict_finding(path: str, conflict: Conflict, witness: str = "") -> Finding:
    tool = conflict.tool
    return CONFLICT_RULES[conflict.kind].at(
        path,
        conflict.line,
        f"{witness}the prompt says {quoted(conflict.instruction, 140)}, but {quoted(tool.name)} "
        f"({tool.path}:{tool.line}) {conflict.verb} {quoted(conflict.against, 140)}",
        key=f"{tool.name} {conflict.instruction}",
    )


def _restated(path: str, found: Sequence[Instruction], tools: Sequence[Tool]) -> Iterator[Finding]:
    summaries = [
        (tool, subject(each.text)) for tool in tools for each in statements(tool.description)[:1]
    ]
    for instruction in found:
        if instruction.tools:
            repeated = instruction.tools if _repeats(instruction) else ()
        else:
            said = subject(instruction.text)
            repeated = tuple(
                tool
                for tool, summary in summaries
                if len(said & summary) >= max(4, 0.7 * len(said | summary))
                and not instruction.forbids
            )
        for tool in repeated[:1]:
            message = (
                f"{quoted(instruction.text, 100)} repeats the description of "
                f"{quoted(tool.name)}: {quoted(tool.description, 100)}"
            )
            yield RESTATED.at(path, instruction.line, message, key=tool.name)


def _repeats(instruction: Instruction) -> bool:
    """Whether it says little but what its one tool says, and much of one of its sentences."""
    if len(instruction.tools) > 1:
        return False
    tool = instruction.tools[0]
    own = subject(spelt_out(tool.name))
    said = subject(instruction.without_names) - own
    shared = said & subject(tool.description)
    if len(shared) < 2 or 4 * len(shared) < 3 * len(said):
        return False
    return any(
        len(shared & (theirs := subject(each.text) - own)) >= max(2, 0.4 * len(theirs))
        for each in statements(tool.description)
        if instruction.forbids == bool(FORBIDS.search(each.text))
    )


def _unknown_tools(
    path: str, found: Sequence[Instruction], tools: Sequence[Tool]
) -> Iterator[Finding]:
    names = {tool.name for tool in tools}
    known = set(names | _STYLES)
    for tool in tools:
        for field in (*tool.parameters, *result_fields(tool)):
            choices = field.schema.get("enum")
            known.update([field.name], map(str, choices if isinstance(choices, list) else ()))
    labels = {match[1] for each in found if (match := _LABEL.match(each.text))}
    for instruction in found:
        for name in _offered(instruction, has_roster=not labels.isdisjoint(names)):
            # A client's prefix means that the tool may be another server's.
            if name not in known and "__" not in name:
                known.add(name)
                close = nearest(name, names, 0.6)
                yield UNKNOWN_TOOL.at(
                    path,
                    instruction.line,
                    f"the prompt says {quoted(instruction.text, 100)}, "
                    f"but no tool is named {quoted(name)}",
                    help=f"Did you mean {quoted(close)}?" if close else None,
                    key=name,
                )


def _offered(instruction: Instruction, has_roster: bool) -> Iterator[str]:
    """The names that it calls tools, or lists beside real ones."""
    text = instruction.text
    for match in _CALLED.finditer(text):
        name = match[1] or match[2] or match[3]
        # "Use iPhone screenshots" and "use localStorage" name no tool.
        if "_" in name or not match[1] or _starts_with_verb(name):
            yield name
    if has_roster and (label := _LABEL.match(text)) and _starts_with_verb(label[1]):
        yield label[1]
    if instruction.tools and (roster := _ROSTER.search(text)):
        yield from filter(_starts_with_verb, re.findall(rf"\b(?:{_NAME})\b", roster[1]))


def _starts_with_verb(name: str) -> bool:
    return not ACTIONS.isdisjoint(terms(spelt_out(name))[:1])
