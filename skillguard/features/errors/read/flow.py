"""Follows raised and returned errors from a file's entry points, to tell which a caller sees."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from skillguard.features.errors.read.phrasing import is_ordinary_result, wording_of
from skillguard.features.errors.read.wording import Wording

ANY = "*"
PUBLIC_ERRORS = (
    "ToolError",
    "McpError",
    "MCPError",
    "UserError",
    "McpException",
    "ToolCallException",
)
"""The SDKs' own exceptions, which exist to be shown to the caller."""
_MAX_ROUTES = 4


class Catch(NamedTuple):
    types: frozenset[str]
    forwards: bool
    """It passes the exception's text on."""
    rethrows: bool = False


Guards = tuple[Catch, ...]
"""The enclosing catch clauses, innermost first."""


class Exit(NamedTuple):
    kind: Literal["raise", "return", "print"]
    line: int
    wording: Wording
    guards: Guards = ()
    type: str = ""
    ordinary: bool = False
    """What is returned is certainly not marked as an error."""


class Function:
    def __init__(self, name: str, line: int, end_line: int) -> None:
        self.name = name
        self.line = line
        self.end_line = end_line
        self.exits: list[Exit] = []
        self.calls: list[tuple[str, Guards]] = []
        self.returned_calls: set[str] = set()
        self.dispatches = False
        """It answers `tools/call` for every tool."""

        self.is_wrapped = False
        """Code of the author's own may stand between it and the SDK."""

    def returns(self, line: int, value: Any, path: str) -> None:
        wording = wording_of(value, path)
        self.returned_calls |= wording.calls
        if wording.is_error:
            ordinary = not self.is_wrapped and is_ordinary_result(value, path)
            self.exits.append(Exit("return", line, wording, ordinary=ordinary))


Seen = tuple[Exit, str | None, bool]
"""With its tool, and whether it is an ordinary exception, whose text the SDK may hide."""


def seen_exits(functions: Sequence[Function], entries: Mapping[Function, str | None]) -> list[Seen]:
    """`entries` are the handlers with their tools' names, or a script's top level."""
    by_name = defaultdict(list)
    for function in functions:
        by_name[function.name].append(function)
    seen: dict[Exit, Seen] = {}
    for function, tool, guards, returned in _reached(by_name, entries):
        for exit in function.exits:
            if function not in entries:  # Its caller may yet mark the result.
                exit = exit._replace(ordinary=False)
            fate = _fate(exit.type, exit.guards + guards) if exit.kind == "raise" else "forwarded"
            if fate != "swallowed" and (returned or exit.kind != "return"):
                shared = exit in seen and seen[exit][1] != tool
                uncaught = fate == "uncaught" and not exit.type.endswith(PUBLIC_ERRORS)
                seen[exit] = exit, None if shared else tool, uncaught
    for function in functions:
        for exit in function.exits:
            public = (
                exit.type.endswith(PUBLIC_ERRORS) and _fate(exit.type, exit.guards) != "swallowed"
            )
            if (public or exit.kind == "print" or exit.wording.flagged) and exit not in seen:
                seen.setdefault(plain := exit._replace(ordinary=False), (plain, None, False))
    return sorted(seen.values(), key=lambda item: item[0].line)


def _reached(
    by_name: Mapping[str, list[Function]], entries: Mapping[Function, str | None]
) -> Iterator[tuple[Function, str | None, Guards, bool]]:
    """Each function with a few of the routes to it, which keeps the search linear."""
    routes: defaultdict[Function, set[object]] = defaultdict(set)
    pending: list[tuple[Function, str | None, Guards, bool]]
    pending = [(function, tool, (), True) for function, tool in entries.items()]
    pending.reverse()
    while pending:
        route = function, tool, guards, returned = pending.pop()
        if route in routes[function] or len(routes[function]) >= _MAX_ROUTES:
            continue
        routes[function].add(route)
        yield route
        for name, inner in function.calls:
            handed_on = returned and name in function.returned_calls
            for callee in by_name.get(name, ())[:_MAX_ROUTES]:
                if callee not in entries:
                    pending.append((callee, tool, tuple(dict.fromkeys(inner + guards)), handed_on))


def _fate(type: str, guards: Guards) -> Literal["swallowed", "forwarded", "uncaught"]:
    for catch in guards:
        if (ANY in catch.types or type in catch.types) and not catch.rethrows:
            return "forwarded" if catch.forwards else "swallowed"
    return "uncaught"
