"""The six components of a tool's description, and how one tool fares on them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from skillguard.subjects.tools.model import Tool

COMPONENTS = ("purpose", "guidelines", "limitations", "parameters", "examples", "length")


class JudgedScores(NamedTuple):
    judges: tuple[str, ...]
    means: Mapping[str, float]
    scripted: bool = False

    @property
    def scores(self) -> dict[str, int]:
        """Rounded, except that a mean under 3 stays a smell."""
        return {
            name: min(int(mean + 0.5), 2) if mean < 3 else int(mean + 0.5)
            for name, mean in self.means.items()
        }


class Assessment(NamedTuple):
    tool: Tool
    estimate: Mapping[str, int] = {}
    earned_by: Mapping[str, Sequence[str]] = {}
    advice: Mapping[str, str] = {}
    padding: Sequence[str] = ()
    vague: Sequence[str] = ()
    jury: JudgedScores | None = None

    @property
    def scores(self) -> Mapping[str, int]:
        return self.jury.scores if self.jury else self.estimate

    def smells(self, min_score: int) -> list[str]:
        """Leaves out whatever the unknown parts of the tool might supply."""
        if "description" in self.tool.unknown:
            return []
        hidden = "input_schema" in self.tool.unknown or any(
            parameter.partly_known and not parameter.description
            for parameter in self.tool.parameters
        )
        return [
            name
            for name, score in self.scores.items()
            if score < min_score and not (name == "parameters" and hidden)
        ]
