"""The base through GitHub's API, for a checkout that was downloaded because there is no git."""

import os
import tarfile
import tempfile
import zlib
from urllib.parse import quote

from skillguard.github.api import Api, ApiError
from skillguard.github.context import PULL_REQUEST_EVENTS, Context, dig


def download_base(context: Context, ref: str | None, prefix: str, folder: str) -> str:
    """An archive of the files under `prefix`, for --base. With no `ref`, the event's base."""
    api = Api(context)
    commit = _base_commit(api, context, ref)
    path = os.path.join(folder, "base.tar")
    with tempfile.TemporaryFile() as whole:
        api.download(f"tarball/{quote(commit)}", whole)
        whole.seek(0)
        try:
            with (
                tarfile.open(fileobj=whole) as source,
                tarfile.open(path, "w", pax_headers={"comment": commit}) as target,
            ):
                count = _copy_folder(source, target, prefix)
        except (EOFError, tarfile.TarError, zlib.error):
            raise ApiError("GitHub's archive was damaged") from None
    if not count:
        raise ApiError(f"it has no files in {prefix or 'the repository'}")
    return path


def _base_commit(api: Api, context: Context, ref: str | None) -> str:
    if ref is None and context.event in PULL_REQUEST_EVENTS:
        parents = dig(api.call("GET", f"git/commits/{context.merge}"), "parents") or [None]
        found = dig(parents[0], "sha")
    elif ref := ref or context.base_branch:
        branch = quote(ref.removeprefix("origin/").removeprefix("refs/heads/"))
        comparison = api.call("GET", f"compare/{branch}...{context.merge}")
        found = dig(comparison, "merge_base_commit", "sha")
    else:
        found = context.base
    if not found:
        raise ApiError(f"this {context.event} names no earlier commit")
    return str(found)


def _copy_folder(source: tarfile.TarFile, target: tarfile.TarFile, prefix: str) -> int:
    count = 0
    for member in source:
        # GitHub puts everything in a folder named after the commit.
        name = member.name.partition("/")[2]
        if name.startswith(prefix) and (member.isfile() or member.issym()):
            content = source.extractfile(member) if member.isfile() else None
            member.name, member.pax_headers = name.removeprefix(prefix), {}
            target.addfile(member, content)
            count += 1
    return count
