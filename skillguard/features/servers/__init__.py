"""Snapshots and tests of a running MCP server."""

from skillguard.core.feature import Command, Feature

FEATURE = Feature(
    __name__,
    stages=(".stage:STAGE",),
    check_flags=".command",
    rules=(".gate",),
    formats={
        "server-tests": ".read_suite:SuiteFile",
        "server-snapshot": ".read_snapshot:SnapshotFile",
        "server-golden": ".read_snapshot:GoldenFile",
    },
    settings={"servers": ".settings:ServersSettings"},
    suite_section=".section:ServersOfSuite",
    presenters=(".panel:PRESENTER",),
    commands={
        "server": Command(
            "snapshot and test a running MCP server",
            "servers",
            (
                'server snapshot --server "node dist/index.js"',
                'server test --server "node dist/index.js"',
            ),
        )
    },
)
