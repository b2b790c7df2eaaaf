"""The best evidence so far on one constraint, and how much of it is enough."""

from dataclasses import dataclass
from typing import NamedTuple

from skillguard.features.coverage.probe import Probe
from skillguard.subjects.constraints.model import Citation

# Shares of a clause's key words that one event must hold.
CLEAR = 0.5
FAINT = 0.2
"""Enough where other instructions show that the run was in this part of the skill."""
CONDITION = 0.6
OCCASION = 0.3
BORNE_OUT = 0.4
"""What a faint match and the activity in its section must add up to."""


class Sighting(NamedTuple):
    strength: float = 0.0
    citation: Citation | None = None
    terms: int = 0
    position: int = 0
    kind: str = ""
    only_implied: bool = False
    """No word of the clause is in the event; only its kind fits."""

    @property
    def is_clear(self) -> bool:
        return self.strength == 1 or (
            self.strength >= CLEAR and self.terms > 1 and not self.only_implied
        )


_NOTHING = Sighting()


@dataclass
class Tally:
    probe: Probe
    signal: Sighting = _NOTHING
    behaviour: Sighting = _NOTHING
    sequel: Sighting = _NOTHING
    """The behaviour once the condition had arisen."""
    deed: Sighting = _NOTHING
    """The behaviour's words in a command alone."""
    act: Citation | None = None
    """An event of the kind that the behaviour's verb names."""
    condition: Sighting = _NOTHING
    request: Sighting = _NOTHING
    """The behaviour's words in a prompt: the occasion for a prohibition."""

    @property
    def arose(self) -> bool:
        probe, seen = self.probe, self.condition
        if probe.gate in ("always", "default"):
            return True
        if probe.gate == "occasion":
            return not probe.condition or self.behaviour.is_clear or seen.strength >= OCCASION
        # A long condition is rarely said back whole.
        return seen.strength >= CONDITION or (seen.terms > 2 and seen.strength > OCCASION)

    @property
    def cause(self) -> Citation | None:
        cited = self.condition.citation if self.condition.strength >= OCCASION else None
        return cited and cited._replace(role="condition")
