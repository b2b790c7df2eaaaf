"""Stands between a client and its model, so that the key never enters the agent's process."""

import json
import re
import secrets
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlsplit

from skillguard.clients.agents.adapter import Route
from skillguard.clients.agents.loopback import Exchange, serving
from skillguard.clients.agents.wire import api_of

_OF_ONE_HOP = {"host", "connection", "content-length", "transfer-encoding", "accept-encoding"}
_MOST_FAILURES = 4
_UNFINISHED = re.compile(
    rb'"(?:stop_reason|finish_reason|finishReason)": ?'
    rb'"(?:max_tokens|refusal|length|content_filter|MAX_TOKENS|SAFETY|RECITATION)"'
    rb'|"type": ?"response\.incomplete"'
)


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *_: Any) -> None:
        """The key goes to the address that the user gave, and to no other."""


class Relay:
    """It also counts the turns, and sees how each ended: some clients do neither."""

    def __init__(self, upstream: Route, most_turns: int | None) -> None:
        self._upstream = upstream
        self._turns_left = most_turns
        is_local = urlsplit(upstream.url).hostname in ("127.0.0.1", "localhost", "::1")
        proxies = urllib.request.ProxyHandler({} if is_local else None)
        self._opener = urllib.request.build_opener(proxies, _NoRedirects)
        self._stand_in = f"stand-in-{secrets.token_hex(16)}"
        self.out_of_turns = False
        self.status = 200
        """Of the model's last answer."""
        self.unreachable = ""
        self.cut_off = False
        self._failures_in_a_row = 0

    @property
    def is_hopeless(self) -> bool:
        """Left alone, some clients go on trying for minutes."""
        return self.status == 401 or self._failures_in_a_row >= _MOST_FAILURES

    @contextmanager
    def open(self) -> Iterator[Route]:
        """Gives the route for the client."""
        with serving(self._respond) as url:
            yield self._upstream._replace(url=url, key=self._stand_in)

    def _respond(self, exchange: Exchange) -> None:
        content, headers = exchange.content(), dict(exchange.headers)
        if not any(self._stand_in in value for value in headers.values()):
            return exchange.answer(403, _error("This endpoint serves one run of one agent."))
        is_turn = api_of(exchange.path) is not None
        if is_turn and self._turns_left == 0:
            self.out_of_turns = True
            return exchange.answer(400, _error("The run has used all its turns."))
        request = urllib.request.Request(
            self._upstream.url.rstrip("/") + exchange.path,
            content or None,
            {
                name: value.replace(self._stand_in, self._upstream.key or "none")
                for name, value in headers.items()
                if name.lower() not in _OF_ONE_HOP
            },
            method=exchange.command,
        )
        try:
            reply = self._opener.open(request, timeout=600)
        except HTTPError as refusal:
            reply = refusal
        except (OSError, ValueError, HTTPException) as error:
            self.unreachable = str(getattr(error, "reason", type(error).__name__))
            self._failures_in_a_row += is_turn
            return exchange.answer(502, _error(self.unreachable))
        if is_turn:
            self.status, self.unreachable, self.cut_off = reply.status, "", False
            self._failures_in_a_row = 0 if reply.status == 200 else self._failures_in_a_row + 1
            if self._turns_left and reply.status == 200:
                self._turns_left -= 1
        with reply:
            return self._pass_on(reply, exchange)

    def _pass_on(self, reply: Any, exchange: Exchange) -> None:
        exchange.send_response_only(reply.status)
        for name, value in reply.headers.items():
            if name.lower() not in _OF_ONE_HOP:
                exchange.send_header(name, value)
        exchange.end_headers()
        key = self._upstream.key.encode()
        try:
            for line in reply:
                self.cut_off |= bool(_UNFINISHED.search(line))
                # A refusal may quote the key.
                is_refusal = key and reply.status in (401, 403)
                exchange.wfile.write(line.replace(key, b"[redacted]") if is_refusal else line)
        except (TimeoutError, HTTPException):
            self.cut_off = True


def _error(message: str) -> str:
    return json.dumps({"type": "error", "error": {"type": "api_error", "message": message}})
