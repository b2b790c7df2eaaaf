"""What a running server's faults, and changes to its tools, mean for a merge."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from skillguard.clients.mcp.model import ServerFault
from skillguard.core.finding import Finding, Rule, Severity, quoted
from skillguard.features.servers.model import Case, Difference, Flaw, FlawKind
from skillguard.features.servers.section import ToolChange, ToolPaths
from skillguard.features.servers.settings import ServersSettings
from skillguard.text.numbers import percent
from skillguard.text.words import plural

SERVER_FAULT = Rule(
    "server-fault",
    "error",
    "servers",
    "The server does not start, hangs, dies or breaks the protocol",
    "A client loses every tool of the server, and the cases after the fault are not run.",
    "Run the server's command by hand and read its standard error.",
    bad="def get_order(order_id):\n    sys.exit(1)",
    good='def get_order(order_id):\n    raise ToolError(f"Order {order_id} not found. ...")',
    minutes=30,
)
SERVER_STDOUT_JUNK = Rule(
    "server-stdout-junk",
    "error",
    "servers",
    "A stdio server prints something that is no protocol message",
    "The specification reserves standard output for messages. Clients show parse errors for "
    "anything else, and lose an answer that it runs into.",
    "Send logs and banners to standard error.",
    bad='console.log("Server ready");',
    good='console.error("Server ready");',
)
SERVER_LISTING = Rule(
    "server-listing",
    "error",
    "servers",
    "The tool list is not one that a client can use",
    "Clients ask for tools only if the server declares them, and call each by its name alone. "
    "They drop a tool whose `x-mcp-header` breaks the specification.",
    "Declare the `tools` capability, and list each name once.",
    bad='{"capabilities": {}}',
    good='{"capabilities": {"tools": {}}}',
)
SERVER_CASE_FAILED = Rule(
    "server-case-failed",
    "error",
    "servers",
    "A call did not give what its case expects",
    "The server no longer behaves as its cases say.",
    "Correct the server, or the case if the new behaviour is intended.",
    bad="- name: unknown order\n  tool: get_order\n  arguments: {order_id: A-0}",
    good="- name: unknown order\n  tool: get_order\n  arguments: {order_id: A-0}\n"
    "  expect: {error: not-found}",
    minutes=15,
)
SERVER_NOT_A_REFUSAL = Rule(
    "server-not-a-refusal",
    "error",
    "servers",
    "A call that should be refused ends in a crash, an outage or a failed login",
    "The tool never judged the call, so nothing shows that it would refuse it, and the model "
    "cannot tell what to correct. It is a warning where the message may be a deliberate one.",
    "Check the input and return `isError: true`, or mend the login or the service. A case that "
    "tests this very failure names it by `expect.code`, or by `error: true` with `expect.text`.",
    bad='{"code": -32603, "message": "Cannot read properties of undefined"}',
    good='{"isError": true, "content": [{"type": "text", "text": "Order A-0 not found."}]}',
    minutes=15,
    blocks_when_strict=True,
)
SERVER_OUTPUT_SCHEMA = Rule(
    "server-output-schema",
    "error",
    "servers",
    "A result does not conform to the tool's output schema",
    "The SDKs' clients validate `structuredContent`, and reject the whole result. The TypeScript "
    "client also enforces `format`, and reads patterns as JavaScript does.",
    "Return `structuredContent` that fits `outputSchema`, or correct the schema.",
    bad='{"structuredContent": {"total_cents": "49.00"}}',
    good='{"structuredContent": {"total_cents": 4900}}',
    minutes=10,
)
SERVER_MISSING_TEXT = Rule(
    "server-missing-text",
    "warning",
    "servers",
    "A structured result has no text block",
    "A client that predates `structuredContent` shows the model an empty result.",
    "Also return the same JSON in a text block.",
    bad='{"content": [], "structuredContent": {"count": 2}}',
    good='{"content": [{"type": "text", "text": "{\\"count\\": 2}"}], '
    '"structuredContent": {"count": 2}}',
)
SERVER_GOLDEN = Rule(
    "server-golden",
    "error",
    "servers",
    "A result differs from its golden file",
    "What the model is shown has changed, and nobody has reviewed the change.",
    "If it is intended, run `skillguard server test --update`. Mask a value that varies.",
    bad="golden: golden/order.json",
    good="golden: golden/order.json\nmask: {fields: [updated_at]}",
)
SERVER_ERROR_AS_SUCCESS = Rule(
    "server-error-as-success",
    "error",
    "servers",
    "A failure is returned as a successful result",
    "Clients, retries and logs go by `isError`. Without it the failure counts as done.",
    "Raise the SDK's tool error, or set `isError: true` on the result.",
    bad='return f"Error: order {order_id} not found"',
    good='raise ToolError(f"Order {order_id} not found. Call list_orders.")',
    minutes=10,
)
SERVER_ACCEPTS_INVALID = Rule(
    "server-accepts-invalid",
    "warning",
    "servers",
    "A call that breaks the tool's input schema succeeds",
    "The model never learns of its mistake, and the tool acts on a value that nobody meant.",
    "Validate arguments against the schema, or loosen the schema to what the tool takes.",
    bad="const { limit } = request.params.arguments as Arguments;",
    good="const { limit } = Arguments.parse(request.params.arguments);",
    minutes=15,
    blocks_when_strict=True,
)
SERVER_PATH_COVERAGE = Rule(
    "server-path-coverage",
    "warning",
    "servers",
    "A tool has not met a valid, an invalid and a not-found call",
    "Models often send wrong arguments, and the error paths are the code least often run. "
    "Below `min_path_coverage` this is an error.",
    "Add a case for each, or list the tool under `probe:` to have bad calls derived.",
    bad="cases:\n  - {name: found, tool: get_order, arguments: {order_id: A-1001}}",
    good="probe: [get_order]\ncases:\n"
    "  - {name: found, tool: get_order, arguments: {order_id: A-1001}}",
    minutes=15,
    blocks_when_strict=True,
)
SERVER_BREAKING_CHANGE = Rule(
    "server-breaking-change",
    "error",
    "servers",
    "A tool, prompt or resource is gone, accepts less, or promises less",
    "Skills, prompts and programs written for the old tool now fail. Snapshots and source are "
    "both compared; what rests on source that could only partly be read is a warning.",
    "Keep the old form working, or name the change under `accept_breaking` in [servers].",
    bad="def list_orders(customer_email: str, region: str): ...",
    good='def list_orders(customer_email: str, region: str = "eu"): ...',
    minutes=20,
)
SERVER_DRIFT = Rule(
    "server-drift",
    "warning",
    "servers",
    "The running server differs from its snapshot",
    "Reviews, scores and scenarios go by the snapshot, so they describe other tools.",
    "Run `skillguard server snapshot --update`, and commit the file.",
    bad="server.py  (changed)",
    good="server.py  (changed)\ntools.json (changed)",
    minutes=2,
    blocks_when_strict=True,
)

_BY_FLAW: Mapping[FlawKind, Rule] = {
    "expectation": SERVER_CASE_FAILED,
    "output-schema": SERVER_OUTPUT_SCHEMA,
    "golden": SERVER_GOLDEN,
    "crash": SERVER_NOT_A_REFUSAL,
    "error-as-success": SERVER_ERROR_AS_SUCCESS,
    "accepted": SERVER_ACCEPTS_INVALID,
    "missing-text": SERVER_MISSING_TEXT,
}
_FAULT_HELP = {
    "start": "Check the command or URL. The server runs in the current folder.",
    "timeout": "Find what it waits for, or allow more time with --server-timeout.",
    "died": "Run its command by hand and read its log. Pass variables with --server-env.",
    "protocol": "Correct the answer. For an HTTP status, check the URL and --server-header.",
}


def fault_finding(fault: ServerFault, path: str, line: int) -> Finding:
    rule = SERVER_STDOUT_JUNK if fault.kind == "junk" else SERVER_FAULT
    return rule.at(path, line, str(fault), help=_FAULT_HELP.get(fault.kind), key=fault.kind)


def flaw_findings(path: str, flaws: Iterable[tuple[Case, Flaw]]) -> Iterator[Finding]:
    """A written case answers for itself; a tool's derived calls share one finding for a fault."""
    groups = defaultdict(list)
    for case, flaw in flaws:
        own = not case.derived and flaw.kind in ("expectation", "golden")
        groups[flaw.kind, case.tool, case.name if own else ""].append((case, flaw))
    for (kind, tool, name), group in groups.items():
        case, flaw = max(group, key=lambda pair: pair[1].certain)
        call = f"a call {quoted(case.name)}" if case.derived else f"the case {quoted(case.name)}"
        others = len({each.name for each, _ in group}) - 1
        more = f" ({plural(others, 'more call')} like it)" if others else ""
        yield _BY_FLAW[kind].at(
            path,
            case.line,
            f"for {quoted(tool)}, {call} {flaw.text}{more}",
            severity=None if flaw.certain else "warning",
            key=f"{tool} {name}",
        )


