"""What a server prints while standard output carries the protocol."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from skillguard.core.finding import Finding, Rule, quoted
from skillguard.core.fix import Span
from skillguard.core.problems import BadFile
from skillguard.subjects.source.files import Source
from skillguard.subjects.tools.model import Location, Tool
from skillguard.subjects.tools.output import Place, prints, redirects_output, stdio_starts

PRINTS_TO_STDOUT = Rule(
    "server-prints-to-stdout",
    "warning",
    "tools",
    "A stdio server prints to standard output",
    "Standard output carries the protocol. A client takes the line for a message, and reports a "
    "parse error or loses the reply that it runs into.",
    "Write it to standard error.",
    bad='print("ready")\nserver.run()',
    good='print("ready", file=sys.stderr)\nserver.run()',
    minutes=2,
)
_INSTEAD = {
    "python": "Pass `file=sys.stderr`, or use `logging`.",
    "typescript": "Use `console.error`.",
    "go": "Use `log.Print`, or `fmt.Fprint(os.Stderr, ...)`.",
    "rust": "Use `eprintln!`.",
    "csharp": "Use `Console.Error.WriteLine`.",
    "java": "Use `System.err`.",
}


def check_output(sources: Sequence[Source], tools: Sequence[Tool]) -> Iterator[Finding]:
    """`sources` are the files of one package. It looks in handlers, and beside the start."""
    starts: dict[str, list[Place]] = {}
    for source in sources:
        with suppress(BadFile):
            starts[source.path] = stdio_starts(source)
    served = {source.language for source in sources if starts.get(source.path)}
    handlers: defaultdict[str, list[Location]] = defaultdict(list)
    # The second Python SDK moves standard output aside while it serves.
    if not any("mcp.server.mcpserver" in s.text or "import MCPServer" in s.text for s in sources):
        for handler in filter(None, (tool.handler for tool in tools if tool.origin in served)):
            handlers[handler.path].append(handler)
    found = [
        _finding(source, places)
        for source in sources
        if source.path in starts and (starts[source.path] or handlers[source.path])
        if (places := _printed(source, starts[source.path], handlers[source.path]))
    ]
    if found and not any(map(redirects_output, sources)):
        yield from found


def _printed(source: Source, starts: list[Place], handlers: list[Location]) -> list[Place]:
    return [
        place
        for place in prints(source)
        if any(map(place.runs_with, starts))
        or any(each.line <= place.line <= each.end_line for each in handlers)
    ]


def _finding(source: Source, places: list[Place]) -> Finding:
    first, *others = places
    more = f" ({len(others)} more in this file)" if others else ""
    return PRINTS_TO_STDOUT.at(
        source.path,
        first.line,
        f"{quoted(first.text)} writes to standard output, which carries the protocol{more}",
        help=_INSTEAD[source.language],
        key="",
        magnitude=len(places),
        span=Span(first.line, first.column, first.line, first.column + len(first.text)),
    )
