"""Error messages: what a model is told when a call fails."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from skillguard.core.finding import Finding, Rule, Severity, quoted
from skillguard.core.settings import Settings
from skillguard.features.errors.model import ELEMENTS, Assessment, ErrorMessage
from skillguard.features.errors.settings import ErrorsSettings
from skillguard.features.errors.wording.assess import assess
from skillguard.features.errors.wording.elements import without_wrappers
from skillguard.features.errors.wording.leaks import without_secrets
from skillguard.features.errors.wording.tone import is_from_validator

if TYPE_CHECKING:
    from skillguard.features.errors.section import ErrorEntry

ERROR_LEAK = Rule(
    "error-leak",
    "error",
    "errors",
    "A stack trace, SQL or a secret reaches the caller",
    "It goes into the model's context and on to the user, shows how the server is built, and says "
    "nothing of what to do. A script's trace or SQL only warns: its reader has the source already.",
    "Log the internals, and return what failed, for which input, why, and what to do next.",
    bad="except Exception:\n    return traceback.format_exc()",
    good='except KeyError:\n    log.exception("lookup failed")\n    raise ToolError(\n'
    "        f\"Order '{order_id}' not found: ids look like A-1001. Call list_orders.\")",
    minutes=10,
    blocks_when_strict=True,
)
ERROR_RAW_EXCEPTION = Rule(
    "error-raw-exception",
    "warning",
    "errors",
    "The text of a runtime exception, an errno or a command line reaches the caller",
    "Text such as `'NoneType' object has no attribute 'id'` is about the server's code. A model "
    "cannot tell from it whether to retry, change an argument or give up.",
    "Catch the failures you expect and word them yourself; log the rest as internal faults.",
    bad='except Exception as error:\n    return f"Error: {error}"',
    good="except FileNotFoundError:\n    raise ToolError(\n"
    "        f\"'{path}' not found: the folder has no such file. Call list_directory.\")",
    minutes=10,
)
ERROR_INCOMPLETE = Rule(
    "error-incomplete",
    "warning",
    "errors",
    "An error message lacks the problem, the input, the detail or a way to recover",
    "The message is all that a model has to recover with. Without these it repeats the call, "
    "guesses, or gives up.",
    "Say what kind of problem it is, which input caused it, why, and what to do next.",
    bad='raise ToolError("Booking failed")',
    good="raise ToolError(\n    f\"Invalid date '{date}': it must be in the future. \"\n"
    '    "Send a later day as YYYY-MM-DD.")',
)
ERROR_MASKED = Rule(
    "error-masked",
    "info",
    "errors",
    "A handler's message never reaches the caller",
    "The Python SDK's MCPServer passes on the text of a ToolError, and the C# SDK that of an "
    "McpException. For any other exception the model sees only that the tool failed.",
    "Raise ToolError, or throw McpException, if the model is meant to read this.",
    bad='raise ValueError("limit must be at most 50. Send a smaller one.")',
    good='raise ToolError("limit must be at most 50. Send a smaller one.")',
    minutes=2,
)
ERROR_AS_SUCCESS = Rule(
    "error-as-success",
    "warning",
    "errors",
    "A handler returns a failure as an ordinary result",
    "The client gets `isError` false. It shows the call as successful, and code that chains tools "
    "goes on with the error's text as if it were data.",
    "Raise the SDK's tool error, or return a result with `isError` set.",
    bad='return f"Error: order {order_id} was not found"',
    good='raise ToolError(f"Error: order {order_id} was not found")',
    minutes=2,
)

_WORDING = (ERROR_RAW_EXCEPTION, ERROR_INCOMPLETE)
_GRAVE = ("secret", "stack trace", "SQL")
_SHOWN = {
    "secret": "a secret",
    "stack trace": "a stack trace",
    "SQL": "SQL",
    "command line": "an internal command line",
    "exception": "raw exception text",
}
_LACKS = {
    "problem": "what kind of problem it is",
    "input": "which input caused it",
    "detail": "why",
    "recovery": "what to do next",
}
_FILLED = re.compile(r"\{\w+\}")
_MAX_TOOLS_NAMED = 3
_MAX_TEXT = 4000


class Judged(NamedTuple):
    message: ErrorMessage
    assessment: Assessment
    new: bool | None = None


# The base and the head share most of their messages.
_assess = lru_cache(maxsize=4096)(assess)


def judge(messages: Iterable[ErrorMessage]) -> list[Judged]:
    """Secrets are removed here, so that no report holds one."""
    judged = []
    for message in messages:
        exposes = message.exposes if message.origin in ("handler", "script") else None
        assessment = _assess(message.text, message.sent, exposes, message.parameters)
        judged.append(Judged(message._replace(text=without_secrets(message.text)), assessment))
    return judged


def crowded_files(judged: Iterable[Judged]) -> set[str]:
    """Files with so many tools that a fault is reported once for the file."""
    tools = defaultdict(set)
    for message, _, _ in judged:
        if message.tool:
            tools[message.path].add(message.tool)
    return {path for path, names in tools.items() if len(names) > _MAX_TOOLS_NAMED}


def error_findings(
    judged: Sequence[Judged], settings: Settings, crowded: Collection[str] = (), whole: bool = True
) -> list[Finding]:
    """Unless the `whole` is asked for, wording that few would bother to mend is info."""
    groups: defaultdict[tuple[Rule, str, str], list[Judged]] = defaultdict(list)
    for item in judged:
        message = item.message
        as_success = ERROR_AS_SUCCESS if message.as_success else None
        for rule in filter(None, (_rule_for(item, settings), as_success)):
            by_file = message.path in crowded and rule is not ERROR_LEAK
            key = f"{message.line}" if message.origin == "row" else "" if by_file else message.tool
            kind = item.assessment.leaks[0] if rule is ERROR_LEAK else ""
            groups[rule, message.path, f"{key or ''} {kind}"].append(item)
    return [_finding(rule, key, items, whole) for (rule, _, key), items in groups.items()]


def entries(judged: Iterable[Judged]) -> Iterator["ErrorEntry"]:
    for message, assessment, new in judged:
        if message.masked:
            continue
        entry: ErrorEntry = {
            "text": message.text if message.origin == "row" else message.text[:_MAX_TEXT],
            "problem": assessment.problem,
            "input": assessment.input,
            "detail": assessment.detail,
            "recovery": assessment.recovery,
            "leak": bool(assessment.leaks),
            "leaks": list(assessment.leaks),
            "path": message.path,
            "line": message.line,
            "origin": message.origin,
        }
        if message.tool:
            entry["tool"] = message.tool
        if message.partial:
            entry["partial"] = True
        if new is not None:
            entry["new"] = new
        yield entry


def _rule_for(item: Judged, settings: Settings) -> Rule | None:
    message, assessment, _ = item
    if message.masked:
        return None if assessment.leaks else ERROR_MASKED
    if assessment.leaks:
        return ERROR_LEAK if assessment.leaks[0] in _GRAVE else ERROR_RAW_EXCEPTION
    if not assessment.missing or message.partial or _is_not_english(message.text):
        return None
    if assessment.input and is_from_validator(message.text):
        return None
    table = settings.table(ErrorsSettings, message.path)
    needed = table.min_script_elements if message.origin == "script" else table.min_elements
    return ERROR_INCOMPLETE if 4 - len(assessment.missing) < needed else None


def _is_not_english(text: str) -> bool:
    """The four elements are recognised in English only."""
    return sum(letter.isalpha() and not letter.isascii() for letter in text[:200]) > 3


def _has_context(item: Judged) -> bool:
    """Whether its author adds words to the exception's, beyond a label such as "Error:"."""
    return len(item.message.text.split()) > 3


