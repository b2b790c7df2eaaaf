"""[router]: the keyword-router dialect. An empty list of values allows any."""

from typing import Annotated, NamedTuple

from skillguard.core.settings import Option

Words = tuple[str, ...]


class RouterSettings(NamedTuple):
    required_metadata: Annotated[
        Words, Option("Keys that `metadata` must have.", stricter="more")
    ] = (
        "version",
        "domain",
        "triggers",
        "role",
        "scope",
        "output-format",
    )
    domains: Annotated[
        Words, Option("Values of `domain`; empty allows any.", stricter="narrower")
    ] = (
        "agent",
        "cncf",
        "coding",
        "go",
        "linux",
        "programming",
        "trading",
        "writing",
    )
    roles: Annotated[Words, Option("Values of `role`.", stricter="narrower")] = (
        "implementation",
        "orchestration",
        "reference",
        "review",
    )
    scopes: Annotated[Words, Option("Values of `scope`.", stricter="narrower")] = (
        "implementation",
        "infrastructure",
        "orchestration",
        "review",
    )
    output_formats: Annotated[Words, Option("Values of `output-format`.", stricter="narrower")] = (
        "analysis",
        "code",
        "guidance",
        "manifests",
        "report",
    )
    archetypes: Annotated[Words, Option("Values of `archetypes`.", stricter="narrower")] = (
        "diagnostic",
        "educational",
        "enforcement",
        "generation",
        "orchestration",
        "strategic",
        "tactical",
    )
    content_types: Annotated[Words, Option("Values of `content-types`.", stricter="narrower")] = (
        "code",
        "config",
        "diagrams",
        "do-dont",
        "examples",
        "guidance",
    )
    maturities: Annotated[Words, Option("Values of `maturity`.", stricter="narrower")] = (
        "beta",
        "draft",
        "stable",
    )
    levels: Annotated[
        Words, Option("Values of `verbosity` and `directive_strength`.", stricter="narrower")
    ] = (
        "high",
        "low",
        "medium",
    )
    abstraction_levels: Annotated[
        Words, Option("Values of `abstraction_level`.", stricter="narrower")
    ] = (
        "operational",
        "strategic",
        "tactical",
    )
    min_bytes: Annotated[int, Option("Smallest file, frontmatter included.", 0, None, "higher")] = (
        3000
    )
    min_code_blocks: Annotated[
        int, Option("Fewest code blocks with `role: implementation`.", 0, None, "higher")
    ] = 2
    min_triggers: Annotated[int, Option("Fewest triggers.", 0, None, "higher")] = 5
    max_triggers: Annotated[int, Option("Most triggers.", 1, None, "lower")] = 8
    generic_triggers: Annotated[
        Words, Option("Triggers too common to tell skills apart.", stricter="more")
    ] = (
        "code",
        "data",
        "risk",
        "app",
        "file",
        "help",
        "pattern",
        "system",
        "task",
        "tool",
    )
