"""A tool's name and description."""

import re
from collections.abc import Iterator, Sequence

from skillguard.core.finding import Finding, Rule, quoted
from skillguard.features.tools.model import Assessment
from skillguard.subjects.tools.model import Tool

GOOD_DESCRIPTION = (
    "Looks up one order by its id and returns its status, items and total.\n"
    "Use it when a customer asks about a known order; to find orders by email, use list_orders.\n"
    "Does not return payment details, or orders older than 90 days."
)
SMELL = Rule(
    "tool-description-smell",
    "warning",
    "tools",
    "A tool's description scores under 3 on a component of the rubric",
    "The description is all that a model has when it chooses a tool and fills in its arguments. "
    "Up to three of a server's worst warn, if they are weak on their purpose; the rest are info. "
    "`check` and `lint` spare a described tool unless most of its parameters are unexplained too.",
    "Say what the tool does and returns, when to use it, what it cannot do, and what each "
    "parameter means.",
    bad="Gets an order.",
    good=GOOD_DESCRIPTION,
    minutes=10,
    blocks_when_strict=True,
)
NOT_STATIC = Rule(
    "tool-not-static",
    "info",
    "tools",
    "Part of a tool is only known once its server runs",
    "Source is read and never run, so that part is not judged.",
    "Write it as a constant, or commit the result of `skillguard server snapshot`.",
    bad='@server.tool(description=load_text("get_order"))',
    good="@server.tool(description=GET_ORDER_DESCRIPTION)",
)
NAME = Rule(
    "tool-name-invalid",
    "warning",
    "tools",
    "A tool's name is not 1 to 128 letters, digits, underscores, hyphens and dots",
    "The specification asks for these, and model providers refuse other names.",
    "Rename the tool; its `title` can hold the readable name.",
    bad='{"name": "Get order"}',
    good='{"name": "get_order", "title": "Get order"}',
    minutes=2,
)
NO_TOOLS = Rule(
    "tool-definitions-not-found",
    "warning",
    "tools",
    "A file named to `skillguard tools` holds no tool definitions",
    "A file that was passed over must not look as if it had passed.",
    "Name a `tools/list` result, an OpenAI or Anthropic tool array, or the source file "
    "that registers the tools. `skillguard server snapshot` lists a server in any language.",
    bad="skillguard tools package.json",
    good="skillguard tools src/server.ts",
    minutes=1,
)


def check_description(assessment: Assessment, min_score: int) -> Iterator[Finding]:
    tool = assessment.tool
    if hidden := [part for part in ("name", "description", "input_schema") if part in tool.unknown]:
        yield not_static(tool, hidden)
    if "name" not in tool.unknown and not re.fullmatch(r"[A-Za-z0-9_.-]{1,128}", tool.name):
        fault = "is too long" if len(tool.name) > 128 else "has characters that clients refuse"
        yield NAME.at(tool.path, tool.line, f"the name {quoted(tool.name)} {fault}", key=tool.name)
    if smells := assessment.smells(min_score):
        scores = ", ".join(f"{name} {assessment.scores[name]}" for name in smells)
        lead = "is weak on" if tool.description else "has no description, and scores"
        yield SMELL.at(
            tool.path,
            tool.line,
            f"{quoted(tool.name)} {lead} {scores} (of 5){_wasted_words(assessment)}",
            help=remedy(assessment, smells),
            severity="warning" if "purpose" in smells else "info",
            key=tool.name,
            magnitude=sum(min_score - assessment.scores[name] for name in smells),
        )


def not_static(tool: Tool, parts: Sequence[str]) -> Finding:
    subject = "a tool" if "name" in parts else quoted(tool.name)
    listed = " and ".join(part.replace("_", " ") for part in parts)
    message = f"the {listed} of {subject} cannot be wholly known without running the code"
    return NOT_STATIC.at(tool.path, tool.line, message, key=tool.name)


def remedy(assessment: Assessment, smells: Sequence[str]) -> str:
    """Following the advice on the other components mends examples and length as well."""
    specific = [name for name in smells if name not in ("examples", "length")]
    steps = [assessment.advice[name] for name in specific or smells if name in assessment.advice]
    if specific and len(specific) < len(smells):
        steps.append("explain more")
    sentence = "; ".join(steps)
    return f"{sentence[0].upper()}{sentence[1:]}." if steps else SMELL.help


def _wasted_words(assessment: Assessment) -> str:
    if assessment.vague:
        return f"; {quoted(assessment.vague[0], 60)} is too vague to act on"
    return ""
