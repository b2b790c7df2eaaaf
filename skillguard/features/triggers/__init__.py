"""Whether skills fire when they should."""

from skillguard.core.feature import Command, Feature

FEATURE = Feature(
    __name__,
    stages=(".queries_stage:STAGE", ".recordings_stage:STAGE", ".stage:STAGE"),
    hooks=dict.fromkeys(("all", "triggers"), (".queries_stage:STAGE",)),
    rules=(".gates", "skillguard.subjects.queries.rules"),
    formats={
        "triggers": "skillguard.subjects.queries.own_shape:QueriesFile",
        "trigger-recording": ".recorded_file:ROWS",
    },
    settings={"triggers": ".settings:TriggersSettings"},
    skill_section=".section:TriggersOfSkill",
    suite_section=".section:TriggersOfSuite",
    presenters=(".route_panel:PRESENTER", ".panel:PRESENTER"),
    commands={
        "triggers": Command(
            "measure whether skills fire when they should",
            "skills",
            ("triggers --suggest", "triggers --base main"),
            idle_flags="",
        ),
        "route": Command(
            "show which skills would fire for a query, and why",
            "skills",
            ('route "Write the release notes for 2.4"',),
            idle_flags="--queries --base --strict --shard --select --ignore --no-baseline",
            module=".route_command",
        ),
    },
)
