"""Finds the revision to compare with, and fetches it into a shallow checkout."""

import base64
import os
import re
import subprocess

from skillguard.clients.redaction import redact
from skillguard.core.problems import CannotRun
from skillguard.files.git import GitFailed, git, git_command, git_environment
from skillguard.files.revision import is_shallow, parents_of_head
from skillguard.files.worktree import find_upwards
from skillguard.github.api import ApiError
from skillguard.github.archived_base import download_base
from skillguard.github.context import PULL_REQUEST_EVENTS, Context

_FETCH_SECONDS = 300
_DEPTHS = (50, 1000, 2**31 - 1)


class NoBase(Exception):
    """Why everything is checked, old faults included."""


def trust_the_checkout(root: str, context: Context, folder: str) -> None:
    """In a container it is another user's, and the trust of actions/checkout ends with its step.

    Older gits take this from a settings file alone, so the job's own is wrapped, not edited.
    """
    top = find_upwards(root, ".git")
    if top is None or _inside_workspace(top, context) is None:
        return
    if "dubious ownership" not in (reason := _why_git_fails(root)) and "unsafe" not in reason:
        return
    settings = os.path.join(folder, "gitconfig")
    own = os.environ.get("GIT_CONFIG_GLOBAL") or os.path.expanduser("~/.gitconfig")
    for key, value in (("include.path", own), ("safe.directory", top.replace(os.sep, "/"))):
        git(folder, "config", "--file", settings, key, value)
    os.environ["GIT_CONFIG_GLOBAL"] = settings


def find_base(root: str, context: Context, asked: str, folder: str) -> str | None:
    """For --base: a commit, or an archive in `folder`. `asked` is auto, none, or a revision."""
    checkout = _Checkout(root, context)
    if context.event == "pull_request_target" and not checkout.holds_the_change():
        raise CannotRun(
            "pull_request_target checked out the base branch, so the change would pass unseen",
            "Run on pull_request, with the workflow_run recipe for comments on forks.",
        )
    if asked.lower() in ("none", "false"):
        return None
    ref = None if asked.lower() in ("", "auto") else asked
    if not ref and context.event not in (*PULL_REQUEST_EVENTS, "push", "merge_group"):
        return None
    if reason := _why_git_fails(root):
        try:
            return download_base(context, ref, repository_prefix(root, context), folder)
        except ApiError as error:
            cause = f"{reason}, and the base could not be downloaded: {error}"
            if ref:
                raise CannotRun(cause, "Install git before actions/checkout.") from None
            raise NoBase(cause) from None
    if ref:
        return checkout.named(ref)
    base = checkout.of_the_event()
    if not checkout.fetch(base):
        raise NoBase(f"the base commit {base[:7]} could not be fetched: {checkout.complaint}")
    return base


def repository_prefix(root: str, context: Context) -> str:
    """The way from the top of the repository to `root`: empty, or ending in a slash."""
    try:
        return os.fsdecode(git(root, "rev-parse", "--show-prefix")).removesuffix("\n")
    except GitFailed:
        return _inside_workspace(root, context) or ""


def _inside_workspace(path: str, context: Context) -> str | None:
    workspace, inner = (os.path.join(os.path.realpath(p), "") for p in (context.workspace, path))
    is_inside = context.workspace and inner.startswith(workspace)
    return inner.removeprefix(workspace).replace(os.sep, "/") if is_inside else None


def _why_git_fails(root: str) -> str:
    try:
        git(root, "rev-parse", "--verify", "HEAD")
    except GitFailed as error:
        return error.cause
    return ""


class _Checkout:
    def __init__(self, root: str, context: Context) -> None:
        self._root = root
        self._context = context
        self.head = self._resolve("HEAD")
        self._parents = parents_of_head(root)
        self.complaint = ""
        """What git said when a fetch last failed."""

    def holds_the_change(self) -> bool:
        return self._context.head in (self.head, *self._parents[1:])

    def of_the_event(self) -> str:
        if self._context.event in PULL_REQUEST_EVENTS:
            # The event's base can be older than the one that GitHub merged into.
            if self._parents[1:] == [self._context.head]:
                return self._parents[0]
            if self._context.base:
                return self._fork_point(self._context.base)
        # The event's base is the entry ahead in the queue, whose faults would then count as old.
        if branch := self._context.base_branch:
            if not self._fetch(1, branch):
                raise NoBase(f"{branch} could not be fetched: {self.complaint}")
            return self._fork_point(self._resolve("FETCH_HEAD"))
        if not self._context.base:
            raise NoBase(f"this {self._context.event} names no earlier commit")
        return self._context.base

    def named(self, ref: str) -> str:
        commit = self._resolve(ref) or self._resolve(f"origin/{ref}")
        if not commit and self._fetch(1, ref.removeprefix("origin/")):
            commit = self._resolve("FETCH_HEAD")
        if not commit:
            raise CannotRun(
                f"the input `base` is '{ref}', which is neither in the checkout nor on origin "
                f"({self.complaint})",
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
        if found := self._ask("merge-base", base, "HEAD"):
            return found
        if self.complaint:
            raise NoBase(f"the history back to the base could not be fetched: {self.complaint}")
        return base

    def _fetch(self, depth: int, *revisions: str) -> bool:
        # A depth would cut short the history of a full clone, which later steps may need.
        flags = ["--quiet", "--no-tags", "--no-recurse-submodules"]
        flags += [f"--depth={depth}"] if is_shallow(self._root) else []
        command = git_command(self._root, "fetch", *flags, "--", "origin", *revisions)
        plain = {**git_environment(), "GIT_TERMINAL_PROMPT": "0"}
        signed_in = {**plain, **self._credentials(int(plain.get("GIT_CONFIG_COUNT") or 0))}
        for environment in (signed_in, plain, signed_in):
            self.complaint = _complaint_of(command, environment)
            if not self.complaint:
                return True
        return False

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


def _complaint_of(command: list[str], environment: dict[str, str]) -> str:
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=environment,
            timeout=_FETCH_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return getattr(error, "strerror", None) or f"no answer in {_FETCH_SECONDS} seconds"
    if not done.returncode:
        return ""
    said = done.stderr.decode(errors="replace").strip().partition("\n")[0]
    # It goes into a comment, and a remote's address may hold a password.
    return redact(re.sub(r"://[^/\s]*@", "://", said)) or f"git ended with {done.returncode}"
