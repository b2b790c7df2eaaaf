"""Claude Code's built-in tools. The list grows, so a name that is not on it proves nothing."""

from collections.abc import Sequence

from skillguard.text.words import word_set

TOOLS = word_set(
    "Agent AskUserQuestion Bash Edit Glob Grep NotebookEdit Read Skill Task TodoWrite WebFetch "
    "WebSearch Write"
)
_BY_LOWER_CASE = {name.lower(): name for name in TOOLS}


def miscased(names: Sequence[str]) -> list[str]:
    """The tools that `names` mean, but give only in another letter case."""
    meant = (_BY_LOWER_CASE.get(name.lower()) for name in names)
    return [name for name in meant if name and name not in names]


def not_tools(names: Sequence[str]) -> list[str]:
    """Built-in tools start with a capital, and those of servers with `mcp__`."""
    if any(name.count("(") != name.count(")") for name in names):  # Split inside a pattern.
        return []
    words = ("all", "none", "inherit")
    return [n for n in names if n[:1].islower() and not n.startswith("mcp_") and n not in words]
