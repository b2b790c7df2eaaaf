"""Acceptance criteria: generation and traceability."""

from skillguard.core.feature import Command, Feature

FEATURE = Feature(
    __name__,
    stages=(".stage:STAGE", ".lint_stage:STAGE"),
    hooks=dict.fromkeys(("all", "criteria"), (".lint_stage:STAGE",)),
    rules=(".rules", ".gate"),
    formats={"criteria": ".read.file:CriteriaShape"},
    settings={"criteria": ".settings:CriteriaSettings"},
    suite_section=".section:CriteriaOfSuite",
    presenters=(".panel:PRESENTER",),
    commands={
        "criteria": Command(
            "generate, lint and trace acceptance criteria",
            "evidence",
            (
                "criteria generate docs/requirements.md",
                "criteria lint features/",
                "criteria trace",
                "criteria export --to tasks",
            ),
        )
    },
)
