"""From an evaluated expression, in any language, to the words that it would give."""

from typing import Any

from skillguard.features.errors.read.wording import (
    FLAGS,
    OWN_ERROR,
    Wording,
    either,
    environment_variable,
    exposed,
    filled,
    is_debug_switch,
    joined,
    record,
    result_of,
    written,
)
from skillguard.subjects.source.values import (
    UNKNOWN,
    Budget,
    Call,
    Definition,
    Either,
    Member,
    Named,
    Partial,
    Unknown,
    pieces_of,
    unnamed,
)

_TRACES = ("format_exc", "format_exception", "format_tb", "format_stack")
_TRANSPARENT = ("str", "repr", "dumps", "dedent", "pformat", "String", "stringify")
_SAME_TEXT = frozenset(
    {"strip", "lstrip", "rstrip", "model_dump", "model_dump_json"}
    | {"trim", "toString", "join", "filter", "Error"}
)
_EXCEPTION_TEXT = ("args", "strerror", "stderr", "message", "msg", "Message")
_STACKS = ("stack", "StackTrace")
_ENVIRONMENTS = ("environ", "env")
_READS_ENVIRONMENT = ("getenv", "Getenv", "GetEnvironmentVariable")
_MESSAGE_KEYWORDS = ("message", "detail", "msg")


class Caught(Unknown):
    """An exception in a catch clause. The words of the author's `own` are judged where raised."""

    def __init__(self, own: bool = False) -> None:
        super().__init__()
        self.own = own


def wording_of(value: Any, path: str) -> Wording:
    """`path` is the file that is being read."""
    return _Phrasing(path).of(value)


def message_in(error: Any, path: str, only_first: bool = False) -> Wording:
    """The message among an exception's arguments, past any error code."""
    if not isinstance(error, Call):
        return Wording("")
    for argument in error.arguments:
        if isinstance(argument, Call) and argument.name == "ErrorData":
            return message_in(argument, path)
    given = [error.keywords[key] for key in _MESSAGE_KEYWORDS if key in error.keywords]
    parts = [wording_of(argument, path) for argument in given or error.arguments]
    if only_first:
        return next((part for part in parts[:2] if part.literal or part.exposes), Wording(""))
    return joined([part for part in parts if part.literal or part.exposes or part.partial], " ")


def is_ordinary_result(value: Any, path: str) -> bool:
    """Whether the SDK would certainly send it with `isError` unset."""
    value = unnamed(value)
    if isinstance(value, Call):
        if value.name in _TRANSPARENT or value.name == "TextContent":
            return True
        built = value.name.endswith("ToolResult")
        value = dict(value.keywords) if built else unnamed(value.follow()[0])
    if isinstance(value, dict) and (UNKNOWN in value or any(value.get(key) for key in FLAGS)):
        return False
    if path.endswith(".py"):
        return isinstance(value, str | list | dict)
    # Any other shape is for a wrapper of the author's own, which may well set the flag.
    return isinstance(value, dict) and "content" in value


def anonymous_name(function: Any) -> str:
    return f"#{function.start_byte}"


class _Phrasing:
    def __init__(self, path: str) -> None:
        self._path = path
        self._budget = Budget()

    def of(self, value: Any) -> Wording:
        wording = self._budget.spend(self._of, value)
        return wording if isinstance(wording, Wording) else filled("value")

    def _of(self, value: Any) -> Wording:
        match value:
            case Partial():
                return joined(self.of(piece) for piece in pieces_of(value) if piece != "")
            case str():
                return written(value)
            case None | bool() | int() | float():
                return Wording("null" if value is None else str(value).lower()[:40])
            case list():
                return joined(map(self.of, value[:20]), "\n")
            case dict():
                return record({str(key): self.of(value[key]) for key in value if key != UNKNOWN})
            case Caught(own=own):
                return OWN_ERROR if own else exposed("exception")
            case Named(name=name):
                known = self.of(value.value)
                telling = known.literal or known.exposes or known.failure or known.flagged
                return known if telling else filled(name)._replace(calls=known.calls)
            case Either():
                both = either(self.of(value.first), self.of(value.second))
                return both.for_debugging() if is_debug_switch(value.condition) else both
            case Call():
                return self._call(value)
            case Member():
                return self._member(value.owner, value.name)
        return filled(_name(value) or "value")

    def _member(self, owner: Any, name: str) -> Wording:
        if _name(owner) in _ENVIRONMENTS and name:
            return environment_variable(name)
        if name and name not in (*_EXCEPTION_TEXT, *_STACKS):
            return filled(name)
        whole = self.of(owner)
        caught = "exception" in whole.exposes
        if not name:  # A slice of a secret is how secrets are masked.
            return whole if whole.exposes - {"secret"} else filled(_name(owner) or "value")
        if name in _STACKS:
            is_error = caught or whole.text.lower().endswith(("{e}", "err}", "error}", "ception}"))
            return exposed("stack trace") if is_error else filled(name)
        return whole.as_text() if caught else filled(name)

    def _call(self, call: Call) -> Wording:
        name, owner = call.name, _name(call.owner)
        if name in _TRACES and owner in ("", "traceback", "tb"):
            return exposed("stack trace")
        if name in ("exc_info", "exception") and owner == "sys":
            return exposed("exception")
        if (owner, name) in (("debug", "Stack"), ("Backtrace", "force_capture")):
            return exposed("stack trace")
        if name in ("getMessage", "getStackTrace"):
            return self._member(call.owner, "message" if name == "getMessage" else "stack")
        if name == "ToString" and isinstance(unnamed(call.owner), Caught):
            return exposed("stack trace")  # In .NET, it has the frames too.
        is_separator = name == "join" and isinstance(call.owner, str)
        is_helper = name == "Error" and call.arguments
        if name in _SAME_TEXT and call.owner is not None and not is_separator and not is_helper:
            return self.of(call.owner)
        given = list(map(self.of, call.arguments))
        keywords = {key: self.of(item) for key, item in call.keywords.items() if key != UNKNOWN}
        if given and (name in _READS_ENVIRONMENT or (name == "get" and owner == "environ")):
            return environment_variable(given[0].text)
        if name == "get" and given and given[0].literal:
            return filled(given[0].text)
        if given and (name in _TRANSPARENT or is_separator):
            return given[0].as_text()
        if name == "inspect" and given and "exception" in given[0].exposes:
            return exposed("stack trace")
        if name == "catch" and given and isinstance(handler := call.arguments[0], Definition):
            # What the callback returns stands in for the promise's own result.
            result = self.of(call.owner)
            return result._replace(calls=result.calls | {anonymous_name(handler.node)})
        if keywords and not given and name[:1].isupper():
            return record(keywords)
        unfollowed = result_of(name or "value", [*given, *keywords.values()])
        return self._followed(call, given, unfollowed.failure) or unfollowed

    def _followed(self, call: Call, given: list[Wording], is_error_helper: bool) -> Wording | None:
        """Text from another file, or a failure that a helper wraps. The rest is read in place."""
        result, function = call.follow()
        if isinstance(result, str) and function.scope.path != self._path:
            wording = self.of(result)
            return wording if wording.literal else None
        wraps = isinstance(result, dict) and "content" in result and not is_error_helper
        return self.of(result) if wraps and any(each.announces_failure for each in given) else None


def _name(value: Any) -> str:
    return value.name if isinstance(value, Unknown) else ""
