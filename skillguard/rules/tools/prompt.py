"""A system prompt against the tools that it is used with."""

import re
from collections.abc import Iterator, Sequence

from skillguard.model.finding import Finding, Rule, quoted
from skillguard.model.tool import Tool
from skillguard.rules.tools.conflicts import Conflict, Instruction, find_conflicts, instructions
from skillguard.rules.tools.responses import result_fields
from skillguard.text.rubric.vocabulary import meaning, spelt_out
from skillguard.text.words import nearest

RESTATED = Rule(
    "prompt-restates-tool",
    "warning",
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
_STYLES = frozenset({"snake_case", "camelCase", "kebab_case"})


def check_prompt(path: str, text: str, tools: Sequence[Tool], complete: bool) -> Iterator[Finding]:
    """`complete` is false when the server has tools whose names are unknown."""
    found = instructions(text, tools)
    conflicts = list(find_conflicts(found, tools))
    for conflict in conflicts:
        yield conflict_finding(path, conflict)
    in_conflict = {conflict.instruction for conflict in conflicts}
    for instruction in found:
        if instruction.text not in in_conflict:
            yield from _restated(path, instruction)
    if complete:
        yield from _unknown_tools(path, found, tools)


def conflict_finding(path: str, conflict: Conflict, witness: str = "") -> Finding:
    tool = conflict.tool
    return CONFLICT_RULES[conflict.kind].at(
        path,
        conflict.line,
        f"{witness}the prompt says {quoted(conflict.instruction, 140)}, but {quoted(tool.name)} "
        f"({tool.path}:{tool.line}) {conflict.verb} {quoted(conflict.against, 140)}",
        key=f"{tool.name} {conflict.instruction}",
    )


def _restated(path: str, instruction: Instruction) -> Iterator[Finding]:
    for tool in instruction.tools[:1] if len(instruction.tools) == 1 else ():
        said = meaning(instruction.without_names)
        shared = said & meaning(tool.description)
        beyond_name = shared - meaning(spelt_out(tool.name))
        if len(shared) >= 3 and 4 * len(shared) >= 3 * len(said) and len(beyond_name) >= 2:
            message = (
                f"{quoted(instruction.text, 100)} repeats the description of "
                f"{quoted(tool.name)}: {quoted(tool.description, 100)}"
            )
            yield RESTATED.at(path, instruction.line, message, key=tool.name)


def _unknown_tools(
    path: str, found: Sequence[Instruction], tools: Sequence[Tool]
) -> Iterator[Finding]:
    names = {tool.name for tool in tools}
    known = set(names | _STYLES)
    for tool in tools:
        for field in (*tool.parameters, *result_fields(tool)):
            choices = field.schema.get("enum")
            known.update([field.name], map(str, choices if isinstance(choices, list) else ()))
    for instruction in found:
        for match in _CALLED.finditer(instruction.text):
            name = match[1] or match[2] or match[3]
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
