"""[servers]: tests of a running MCP server, and changes to its tools."""

from typing import Annotated, NamedTuple

from skillguard.core.settings import Option


class ServersSettings(NamedTuple):
    min_path_coverage: Annotated[
        float, Option("Share of valid, invalid and not-found paths that is tested.", 0, 1, "higher")
    ] = 0.0
    accept_breaking: Annotated[
        tuple[str, ...],
        Option("Intended breaking changes, as `tool` or `tool.field`.", stricter="fewer"),
    ] = ()
    varying_resources: Annotated[
        tuple[str, ...],
        Option("Patterns of resource URIs that snapshots leave out, as data.", stricter="fewer"),
    ] = ()
