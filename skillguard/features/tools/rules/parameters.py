"""A tool's parameters."""

import re
from collections.abc import Iterator

from skillguard.core.finding import Finding, Rule, quoted
from skillguard.features.tools.rubric.parameters import Explained, explain_parameters
from skillguard.features.tools.rubric.vocabulary import spelt_out
from skillguard.features.tools.rules import named
from skillguard.features.tools.settings import ToolSettings
from skillguard.subjects.tools.model import Tool

UNEXPLAINED = Rule(
    "parameter-unexplained",
    "warning",
    "tools",
    "A parameter has no description, or one that only repeats its name",
    "The model has to guess the value's form and meaning. It is info for an id, for paging, and "
    "where the schema gives the form. The three worst tools of a server warn; in `check` and "
    "`lint`, only if most of their parameters are unexplained.",
    "Say what it means, in the schema or in the tool's description, with its form or an example.",
    bad='"since": {"type": "string", "description": "Since"}',
    good='"since": {"type": "string", "description": "Earliest order date, as YYYY-MM-DD"}',
    minutes=3,
)
UNTYPED = Rule(
    "parameter-untyped",
    "warning",
    "tools",
    "A parameter has no type",
    "Models send text where a number or an object was meant, and some clients refuse the tool.",
    "Give it a type, or list the values that it takes.",
    bad="def list_orders(limit): ...",
    good="def list_orders(limit: int): ...",
    minutes=1,
)
NO_EFFECT = Rule(
    "parameter-effect-unstated",
    "info",
    "tools",
    "An optional parameter is labelled, but its effect is not stated",
    "A model that cannot tell what an option changes sets it at random, or never.",
    "Say what setting it does to the call or to the result.",
    bad='"mode": {"enum": ["fast", "full"], "description": "Scan mode"}',
    good='"mode": {"enum": ["fast", "full"], "description": "Use full to scan archives too"}',
    minutes=2,
)
NO_DEFAULT = Rule(
    "parameter-default-unstated",
    "info",
    "tools",
    "A parameter is not required, and nothing says what happens without it",
    "The model cannot tell whether leaving it out is safe.",
    "Mark it required, give it a default, or say what its absence means.",
    bad='"limit": {"type": "integer", "description": "Most orders to return"}',
    good='"limit": {"type": "integer", "description": "Most orders to return", "default": 20}',
    minutes=2,
)
TOO_MANY = Rule(
    "parameter-count",
    "warning",
    "tools",
    "A tool has too many parameters",
    "Past about twenty, models leave out arguments and mix them up.",
    "Split the tool by task, or drop the options that are seldom needed.",
    bad="manage_order(action, id, email, status, ...25 more)",
    good="get_order(id)\ncancel_order(id, reason)",
    minutes=30,
)
_CONVENTIONAL = re.compile(
    r"(?:.+ )?(?:u?u?ids?|url|name|path)|query|limit|offset|cursor|(?:per )?page(?: \w+)?"
)


def check_parameters(tool: Tool, settings: ToolSettings) -> Iterator[Finding]:
    explained = explain_parameters(tool)
    name = quoted(tool.name)
    if (count := len(explained)) > settings.max_parameters:
        message = f"{name} has {count} parameters; the limit is {settings.max_parameters}"
        yield TOO_MANY.at(tool.path, tool.line, message, key=tool.name, magnitude=count)
    known = [each for each in explained if not each.parameter.partly_known]
    faults = [(UNTYPED, "gives no type for", [each for each in known if not each.has_type])]
    if "description" not in tool.unknown:
        optional = [each for each in known if each.has_meaning and not each.parameter.required]
        unsure = "input_schema" in tool.unknown
        unexplained = sorted((each for each in known if not each.has_meaning), key=is_evident)
        faults += [
            (UNEXPLAINED, "does not explain", unexplained),
            (NO_EFFECT, "does not state the effect of", [e for e in optional if not e.has_effect]),
            (
                NO_DEFAULT,
                "states no default for",
                [e for e in optional if not (e.has_status or unsure)],
            ),
        ]
    for rule, fault, offenders in faults:
        if offenders:
            message = f"{name} {fault} {named([each.parameter.name for each in offenders])}"
            yield rule.at(
                tool.path,
                tool.line,
                message,
                severity="info" if rule is UNEXPLAINED and is_evident(offenders[0]) else None,
                key=tool.name,
                magnitude=len(offenders),
            )


def is_evident(explained: Explained) -> bool:
    """Whether a model can fill it in from its name and schema alone."""
    name, schema = explained.parameter.name, explained.parameter.schema
    has_form = any(key in schema for key in ("enum", "const", "format", "pattern"))
    is_switch = schema.get("type") == "boolean"
    return has_form or is_switch or bool(_CONVENTIONAL.fullmatch(spelt_out(name).lower()))
