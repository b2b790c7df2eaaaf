"""[triggers]: whether skills fire when they should."""

from typing import Annotated, Literal, NamedTuple

from skillguard.core.settings import Option


class TriggersSettings(NamedTuple):
    router: Annotated[
        Literal["auto", "keyword", "lexical", "recorded"],
        Option("What decides whether a skill fires, unless --router says.", stricter="unchanged"),
    ] = "auto"
    min_precision: Annotated[
        float, Option("Lowest share of firings that were wanted.", 0, 1, "higher")
    ] = 0.85
    min_recall: Annotated[
        float, Option("Lowest share of positive queries that fire.", 0, 1, "higher")
    ] = 0.80
    target_recall: Annotated[float, Option("Recall under this warns.", 0, 1, "higher")] = 0.85
    max_fpr: Annotated[
        float, Option("Highest share of negative queries that fire.", 0, 1, "lower")
    ] = 0.05
    gate_estimates: Annotated[
        bool, Option("Hold the lexical estimate to those gates too.", stricter="higher")
    ] = False
    max_drop: Annotated[
        float, Option("Fall from base in the positives' mean estimate that blocks.", 0, 1, "lower")
    ] = 0.15
    min_queries: Annotated[
        int, Option("Smallest query set that passes --strict.", minimum=1, stricter="higher")
    ] = 50
    whole_words: Annotated[
        bool, Option("Keyword triggers match whole words only.", stricter="unchanged")
    ] = False
    max_overlap: Annotated[
        float, Option("Similarity at which two descriptions overlap.", 0.1, 1, "lower")
    ] = 0.6
    listing_budget: Annotated[
        int,
        Option(
            "Characters for a folder's names and descriptions. Up to the default, the client's "
            "own budget holds too.",
            1,
            stricter="lower",
        ),
    ] = 30_000
