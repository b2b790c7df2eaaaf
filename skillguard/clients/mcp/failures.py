"""Tells a refusal, in which the tool looked at the call and said no, from a failure to answer."""

import re
from typing import Literal, NamedTuple

from skillguard.clients.mcp.model import CallResult

INTERNAL_ERROR = -32603
# The SDK makes up an error with one of these codes when an HTTP error has no message in it.
_STAND_IN_CODES = (INTERNAL_ERROR, -32601, -32600)
_CLIENT_CODES = {
    -32700: "could not parse the request",
    -32020: "refused the request's headers",
    -32021: "needs a client capability that was not declared",
    -32022: "does not speak this revision of the protocol",
    -32042: "needs the user to sign in or visit a page first",
}
# What the Python, C# and TypeScript SDKs, and the runtimes, make of an exception nobody caught.
_CRASH = re.compile(
    r"\A(?:Error executing tool \S*[^\s:]|An error occurred invoking '[^']*'\.)\Z"
    r"|\AMCP error -(?:32603|32602: Output validation error)"
    r"|Cannot (?:read|set|destructure) propert|[\w)] is not (?:a function|iterable)\b"
    r"|' object (?:has no attribute|is not (?:subscriptable|iterable|callable))"
    r"|Traceback \(most recent call last\)|Null(?:Pointer|Reference)Exception"
    r"|nil pointer dereference|Object reference not set to an instance"
)
_OUTAGE = re.compile(
    r"\b(?:ECONNREFUSED|ECONNRESET|ENOTFOUND|EAI_AGAIN|ETIMEDOUT|fetch failed|connection refused"
    r"|all connection attempts failed|name or service not known|failure in name resolution"
    r"|internal server error|bad gateway|service unavailable|gateway time-?out|too many requests"
    r"|rate limit exceeded|(?:HTTP|status(?: code)?):? (?:429|50[0234]))\b",
    re.IGNORECASE,
)
_LOGIN = re.compile(
    r"\b(?:401:? unauthorized|(?:HTTP|status(?: code)?):? 401|bad credentials"
    r"|invalid api key|authentication (?:failed|required)|not authenticated)\b",
    re.IGNORECASE,
)


class Failure(NamedTuple):
    source: Literal["connection", "code", "text"]
    """What shows it. With "connection", the call never reached the tool."""
    what: str
    """Reads on from "the server"."""


def failure_of(result: CallResult) -> Failure | None:
    if not result.is_error:
        return None
    status = result.http_status
    if status in (401, 403, 407):
        return Failure("connection", f"refused the login with HTTP status {status}")
    if result.code in _CLIENT_CODES:
        return Failure("connection", f"{_CLIENT_CODES[result.code]} (code {result.code})")
    if status and (status in (408, 429) or status >= 500 or result.code in _STAND_IN_CODES):
        return Failure("connection", f"failed with HTTP status {status}")
    if result.code == INTERNAL_ERROR:
        return Failure("code", f"had an internal error (code {INTERNAL_ERROR})")
    return failure_in_text(result.text)


def failure_in_text(text: str) -> Failure | None:
    kinds = ((_CRASH, "crashed"), (_LOGIN, "could not log in"), (_OUTAGE, "met an outage"))
    start = text[:4000].strip()
    return next((Failure("text", what) for signs, what in kinds if signs.search(start)), None)
