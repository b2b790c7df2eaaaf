"""Recorded responses against a skill's template and constraints."""

from skillguard.core.feature import Command, Feature

FEATURE = Feature(
    __name__,
    stages=(".stage:STAGE",),
    check_flags=".command",
    rules=(".gate",),
    settings={"outputs": ".settings:OutputsSettings"},
    skill_section=".section:OutputsOfSkill",
    presenters=(".panel:PRESENTER",),
    commands={
        "outputs": Command(
            "check recorded responses against a skill's template and constraints",
            "skills",
            ("outputs skills/release-notes",),
        )
    },
)
