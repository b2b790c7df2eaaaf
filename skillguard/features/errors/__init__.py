"""Whether a model can recover from an error message."""

from skillguard.core.feature import Command, Feature

FEATURE = Feature(
    __name__,
    stages=(".stage:STAGE",),
    check_flags=".command",
    hooks=dict.fromkeys(("all", "errors"), (".stage:STAGE",)),
    rules=(".rules",),
    settings={"errors": ".settings:ErrorsSettings"},
    suite_section=".section:ErrorsOfSuite",
    presenters=(".panel:PRESENTER",),
    commands={
        "errors": Command(
            "check error messages for problem, input, detail and recovery",
            "servers",
            ("errors src/",),
        )
    },
)
