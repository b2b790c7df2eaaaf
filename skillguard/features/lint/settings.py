"""[lint]: the static rules for skills."""

from typing import Annotated, NamedTuple

from skillguard.core.settings import Option


class LintSettings(NamedTuple):
    max_body_lines: Annotated[
        int, Option("Longest body before a warning.", minimum=1, stricter="lower")
    ] = 500
    max_reference_depth: Annotated[
        int, Option("How many links away from SKILL.md a file may be.", minimum=1, stricter="lower")
    ] = 1
    max_similarity: Annotated[
        float, Option("Share of five-word runs at which bodies are near copies.", 0.5, 1, "lower")
    ] = 0.8
    extra_fields: Annotated[
        tuple[str, ...], Option("Frontmatter fields of your own.", stricter="fewer")
    ] = ()
    extra_sentinels: Annotated[
        tuple[str, ...], Option("More phrases that mark a stub.", stricter="more")
    ] = ()
    extra_generic_phrases: Annotated[
        tuple[str, ...], Option("More phrases that say nothing.", stricter="more")
    ] = ()
