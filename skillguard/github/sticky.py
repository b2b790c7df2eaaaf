"""Keeps one comment on a pull request up to date."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from skillguard.github.api import ATTEMPTS, Api, ApiError
from skillguard.github.context import Context, dig
from skillguard.github.runner import Runner

# GitHub counts 65,536 characters. Bytes are never fewer, and the rest is room for the marker.
MAX_COMMENT_BYTES = 65_000
_WORKFLOW_BOT = "github-actions[bot]"


def marker(comment_id: str) -> str:
    """The comment's hidden first line. Two hyphens in a row could end it early."""
    name = re.sub(r"[^\w.]+", "-", comment_id).strip("-")[:100]
    return f"<!-- skillguard{':' + name if name else ''} -->"


def post_comment(
    context: Context, runner: Runner, comment_id: str, bodies: Sequence[str]
) -> str | None:
    """Post the first of `bodies` that GitHub accepts, and give its address.

    Whatever goes wrong is a warning: publishing never changes the verdict.
    """
    if not (context.pull_request or context.head_branch):
        return None
    if not context.token:
        runner.annotate("warning", "No comment was posted: there is no token. Pass `token`.")
        return None
    api = Api(context)
    try:
        number = _current_pull_request(api, context)
        if number is None:
            runner.say(f"No comment was posted: no open pull request is at {context.head[:7]} now.")
            return None
        address = _Sticky(api, number, marker(comment_id)).write(bodies)
    except ApiError as error:
        runner.annotate("warning", f"No comment was posted. {error}. {_remedy(error, context)}")
        return None
    runner.say(f"Comment: {address}")
    return address


def _current_pull_request(api: Api, context: Context) -> int | None:
    """None once its head has moved on: a slow run must not overwrite a newer one's verdict."""
    if context.pull_request:
        with suppress(ApiError):
            head = dig(api.call("GET", f"pulls/{context.pull_request}"), "head", "sha")
            if head and context.head and head != context.head:
                return None
        return context.pull_request
    # A workflow_run event lists no pull request from a fork, and its artifact may name any.
    owner = context.head_repository.partition("/")[0]
    for candidate in api.pages("pulls", state="open", head=f"{owner}:{context.head_branch}"):
        source = dig(candidate, "head", "repo", "full_name"), dig(candidate, "head", "sha")
        if source == (context.head_repository, context.head):
            return int(candidate["number"])
    return None


def _remedy(error: ApiError, context: Context) -> str:
    if not error.forbidden:
        return "The verdict stands; run the job again for the comment."
    if context.from_fork and context.event == "pull_request":
        return (
            "A fork's run has a read-only token: the report is in the job summary, and "
            "skillguard's workflow_run recipe (docs/ci.md) can post it."
        )
    return "Give the job `pull-requests: write` under `permissions`, or set `comment: false`."


class _Sticky:
    def __init__(self, api: Api, pull_request: int, first_line: str) -> None:
        self._api = api
        self._comments = f"issues/{pull_request}/comments"
        self._first_line = first_line

    def write(self, bodies: Sequence[str]) -> str:
        for body in bodies[:-1]:
            try:
                return self._upsert(body)
            except ApiError as error:
                if error.status != 422:
                    raise
        return self._upsert(bodies[-1])

    def _upsert(self, text: str) -> str:
        body = {"body": f"{self._first_line}\n{text}"}
        may_create, attempt = True, 0
        while True:
            attempt += 1
            ours = self._ours()
            if not ours and not may_create:
                raise ApiError("GitHub did not answer in time")
            try:
                if not ours:
                    return str(dig(self._api.call("POST", self._comments, body), "html_url"))
                return self._update(ours, body)
            except ApiError as error:
                # Ours was deleted meanwhile, or a new one may have been stored: look again.
                worth_a_look = error.status == 404 if ours else error.outcome_unknown
                if not worth_a_look or attempt == ATTEMPTS or not self._api.pause(attempt):
                    raise
                # A request that got no answer may still be under way.
                may_create = error.status is not None

    def _update(self, ours: Sequence[Any], body: dict[str, str]) -> str:
        kept, *doubles = ours
        if kept["body"] != body["body"]:
            self._api.call("PATCH", f"issues/comments/{kept['id']}", body)
        for double in doubles:  # Two runs that started together each found none.
            with suppress(ApiError):
                self._api.call("DELETE", f"issues/comments/{double['id']}")
        return str(kept.get("html_url"))

    def _ours(self) -> list[Any]:
        """Anyone can copy the marker, and other workflows share the account: both must match."""
        marked = [
            comment
            for comment in self._api.pages(self._comments)
            if str(dig(comment, "body")).startswith(self._first_line)
        ]
        if not marked:
            return []
        viewer = self._api.viewer()
        logins = (viewer, f"{viewer}[bot]") if viewer else (_WORKFLOW_BOT,)
        ours = [comment for comment in marked if dig(comment, "user", "login") in logins]
        if not ours and not viewer:
            raise ApiError("GitHub did not say whose token this is, so a comment might be doubled")
        return ours
