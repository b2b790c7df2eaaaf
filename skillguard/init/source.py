"""Where other machines get skillguard from: what was asked for, or where this copy came from."""

import json
import os
import re
from contextlib import suppress
from importlib import metadata
from typing import Any, NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from skillguard.core.problems import CannotRun
from skillguard.files.git import GitFailed, git

_DISTRIBUTION = "skillguard-gate"
_HOOK_MANIFEST = ".pre-commit-hooks.yaml"
_ON_GITHUB = re.compile(r"(?:\w+://)?(?:git@)?github\.com[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?")
_ADDRESS = re.compile(r"(?:(?:https?|ssh|git)://|[\w.-]+@[\w.-]+:)[\w.~%+@:/\[\]-]+")


class Source(NamedTuple):
    location: str
    """A git URL, or the absolute path of a clone."""
    rev: str

    @property
    def is_local(self) -> bool:
        return os.path.isabs(self.location)

    @property
    def action(self) -> str | None:
        """What follows `uses:`, if a workflow can name it that way."""
        match = _ON_GITHUB.fullmatch(self.location)
        return f"{match[1]}@{self.rev}" if match else None


def find_source(asked: str | None, rev: str | None) -> Source | None:
    """None when this copy came from a wheel or an archive, and nothing was asked for."""
    if rev and not re.fullmatch(r"\w[\w./+-]*", rev, re.ASCII):
        raise CannotRun(f"--rev '{rev}' is not a tag or commit id", "Check the spelling.")
    installed = _installed()
    if not asked:
        return installed._replace(rev=rev or installed.rev) if installed else None
    if os.path.isdir(folder := _folder(asked)):
        commit = _commit_with_hooks(folder, rev or "HEAD")
        if not commit:
            raise CannotRun(
                f"{asked} is not a git clone with {_HOOK_MANIFEST} at {rev or 'HEAD'}",
                "Give a clone of skillguard, and a revision that it has.",
            )
        return Source(os.path.realpath(folder), commit)
    if not (rev or installed):
        raise CannotRun("the revision to pin is not known", "Give --rev, as a tag or commit id.")
    return Source(_url(asked), rev or (installed.rev if installed else ""))


def _installed() -> Source | None:
    record = _install_record()
    location = _folder(record.get("url", ""))
    if commit := record.get("vcs_info", {}).get("commit_id"):
        if not os.path.isdir(location):
            return Source(_without_credentials(location), commit)
    elif "dir_info" not in record or not (commit := _commit_with_hooks(location, "HEAD")):
        return None
    return Source(_published_at(location, commit) or location, commit)


def _install_record() -> Any:
    """Installers note here what they were given, unless that was a name in an index."""
    with suppress(metadata.PackageNotFoundError, ValueError):
        return json.loads(metadata.distribution(_DISTRIBUTION).read_text("direct_url.json") or "{}")
    return {}


def _commit_with_hooks(folder: str, rev: str) -> str | None:
    """pre-commit clones, so what is not committed there does not count."""
    with suppress(GitFailed):
        if not git(folder, "rev-parse", "--show-prefix").strip():
            git(folder, "cat-file", "-e", f"{rev}:{_HOOK_MANIFEST}")
            return git(folder, "rev-parse", f"{rev}^{{commit}}").decode().strip()
    return None


def _published_at(folder: str, commit: str) -> str | None:
    """The clone's origin, if that is on another machine and has the commit."""
    with suppress(GitFailed):
        url = _without_credentials(git(folder, "remote", "get-url", "origin").decode().strip())
        pushed = git(folder, "for-each-ref", "--contains", commit, "refs/remotes/origin")
        if pushed and _ADDRESS.fullmatch(url):
            return url
    return None


def _url(asked: str) -> str:
    if re.fullmatch(r"\w[\w-]*/[\w.-]+", asked, re.ASCII):
        return f"https://github.com/{asked}"
    url = _without_credentials(asked.removeprefix("git+"))
    if not _ADDRESS.fullmatch(url):
        raise CannotRun(
            "--source is neither a folder nor a git URL", "Give one of those, or OWNER/NAME."
        )
    return url


def _folder(location: str) -> str:
    location = location.removeprefix("git+")
    return url2pathname(urlsplit(location).path) if location.startswith("file:") else location


def _without_credentials(url: str) -> str:
    return re.sub(r"^(https?://)[^/]*@", r"\1", url)
