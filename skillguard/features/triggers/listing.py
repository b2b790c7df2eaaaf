"""What a client shows its model about each skill. A router sees this, and never the body."""

from collections.abc import Iterable
from typing import NamedTuple

from skillguard.core.skill import Skill

_CLAUDE_CODE_LIMIT = 1536
_DESCRIPTION_LIMIT = 1024
# The specification has no client of its own, so its skills are shown as the commonest one would.
_READS_WHEN_TO_USE = ("claude-code", "spec", "router")
_NO_LIMIT = ("cursor", "gemini", "opencode")


class Listed(NamedTuple):
    path: str
    name: str
    text: str
    """The description and `when_to_use`, on one line and cut to the client's limit."""
    is_by_name: bool = False

    @property
    def shown(self) -> str:
        return "" if self.is_by_name else self.text


def listed(skill: Skill) -> Listed:
    text, limit = skill.description, _DESCRIPTION_LIMIT
    if skill.profile in _READS_WHEN_TO_USE:
        text, limit = f"{text} {skill.when_to_use}", _CLAUDE_CODE_LIMIT
    text = " ".join(text.split())
    text = text if skill.profile in _NO_LIMIT else text[:limit]
    return Listed(skill.path, skill.name, text, skill.is_listed_by_name)


def listing(catalogue: Iterable[Skill]) -> list[Listed]:
    """The skills that a model may choose from."""
    return [listed(skill) for skill in catalogue if skill.model_invocable]