def breaking_findings(
    path: str, lines: Mapping[str, int], found: Iterable[Difference], settings: ServersSettings
) -> Iterator[Finding]:
    for change in found:
        if not change.breaking:
            continue
        message = f"for {quoted(change.tool)}, {change.text}"
        accept = f"add {quoted(change.name)} to `accept_breaking` in [servers]"
        remedy = f"Keep the old form working, or {accept}."
        if not change.certain:
            message += f", {change.caveat or 'as far as the source can be read'}"
            remedy = f"Check that the old form still works. If it is meant not to, {accept}."
        level: Severity = "error" if change.certain else "warning"
        yield SERVER_BREAKING_CHANGE.at(
            path,
            lines.get(change.tool),
            message,
            help=remedy,
            severity="info" if is_accepted(change, settings) else level,
        )


def is_accepted(change: Difference, settings: ServersSettings) -> bool:
    return not {change.name, change.tool}.isdisjoint(settings.accept_breaking)


def change_entries(
    path: str, found: Iterable[Difference], settings: ServersSettings
) -> Iterator[ToolChange]:
    for change in found:
        entry: ToolChange = {
            "path": path,
            "tool": change.tool,
            "subject": change.subject,
            "change": change.text,
            "breaking": change.breaking,
        }
        if not change.certain:
            entry["certain"] = False
        if change.breaking and is_accepted(change, settings):
            entry["accepted"] = True
        yield entry


