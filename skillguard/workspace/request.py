"""What the caller asked for."""

from collections.abc import Sequence
from typing import NamedTuple

FORMATS = ("text", "json", "markdown", "html", "sarif", "junit", "badge")
ROUTERS = ("auto", "keyword", "lexical", "recorded")


class Request(NamedTuple):
    paths: Sequence[str] = (".",)
    command: str = "check"
    config: str | None = None
    profile: str | None = None
    strict: bool = False
    base: str | None = None
    router: str = "auto"
    queries: str | None = None
    cache: bool = True
    shard: tuple[int, int] | None = None
    """(I, N), counted from 1."""
    select: Sequence[str] = ()
    """Rule ids or groups to report; all of them when empty."""
    ignore: Sequence[str] = ()
    baseline: bool = True
    fixes: bool = False
    """Whether fixes will be used, so that those which take time to work out are worth it."""
    other_flags: str = ""
    """Those that a feature reads for itself, as text, so that shards can be told apart."""
