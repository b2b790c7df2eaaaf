"""The workflow run that we are part of, from the runner's environment and its event."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

from skillguard.core.problems import CannotRun

PULL_REQUEST_EVENTS = ("pull_request", "pull_request_target")


@dataclass(frozen=True)
class Context:
    event: str = ""
    repository: str = ""
    server_url: str = ""
    api_url: str = ""
    graphql_url: str = ""
    run_id: str = ""
    head: str = ""
    """The commit that the author pushed, not GitHub's trial merge of it."""
    merge: str = ""
    """What actions/checkout takes by default: for a pull request, that trial merge."""
    base: str = ""
    """Empty when the event names none, as on the first push of a branch."""
    base_branch: str = ""
    """The branch that a merge queue leads to."""
    workspace: str = ""
    pull_request: int | None = None
    head_repository: str = ""
    head_branch: str = ""
    token: str = field(default="", repr=False)

    @property
    def from_fork(self) -> bool:
        return self.head_repository not in ("", self.repository)

    @property
    def run_url(self) -> str | None:
        return self._page(f"actions/runs/{self.run_id}") if self.run_id else None

    def link_base(self, prefix: str) -> str | None:
        return self._page(f"blob/{self.head}/{quote(prefix)}") if self.head else None

    def _page(self, path: str) -> str | None:
        return f"{self.server_url}/{self.repository}/{path}" if self.repository else None


def read_context(environment: Mapping[str, str], token: str) -> Context:
    event = environment.get("GITHUB_EVENT_NAME", "")
    payload = _read_payload(environment.get("GITHUB_EVENT_PATH"))
    server = (environment.get("GITHUB_SERVER_URL") or "https://github.com").rstrip("/")
    api = (environment.get("GITHUB_API_URL") or _api_of(server)).rstrip("/")
    facts = {"head": _commit(environment.get("GITHUB_SHA"))}
    facts["merge"] = facts["head"]
    facts["run_id"] = environment.get("GITHUB_RUN_ID", "")
    return Context(
        event=event,
        repository=environment.get("GITHUB_REPOSITORY", ""),
        server_url=server,
        api_url=api,
        graphql_url=environment.get("GITHUB_GRAPHQL_URL") or api.removesuffix("/v3") + "/graphql",
        workspace=environment.get("GITHUB_WORKSPACE", ""),
        token=token,
        **{**facts, **_event_facts(event, payload)},
    )


def _api_of(server: str) -> str:
    """Only outside a runner, which always says."""
    hosted = server == "https://github.com" or server.endswith(".ghe.com")
    return server.replace("://", "://api.", 1) if hosted else f"{server}/api/v3"


def _event_facts(event: str, payload: object) -> dict[str, Any]:
    if event in PULL_REQUEST_EVENTS:
        return {
            "pull_request": dig(payload, "pull_request", "number") or dig(payload, "number"),
            "head": _commit(dig(payload, "pull_request", "head", "sha")),
            "base": _commit(dig(payload, "pull_request", "base", "sha")),
            "head_repository": dig(payload, "pull_request", "head", "repo", "full_name") or "",
        }
    if event == "merge_group":
        return {
            "base": _commit(dig(payload, "merge_group", "base_sha")),
            "base_branch": dig(payload, "merge_group", "base_ref") or "",
        }
    if event == "push":
        return {"base": _commit(dig(payload, "before"))}
    if event == "workflow_run" and dig(payload, "workflow_run", "event") == "pull_request":
        return {
            "run_id": str(dig(payload, "workflow_run", "id") or ""),
            "head": _commit(dig(payload, "workflow_run", "head_sha")),
            "head_repository": dig(payload, "workflow_run", "head_repository", "full_name") or "",
            "head_branch": dig(payload, "workflow_run", "head_branch") or "",
        }
    return {}


def dig(value: Any, *keys: str) -> Any:
    """GitHub gives null for what was deleted, such as a fork or a user."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _commit(value: object) -> str:
    text = str(value)
    return text if re.fullmatch("[0-9a-f]{40,64}", text) and text.strip("0") else ""


def _read_payload(path: str | None) -> object:
    if not path:
        return None
    try:
        with open(path, "rb") as file:
            return json.load(file)
    except (OSError, ValueError) as error:
        raise CannotRun(
            f"the event in {path} cannot be read: {error}", "Check GITHUB_EVENT_PATH."
        ) from None
