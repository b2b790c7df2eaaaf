"""Whether a text that nothing marks as an error is one all the same."""

_OPENINGS = (
    "error:|error -|error !|[error]|fatal:|exception:|failed to |failed:|could not |couldn't |"
    "unable to |an error occurred|an unexpected error|unexpected error|internal error|mcp error|"
    "traceback (most recent|access denied|permission denied|something went wrong"
)
_LOOSE_OPENINGS = ("error", "fail", "cannot ", "can't ", "invalid ", "missing ", "unsupported ")
_LOOSE_PHRASES = (
    " not found",
    " does not exist",
    " failed",
    " timed out",
    " is required",
    " must be ",
    " error:",
)
_DECORATION = " \n\t*#❌✗✖🚫"


def announces_error(text: str) -> bool:
    """Strict enough for a tool's live output, which may be anything."""
    opening = text[:200].lower().lstrip(_DECORATION)
    first, second, *_ = *opening.split(None, 2), "", ""
    doing = first == "error" and second.endswith("ing") and ":" in opening.partition("\n")[0]
    named = first.endswith(("error:", "exception:"))
    return doing or named or opening.startswith(tuple(_OPENINGS.split("|")))


def sounds_like_error(text: str) -> bool:
    """For an author's own words in source."""
    line = text[:300].lower().lstrip(_DECORATION).partition("\n")[0][:100]
    counts = line.startswith(("errors", "failures", "failed: {", "error rate", "error count"))
    unknown = line.startswith("unknown ") and "{" in line
    return not counts and (
        announces_error(text)
        or unknown
        or line.startswith(_LOOSE_OPENINGS)
        or any(phrase in line for phrase in _LOOSE_PHRASES)
    )


def is_from_validator(text: str) -> bool:
    """The SDKs word these from the schema, which the model has, before a handler can speak."""
    signs = ("Input validation error", "validation error for ", "validation errors for ")
    return any(sign in text for sign in signs)


def is_error_body(value: object) -> bool:
    """A JSON object that reports a failure: by a flag, an `error` member, or as RFC 9457."""
    if not isinstance(value, dict):
        return False
    if list(value) == ["result"]:  # How the Python SDK wraps a plain return value.
        return is_error_body(value["result"])
    status = value.get("status")
    problem_details = "title" in value and type(status) is int and status >= 400
    refused = value.get("success") is False or value.get("ok") is False
    # A record that was fetched well may describe a failure of its own, such as a failed job.
    about_itself = len(value) <= 4 and not any(str(key).lower().endswith("id") for key in value)
    return (
        problem_details
        or refused
        or (about_itself and bool(value.get("error") or status == "error"))
    )
