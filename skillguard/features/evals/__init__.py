"""Behaviour, accuracy and conversation scenarios."""

from skillguard.core.feature import Command, Feature

FEATURE = Feature(
    __name__,
    stages=(".stage:STAGE",),
    check_flags=".command",
    rules=(".gate",),
    formats={
        "scenarios": "skillguard.subjects.tasks.yaml_file:ScenariosFile",
        "scenario-recording": ".running.store:ROWS",
    },
    settings={"evals": ".settings:EvalsSettings"},
    suite_section=".section:EvalsOfSuite",
    presenters=(".panel:PRESENTER",),
    commands={
        "eval": Command(
            "replay behaviour, accuracy and conversation scenarios",
            "servers",
            ("eval", 'eval --record --model NAME --server "node dist/index.js"'),
        )
    },
)
