"""[tasks]: how tasks are run, and what their recorded runs must show."""

from typing import Annotated, NamedTuple

from skillguard.core.settings import Option


class TasksSettings(NamedTuple):
    min_fired: Annotated[
        float, Option("Least share of the runs with the skill that must load it.", 0, 1, "higher")
    ] = 0.0
    min_passed: Annotated[
        float, Option("Least mean share of checks passed with the skill.", 0, 1, "higher")
    ] = 0.0
    min_lift: Annotated[
        float, Option("Least gain in that share over the runs without the skill.", 0, 1, "higher")
    ] = 0.0
    significance: Annotated[
        float,
        Option("A fall against --base blocks when its p-value is under this.", 0, 0.5, "higher"),
    ] = 0.05
    runs: Annotated[
        int, Option("Runs of each task in each arm, unless the task says.", 1, 100, "no-effect")
    ] = 3
    max_turns: Annotated[
        int, Option("Turns after which a run is ended, unless the task says.", 1, 1000, "no-effect")
    ] = 30
    max_seconds: Annotated[int, Option("The same for its time.", 1, 86_400, "no-effect")] = 600
    max_dollars: Annotated[
        float,
        Option(
            "The same for its cost, where the client reports it; 0 for no limit.",
            0,
            None,
            "no-effect",
        ),
    ] = 0.0
