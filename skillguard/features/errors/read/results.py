"""The results and errors of the Go, Rust, C# and Java SDKs, in the shape that MCP gives them."""

from typing import Any

from skillguard.subjects.source.values import (
    PERCENT_SLOTS,
    UNKNOWN,
    Call,
    Member,
    Unknown,
    concatenate,
    formatted,
    unnamed,
)

_RESULTS = ("CallToolResult", "ToolResponse")
_RUST_ERRORS = ("ErrorData", "McpError", "CallToolError")
_BLOCKS = ("text", "TextContent", "NewTextContent", "text_content", "from")


def error_message(value: Any) -> Call | None:
    """The call that words a Go or Rust error value, with the message as its first argument."""
    error = unnamed(value[-1] if isinstance(value, tuple) and value else value)
    if not isinstance(error, Call):
        return None
    if error.name == "Err" and error.arguments:
        return error_message(error.arguments[0]) or error
    if error.name == "Errorf" and _name(error.owner) in ("fmt", "errors"):
        return Call(None, error.name, [_filled(error.arguments)])
    is_made = _name(error.owner) in _RUST_ERRORS or (_name(error.owner), error.name) == (
        "errors",
        "New",
    )
    return error if is_made or error.name in ("bail", "anyhow") else None


def as_result(value: Any) -> Any:
    """Text on its own is a result too: each SDK wraps it."""
    first = unnamed(value[0] if isinstance(value, tuple) and value else value)
    plain = _plain(first)
    return {"content": plain} if isinstance(plain, str) else plain


def _plain(value: Any, depth: int = 8) -> Any:
    inner = unnamed(value)
    if not depth:
        return Unknown()
    if isinstance(inner, list):
        return [_plain(item, depth - 1) for item in inner]
    if isinstance(inner, dict):
        return {_usual(key): _plain(item, depth - 1) for key, item in inner.items()}
    if not isinstance(inner, Call):
        return value
    name, given = inner.name, [_plain(each, depth - 1) for each in inner.arguments]
    if not given:
        return _built(inner, depth) if name == "build" else value
    if name.startswith("NewToolResultError"):
        text = _filled(given) if name.endswith("f") else concatenate(given, ": ")
        return {"content": text, "isError": True}
    if name == "NewToolResultText":
        return {"content": given[0], "isError": False}
    if _name(inner.owner) in _RESULTS and name in ("error", "success", "text_content"):
        return {"content": given[0], "isError": name == "error"}
    if name in _RESULTS and len(given) == 2:
        content, flag = given if name == "CallToolResult" else reversed(given)
        return {"content": content, "isError": flag}
    return given[0] if name in _BLOCKS else value


def _built(call: Any, depth: int) -> Any:
    """`CallToolResult.builder().addTextContent(text).isError(true).build()`."""
    found, link = {}, call
    while isinstance(link, Call):
        if link.arguments:
            key = (
                "content" if "ontent" in link.name and "structured" not in link.name else link.name
            )
            found[key] = _plain(link.arguments[0], depth - 1)
        link = link.owner
    return found if _name(link) in _RESULTS else call


def _filled(given: Any) -> Any:
    if not given or not isinstance(given[0], str):
        return Unknown()
    return formatted(given[0], PERCENT_SLOTS, given[1:], lambda name: Member(None, name))


def _usual(key: str) -> str:
    return key if key == UNKNOWN else key[:1].lower() + key[1:]


def _name(value: Any) -> str:
    return value.name if isinstance(value, Unknown) else ""