def _is_minor(rule: Rule, item: Judged) -> bool:
    message, assessment, _ = item
    if message.origin == "script":  # The agent that runs a script can open it.
        return assessment.leaks[:1] != ("secret",)
    if message.origin == "handler" and not item.new and rule in _WORDING:
        return True
    if rule is ERROR_RAW_EXCEPTION:
        return _has_context(item)
    says_nothing = len(assessment.missing) == len(ELEMENTS) and not _FILLED.search(message.text)
    return rule is ERROR_INCOMPLETE and not says_nothing


def _severity(rule: Rule, items: Sequence[Judged], whole: bool) -> Severity:
    if not whole and all(_is_minor(rule, item) for item in items):
        return "info"
    if items[0].message.third_party and items[0].assessment.leaks[:1] != ("secret",):
        return "warning" if rule is ERROR_LEAK else "info"
    minor = (("input",), ("detail",))
    if rule is ERROR_INCOMPLETE and all(item.assessment.missing in minor for item in items):
        return "info"  # The model still knows what kind of problem it has, and what to do.
    if items[0].message.origin != "script":
        return rule.severity
    # A script runs on its caller's machine, where an exception with some context is of use.
    if rule is ERROR_LEAK and items[0].assessment.leaks[0] != "secret":
        return "warning"
    if rule is ERROR_RAW_EXCEPTION and all(map(_has_context, items)):
        return "info"
    return rule.severity


def _finding(rule: Rule, key: str, items: Sequence[Judged], whole: bool) -> Finding:
    """It quotes the worst message, and a new one before any old."""
    message, assessment, _ = max(
        items, key=lambda i: (bool(i.new), not _is_minor(rule, i), len(i.assessment.missing))
    )
    text = quoted(without_wrappers(message.text) or message.text, 100)
    if rule is ERROR_MASKED:
        said = f"the SDK hides {text} from the caller"
    elif rule is ERROR_AS_SUCCESS:
        said = f"{quoted(message.text, 100)} is returned as a success, with `isError` false"
    elif rule is ERROR_INCOMPLETE:
        *others, last = (_LACKS[element] for element in assessment.missing)
        said = f"{text} does not say {', '.join(others) + ' or ' if others else ''}{last}"
    else:
        said = f"{text} shows the caller {_SHOWN[assessment.leaks[0]]}"
    if message.tool:
        said = f"in {quoted(message.tool)}, {said}"
    if len(items) > 1:
        lines = sorted({item.message.line for item in items} - {message.line})
        listed = ", ".join(map(str, lines[:5])) + (", …" if len(lines) > 5 else "")
        where = f", at line{'s' * (len(lines) > 1)} {listed}" if lines else ""
        said += f" ({len(items) - 1} more like it{where})"
    return rule.at(
        message.path,
        message.line,
        said,
        severity=_severity(rule, items, whole),
        key=message.text[:200] if message.origin == "row" else key,
        magnitude=len(items),
    )
