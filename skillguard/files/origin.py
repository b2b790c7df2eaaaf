"""Which repository and commit a folder is, and where its files can be read on the web."""

import os
import re
from collections.abc import Container
from typing import NamedTuple
from urllib.parse import quote

from skillguard.files.git import GitFailed, git


class _Host(NamedTuple):
    commit: str
    file: str
    line: str


# Without the query, a host renders a Markdown file and ignores the line.
_FORGEJO = _Host("commit", "src/commit", "?display=source#L")
_HOSTS = {
    "github": _Host("commit", "blob", "?plain=1#L"),
    "ghe": _Host("commit", "blob", "?plain=1#L"),
    "gitlab": _Host("-/commit", "-/blob", "?plain=1#L"),
    "bitbucket": _Host("commits", "src", "#lines-"),
    "codeberg": _FORGEJO,
    "forgejo": _FORGEJO,
    "gitea": _FORGEJO,
}
_ADDRESS = re.compile(
    r"(?P<host>[a-z0-9-]+(?:\.[a-z0-9-]+)+)(?P<port>:\d+(?=/))?[:/]/?"
    r"(?P<path>[\w.~-]+(?:/[\w.~-]+)+)/?(?:[?#].*)?",
    re.IGNORECASE | re.ASCII,
)


class Origin(NamedTuple):
    name: str = ""
    """As "owner/repository", if there is a remote."""
    commit: str = ""
    folder: str = ""
    """The checked root within the repository, ending in a slash."""
    is_edited: bool = False
    address: str = ""
    """The repository's page, on a host whose addresses are known."""
    host: _Host | None = None
    committed: Container[str] = ()
    edited: Container[str] = ()

    @property
    def title(self) -> str:
        return f"{self.name}/{self.folder}".strip("/")

    @property
    def commit_address(self) -> str | None:
        return self.host and f"{self.address}/{self.host.commit}/{self.commit}"

    def link(self, path: str, line: int | None = None) -> str | None:
        """None for a file that the commit lacks. In one edited since, a line would mislead."""
        if not self.host or path not in self.committed:
            return None
        anchor = f"{self.host.line}{line}" if line and path not in self.edited else ""
        file = quote(self.folder + path, errors="surrogateescape")
        return f"{self.address}/{self.host.file}/{self.commit}/{file}{anchor}"


def origin_of(root: str) -> Origin:
    """It holds nothing of this machine, so two clones give the same."""
    commit = _ask(root, "rev-parse", "--verify", "HEAD").strip()
    if not commit:
        return Origin()
    name, address, host = _hosted(_remote(root))
    files = _ask(root, "ls-tree", "-r", "-t", "-z", "--name-only", "HEAD") if host else ""
    edited = _ask(root, "diff", "--relative", "--name-only", "-z", "HEAD", "--").split("\0")[:-1]
    untracked = _ask(root, "ls-files", "-z", "--others", "--exclude-standard", "--", "*SKILL.md")
    return Origin(
        name,
        commit,
        _ask(root, "rev-parse", "--show-prefix").removesuffix("\n"),
        bool(edited or untracked),
        address,
        host,
        frozenset(files.split("\0")[:-1]),
        frozenset(edited),
    )


def _ask(root: str, *arguments: str) -> str:
    try:
        return os.fsdecode(git(root, *arguments))
    except GitFailed:
        return ""


def _remote(root: str) -> str:
    """As written: `git remote get-url` would apply rewrites, which often add a token."""
    rows = _ask(root, "config", "-z", "--get-regexp", r"^remote\..*\.url$").split("\0")[:-1]
    remotes = dict(row.partition("\n")[::2] for row in reversed(rows))
    return remotes.get("remote.origin.url") or (remotes[min(remotes)] if remotes else "")


def _hosted(remote: str) -> tuple[str, str, _Host | None]:
    """Built anew from the host and the path alone, so that no credential can come along."""
    scheme, rest = remote.split("://", 1) if "://" in remote else ("", remote)
    user, _, rest = rest.rpartition("@")
    found = _ADDRESS.fullmatch(rest)
    is_local = scheme == "file" or not (scheme or ":" in rest)
    if not found or is_local or "?" in user or "#" in user:
        return "", "", None
    name, path = found["host"].lower(), found["path"].removesuffix(".git")
    parts = path.split("/")
    kind = next((word for word in re.split("[.-]", name) if word in _HOSTS), "")
    # Only GitLab nests groups. Elsewhere a longer path is a proxy's, and may hold its key.
    if not kind or (len(parts) > 2 and kind != "gitlab"):
        return "/".join(parts[-2:]), "", None
    is_web = scheme in ("http", "https")
    server = f"{scheme}://{name}{found['port'] or ''}" if is_web else f"https://{name}"
    if not is_web:
        server = re.sub(r"//(?:alt)?ssh\.", "//", server)
    return path, f"{server}/{path}", _HOSTS[kind]
