"""Finds the revision to compare with, and fetches it into a shallow checkout."""

import base64
import os
import subprocess

from skillguard.core.problems import CannotRun
from skillguard.files.git import GitFailed, git, git_command, git_environment
from skillguard.github.context import PULL_REQUEST_EVENTS, Context

_FETCH_SECONDS = 300
_DEPTHS = (50, 1000, 2**31 - 1)


class NoBase(Exception):
    """Why everything is checked, old faults included."""


def find_base(root: str, context: Context, asked: str) -> str | None:
    """A commit that is now in the repository. `asked` is auto, none, or a revision."""
    checkout = _Checkout(root, context)
    if context.event == "pull_request_target" and not checkout.holds_the_change():
        raise CannotRun(
            "pull_request_target checked out the base branch, so the change would pass unseen",
            "Run on pull_request, with the workflow_run recipe for comments on forks.",
        )
    if asked.lower() in ("none", "false"):
        return None
    if asked.lower() not in ("", "auto"):
        return checkout.named(asked)
    if context.event not in (*PULL_REQUEST_EVENTS, "push", "merge_group"):
        return None
    if not checkout.head:
        raise NoBase("the path is not in a git checkout")
    base = checkout.of_the_event()
    if not checkout.fetch(base):
        raise NoBase(f"the base commit {base[:7]} could not be fetched")
    return base


def repository_prefix(root: str) -> str:
    """The way from the top of the repository to `root`: empty, or ending in a slash."""
    try:
        return os.fsdecode(git(root, "rev-parse", "--show-prefix")).removesuffix("\n")
    except GitFailed:
        return ""


class _Checkout:
    def __init__(self, root: str, context: Context) -> None:
        self._root = root
        self._context = context
        self.head = self._resolve("HEAD")
        # The commit itself lists its parents even when a shallow clone hides them.
        header = self._ask("cat-file", "commit", "HEAD").partition("\n\n")[0].split("\n")
        self._parents = [line.split()[1] for line in header if line.startswith("parent ")]

    def holds_the_change(self) -> bool:
        return self._context.head in (self.head, *self._parents[1:])

    def of_the_event(self) -> str:
        if self._context.event in PULL_REQUEST_EVENTS:
            # The event's base can be older than the one that GitHub merged into.
            if self._parents[1:] == [self._context.head]:
                return self._parents[0]
            if self._context.base:
                return self._fork_point(self._context.base)
        if not self._context.base:
            raise NoBase(f"this {self._context.event} names no earlier commit")
        return self._context.base

    def named(self, ref: str) -> str:
        commit = self._resolve(ref) or self._resolve(f"origin/{ref}")
        if not commit and self._fetch(1, ref.removeprefix("origin/")):
            commit = self._resolve("FETCH_HEAD")
        if not commit:
            raise CannotRun(
                f"the input `base` is '{ref}', which is neither in the checkout nor on origin",
                "Give a branch, a tag, a full commit id, auto or none.",
            )
        return self._fork_point(commit)

    def fetch(self, commit: str) -> bool:
        return bool(self._resolve(commit)) or self._fetch(1, commit)

    def _fork_point(self, base: str) -> str:
        """Work that landed on the base since the branch left it is not the branch's doing."""
        for depth in _DEPTHS:
            if self._ask("merge-base", base, "HEAD"):
                break
            if not self._fetch(depth, base, self._context.head or self.head):
                break
        return self._ask("merge-base", base, "HEAD") or base

    def _fetch(self, depth: int, *revisions: str) -> bool:
        # A depth would cut short the history of a full clone, which later steps may need.
        shallow = self._ask("rev-parse", "--is-shallow-repository") == "true"
        flags = ["--quiet", "--no-tags", "--no-recurse-submodules"]
        flags += [f"--depth={depth}"] if shallow else []
        command = git_command(self._root, "fetch", *flags, "--", "origin", *revisions)
        plain = {**git_environment(), "GIT_TERMINAL_PROMPT": "0"}
        signed_in = {**plain, **self._credentials(int(plain.get("GIT_CONFIG_COUNT") or 0))}
        return any(_succeeds(command, attempt) for attempt in (signed_in, plain, signed_in))

    def _credentials(self, first: int) -> dict[str, str]:
        """For `persist-credentials: false`. They reach neither the disk nor a command line."""
        if not self._context.token:
            return {}
        secret = base64.b64encode(f"x-access-token:{self._context.token}".encode()).decode()
        variables = {"GIT_CONFIG_COUNT": str(first + 2)}
        # The empty value drops the checkout's own header, since GitHub refuses two.
        for index, value in enumerate(("", f"Authorization: Basic {secret}"), first):
            variables[f"GIT_CONFIG_KEY_{index}"] = f"http.{self._context.server_url}/.extraheader"
            variables[f"GIT_CONFIG_VALUE_{index}"] = value
        return variables

    def _resolve(self, ref: str) -> str:
        return self._ask("rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")

    def _ask(self, *arguments: str) -> str:
        try:
            return git(self._root, *arguments).decode(errors="replace").strip()
        except GitFailed:
            return ""


def _succeeds(command: list[str], environment: dict[str, str]) -> bool:
    quiet = subprocess.DEVNULL
    try:
        status = subprocess.call(
            command,
            stdin=quiet,
            stdout=quiet,
            stderr=quiet,
            env=environment,
            timeout=_FETCH_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired):
        return False
    return status == 0
