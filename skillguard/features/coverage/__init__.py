"""Which of a skill's instructions the recorded runs exercised."""

from skillguard.core.feature import Command, Feature

FEATURE = Feature(
    __name__,
    stages=(".stage:STAGE",),
    check_flags=".command",
    rules=(".gate",),
    formats={"constraints": "skillguard.subjects.constraints.author_file:AuthorFile"},
    settings={"coverage": ".settings:CoverageSettings"},
    skill_section=".section:CoverageOfSkill",
    suite_section=".section:CoverageOfSuite",
    presenters=(".panel:PRESENTER",),
    commands={
        "coverage": Command(
            "show which of a skill's instructions recorded runs exercised",
            "skills",
            ("coverage --traces runs/", "coverage --format html -o coverage.html"),
        )
    },
)