def drift_finding(path: str, lines: Mapping[str, int], found: Sequence[Difference]) -> Finding:
    first = found[0]
    more = f" (and {plural(len(found) - 1, 'more difference')})" if len(found) > 1 else ""
    message = f"the snapshot is out of date: for {quoted(first.tool)}, {first.text}{more}"
    return SERVER_DRIFT.at(path, lines.get(first.tool), message, key="", magnitude=len(found))


def coverage_findings(
    path: str, rows: Sequence[ToolPaths], coverage: float | None, settings: ServersSettings
) -> Iterator[Finding]:
    lacking = [
        f"{quoted(row['tool'])} ({', '.join(kinds)})"
        for row in rows
        if (kinds := [k.replace("_", "-") for k, state in row.items() if state == "not-tested"])
    ]
    if not lacking or coverage is None:
        return
    minimum = settings.min_path_coverage
    below = f", under the minimum of {percent(minimum)}" if coverage < minimum else ""
    more = f" and {plural(len(lacking) - 3, 'more tool')}" if len(lacking) > 3 else ""
    yield SERVER_PATH_COVERAGE.at(
        path,
        1,
        f"{percent(coverage, minimum)} of call paths are tested{below}; "
        f"not tested are {', '.join(lacking[:3])}{more}",
        severity="error" if below else None,
        key="",
        magnitude=1 - coverage,
    )
