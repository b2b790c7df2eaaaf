"""What the OpenAI and Anthropic SDKs raise, as failures that say what to do."""

import math
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from email.utils import parsedate_to_datetime
from types import ModuleType
from urllib.parse import urlsplit

from skillguard.clients.models.chat import CallFailed, Finish, Rejected, ToolsUnsupported
from skillguard.clients.redaction import redact
from skillguard.core.finding import quoted

_PASSING_STATUSES = (408, 409, 425, 429)
NEEDS_RESPONSES = re.compile(r"v1/responses|Responses API", re.I)
_NO_TOOLS = re.compile(r"support|requires|implemented|enabled|unrecogni|unknown|not permit", re.I)
_FINISHES: dict[Finish, re.Pattern[str]] = {
    "length": re.compile(r"output limit was reached", re.I),
    "refusal": re.compile(
        r"content[_ ](?:filter|policy|management policy)|invalid_prompt|usage polic", re.I
    ),
}


class ErrorInBody(Exception):
    """Gateways answer HTTP 200 before the model has, and so report its failure in the body."""


@contextmanager
def explained(sdk: ModuleType, model: str, url: str, key_variable: str) -> Iterator[None]:
    """Covers both the call and the reading of its answer."""
    # A URL can carry a password or a key, so only its host is shown.
    who = f"{model} at {urlsplit(url).netloc.rpartition('@')[2]}"
    try:
        yield
    except sdk.APITimeoutError:
        remedy = "Raise --call-timeout, or lower --concurrency."
        raise CallFailed(f"{who} did not answer in time", remedy, transient=True) from None
    except sdk.APIConnectionError:
        remedy = "Check --base-url, and that the server is running."
        raise CallFailed(f"cannot reach {who}", remedy, transient=True) from None
    except sdk.APIStatusError as error:
        body = error.body.get("error", error.body) if isinstance(error.body, dict) else error.body
        wait = retry_after(error.response.headers, time.time())
        status = error.status_code
        raise _failure(f"{who} answered HTTP {status}", status, body, key_variable, wait) from None
    except ErrorInBody as error:
        body = error.args[0]
        code = str(body.get("code")) if isinstance(body, dict) else ""
        status = int(code) if re.fullmatch(r"[45]\d\d", code) else 502
        raise _failure(f"{who} answered with an error", status, body, key_variable, None) from None
    except (sdk.APIError, ValueError, LookupError, TypeError, AttributeError):
        raise CallFailed(
            f"{who} sent something other than a model's answer",
            "Check --provider and --base-url; an OpenAI-compatible URL usually ends in /v1.",
        ) from None


def _failure(
    what: str, status: int, body: object, key_variable: str, wait: float | None
) -> CallFailed:
    said = str((body.get("message", body) if isinstance(body, dict) else body) or "no detail")
    cause, remedy = f"{what}: {quoted(redact(said), 300)}", _remedy(status, key_variable)
    finish = next((name for name, sign in _FINISHES.items() if sign.search(str(body))), None)
    if (finish and status in (400, 403, 422, 502)) or NEEDS_RESPONSES.search(said):
        return Rejected(cause, remedy, said, finish)
    if status in (400, 404, 422, 500, 501) and "tool" in said.lower() and _NO_TOOLS.search(said):
        return ToolsUnsupported(cause, remedy)
    if status in (400, 422):
        return Rejected(cause, remedy, said, None)
    transient = status in _PASSING_STATUSES or (status >= 500 and status != 501)
    return CallFailed(cause, remedy, transient=transient, retry_after=wait)


def retry_after(headers: Mapping[str, str], now: float) -> float | None:
    """The seconds that the server asks us to wait: it may give a number or a date."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        value = headers.get(name, "")
        try:
            seconds = float(value) * unit
        except ValueError:
            try:
                seconds = parsedate_to_datetime(value).timestamp() - now
            except ValueError:
                continue
        if math.isfinite(seconds):
            return max(seconds, 0.0)
    return None


def _remedy(status: int, key_variable: str) -> str:
    if status in (401, 403):
        return f"Set {key_variable} to a key that may use this model."
    if status == 404:
        return "Check --model and --base-url; an OpenAI-compatible URL usually ends in /v1."
    if status == 429:
        return "Lower --concurrency, or check the account's quota."
    if status >= 500:
        return "Check the server, or try again later."
    return "Check that the model supports this request, and that its context is large enough."
