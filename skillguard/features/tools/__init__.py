"""Whether MCP tools' descriptions let a model choose and call them."""

from skillguard.core.feature import Command, Feature

FEATURE = Feature(
    __name__,
    stages=(".stage:STAGE",),
    check_flags=".command",
    hooks=dict.fromkeys(("all", "descriptions"), (".stage:STAGE",)),
    rules=(".rules", ".gate"),
    settings={"tools": ".settings:ToolSettings"},
    suite_section=".section:ToolsOfSuite",
    presenters=(".panel:PRESENTER",),
    commands={
        "tools": Command(
            "score MCP tool descriptions",
            "servers",
            ("tools src/", "tools tools.json --verbose"),
        )
    },
)
