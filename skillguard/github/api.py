"""GitHub's REST and GraphQL APIs, with bounded retries."""

from __future__ import annotations

import json
import shutil
import time
from collections.abc import Callable, Iterator
from email.message import Message
from http.client import HTTPException
from itertools import count
from typing import IO, Any
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from skillguard.github.context import Context, dig
from skillguard.version import VERSION

TIMEOUT_SECONDS = 20.0
MAX_WAIT_SECONDS = 120.0
ATTEMPTS = 3
_PAGE_SIZE = 100
_Reader = Callable[[IO[bytes]], Any]


class ApiError(Exception):
    def __init__(self, cause: str, status: int | None = None, wait: float | None = None) -> None:
        super().__init__(cause)
        self.status = status
        """None when no usable answer came."""
        self.wait = wait
        """Set when we are being throttled: the seconds until the next try."""

    @property
    def outcome_unknown(self) -> bool:
        """GitHub may have done what was asked, all the same."""
        return self.status is None or self.status >= 500

    @property
    def forbidden(self) -> bool:
        return self.status in (401, 403, 404) and self.wait is None


def _as_json(response: IO[bytes]) -> Any:
    return json.loads(response.read() or "null")


class Api:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._waited = 0.0

    def call(self, method: str, path: str, body: object = None) -> Any:
        """`path` is under this repository. A POST that may have landed is never sent again."""
        return self._with_retries(method, self._url(path), body, repeatable=method != "POST")

    def download(self, path: str, target: IO[bytes]) -> None:
        """GitHub redirects to another host for a file; the token does not follow."""

        def save(response: IO[bytes]) -> None:
            target.seek(0)
            target.truncate()
            shutil.copyfileobj(response, target)

        self._with_retries("GET", self._url(path), None, repeatable=True, read=save)

    def pages(self, path: str, **query: str) -> Iterator[Any]:
        """Every item of a list. Pages are counted, so the token follows no link."""
        for page in count(1):
            parameters = urlencode({**query, "per_page": _PAGE_SIZE, "page": page})
            items = self.call("GET", f"{path}?{parameters}")
            if not isinstance(items, list):
                raise ApiError("GitHub's answer was not a list")
            yield from items
            if len(items) < _PAGE_SIZE:
                return

    def viewer(self) -> str | None:
        """Whose token this is. REST's /user refuses the tokens of workflows and apps."""
        query = {"query": "query { viewer { login } }"}
        try:
            answer = self._with_retries("POST", self._context.graphql_url, query, repeatable=True)
        except ApiError:
            return None
        login: str | None = dig(answer, "data", "viewer", "login")
        return login

    def pause(self, seconds: float) -> bool:
        """False, at once, when that would pass the cap on all waiting."""
        if self._waited + seconds > MAX_WAIT_SECONDS:
            return False
        self._waited += seconds
        time.sleep(seconds)
        return True

    def _url(self, path: str) -> str:
        return f"{self._context.api_url}/repos/{self._context.repository}/{path}"

    def _with_retries(
        self, method: str, url: str, body: object, repeatable: bool, read: _Reader = _as_json
    ) -> Any:
        for attempt in range(1, ATTEMPTS):
            try:
                return self._send(method, url, body, read)
            except ApiError as error:
                wait = attempt if repeatable and error.outcome_unknown else error.wait
                if wait is None or not self.pause(wait):
                    raise
        return self._send(method, url, body, read)

    def _send(self, method: str, url: str, body: object, read: _Reader) -> Any:
        try:
            with urlopen(self._request(method, url, body), timeout=TIMEOUT_SECONDS) as response:
                return read(response)
        except HTTPError as error:
            with error:
                said = _message_in(error)
            wait = _throttled_for(error.code, error.headers, said)
            raise ApiError(f"GitHub answered {error.code}: {said}", error.code, wait) from None
        except (OSError, HTTPException) as error:
            raise ApiError(f"GitHub did not answer: {getattr(error, 'reason', error)}") from None
        except ValueError:  # Its text can quote a header, and so the token.
            raise ApiError("the request or GitHub's answer was not well formed") from None

    def _request(self, method: str, url: str, body: object) -> Request:
        headers = {
            "Accept": "application/vnd.github+json",
            "Content-Type": "application/json",
            "User-Agent": f"skillguard/{VERSION}",
        }
        data = None if body is None else json.dumps(body).encode()
        request = Request(url, data, headers, method=method)
        request.add_unredirected_header("Authorization", f"Bearer {self._context.token}")
        return request


def _message_in(error: HTTPError) -> str:
    try:
        return str(dig(json.loads(error.read(65536)), "message") or error.reason)
    except (OSError, HTTPException, ValueError):
        return str(error.reason)


def _throttled_for(status: int, headers: Message, said: str) -> float | None:
    """A 403 is either throttling or a missing permission."""
    if status not in (403, 429):
        return None
    retry_after, reset = headers.get("Retry-After", ""), headers.get("X-RateLimit-Reset", "")
    if retry_after.isdecimal():
        return float(retry_after)
    if headers.get("X-RateLimit-Remaining") == "0" and reset.isdecimal():
        return max(float(reset) - time.time(), 1.0)
    return 60.0 if status == 429 or retry_after or "rate limit" in said.lower() else None
