"""What the OpenAI and Anthropic SDKs raise, as failures that say what to do."""

import math
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from email.utils import parsedate_to_datetime
from types import ModuleType
from urllib.parse import urlsplit

from skillguard.clients.models.chat import CallFailed, ToolsUnsupported
from skillguard.clients.redaction import redact
from skillguard.core.finding import quoted

_PASSING_STATUSES = (408, 409, 425, 429)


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
        status = error.status_code
        said = error.body.get("error", error.body) if isinstance(error.body, dict) else error.body
        said = said.get("message", said) if isinstance(said, dict) else said
        about_tools = status in (400, 422, 500, 501) and "tool" in str(said).lower()
        raise (ToolsUnsupported if about_tools else CallFailed)(
            f"{who} answered HTTP {status}: {quoted(redact(str(said or 'no detail')), 300)}",
            _remedy(status, key_variable),
            transient=status in _PASSING_STATUSES or (status >= 500 and status != 501),
            retry_after=retry_after(error.response.headers, time.time()),
        ) from None
    except (sdk.APIError, ValueError, LookupError, TypeError, AttributeError):
        raise CallFailed(
            f"{who} sent something other than a model's answer",
            "Check --provider and --base-url; an OpenAI-compatible URL usually ends in /v1.",
        ) from None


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
