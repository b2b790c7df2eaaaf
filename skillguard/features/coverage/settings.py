"""[coverage]: how much of a skill its recorded runs must exercise."""

from typing import Annotated, NamedTuple

from skillguard.core.settings import Option


class CoverageSettings(NamedTuple):
    fail_under: Annotated[
        float, Option("Least share of a traced skill's constraints to be covered.", 0, 1, "higher")
    ] = 0.0
    fail_changed_under: Annotated[
        float, Option("The same for constraints on changed lines, with --base.", 0, 1, "higher")
    ] = 0.0
    measured_only: Annotated[
        bool, Option("Count only exact evidence towards those two gates.", stricter="higher")
    ] = False
    fail_on_violation: Annotated[
        bool,
        Option("A violation that was measured, not judged or guessed, blocks.", stricter="higher"),
    ] = False
