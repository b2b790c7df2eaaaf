"""Tasks in a real agent: whether a skill fires, is followed, and helps."""

from skillguard.core.feature import Command, Feature

FEATURE = Feature(
    __name__,
    stages=(".stage:STAGE",),
    rules=(".rules",),
    formats={"task-recording": "skillguard.subjects.tasks.recordings:ROWS"},
    settings={"tasks": ".settings:TasksSettings"},
    skill_section=".section:TasksOfSkill",
    presenters=(".panel:PRESENTER",),
    commands={
        "test": Command(
            "run each task in a real agent, with and without the skill",
            "skills",
            ("test --dry-run", "test skills/release-notes --agent claude-code"),
            idle_flags="--profile --router",
        )
    },
)
