"""Behaviour, accuracy and conversation scenarios."""

from skillguard.core.feature import Command, Feature

FEATURE = Feature(
    __name__,
    stages=(".stage:STAGE",),
    check_flags=".command",
    rules=(".gate",),
    settings={"evals": ".settings:EvalsSettings"},
    suite_section=".section:EvalsOfSuite",
    presenters=(".panel:PRESENTER",),
    commands={"eval": Command("replay behaviour, accuracy and conversation scenarios")},
)
