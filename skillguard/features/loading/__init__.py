"""What real clients make of the skills and plugins."""

from skillguard.core.feature import Command, Feature

FEATURE = Feature(
    __name__,
    check_flags=".command",
    rules=(".rules",),
    skill_section=".section:LoadingOfSkill",
    suite_section=".section:LoadingOfSuite",
    presenters=(".panel:PRESENTER",),
    commands={
        "load": Command(
            "install the skills in real clients, and see what they list",
            "skills",
            ("load --agent claude-code --agent codex",),
            idle_flags="--router --queries",
        )
    },
)
