"""[evals]: scenarios of behaviour, accuracy and conversation."""

from typing import Annotated, NamedTuple

from skillguard.core.settings import Option


class EvalsSettings(NamedTuple):
    min_success_rate: Annotated[
        float, Option("Share of a scenario's runs that must succeed.", 0, 1, "higher")
    ] = 0.6
    min_faithfulness: Annotated[
        float, Option("Share of an answer's claims that the results must support.", 0, 1, "higher")
    ] = 1.0
    min_completeness: Annotated[
        float, Option("Share of the golden claims that an answer must cover.", 0, 1, "higher")
    ] = 0.8
    min_coreference: Annotated[
        float, Option("Share of all references that must be resolved.", 0, 1, "higher")
    ] = 0.0
    min_workflow_completion: Annotated[
        float, Option("Share of all workflow runs that must complete.", 0, 1, "higher")
    ] = 0.0
    min_reliability: Annotated[
        float, Option("Lowest mean of function-name recall and argument recall.", 0, 1, "higher")
    ] = 0.0
    max_depth_degradation: Annotated[
        float, Option("Largest fall in success from the first turn to the deepest.", 0, 1, "lower")
    ] = 1.0
    significance: Annotated[
        float, Option("The p-value below which a difference counts.", 0.0001, 0.5, "higher")
    ] = 0.05
    gate_estimates: Annotated[
        bool, Option("Let the offline accuracy estimate block a merge.", stricter="higher")
    ] = False
    stale_on_any_tool: Annotated[
        bool, Option("Let an edit to any tool make every scenario stale.", stricter="higher")
    ] = False
    max_steps: Annotated[
        int, Option("Rounds of tool calls after which --record ends a turn.", 1, 1000, "no-effect")
    ] = 10
