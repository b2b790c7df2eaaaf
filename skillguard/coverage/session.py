"""What one conversation has shown of each constraint so far. Its size does not grow with time."""

from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass

from skillguard.coverage.matching import Match, condition_matches, match_signal
from skillguard.coverage.moments import Moment
from skillguard.coverage.probe import Probe
from skillguard.model.constraint import Citation

_OPEN_CALLS = 64


@dataclass(frozen=True)
class Sighting:
    strength: float = 0.0
    citation: Citation | None = None
    terms: int = 0
    position: int = 0


@dataclass
class Tally:
    signal: Sighting = Sighting()
    behaviour: Sighting = Sighting()
    deed: Sighting = Sighting()
    """The behaviour's words in a call alone."""
    act: Citation | None = None
    """An event of the kind that the behaviour's verb names."""
    condition: Sighting = Sighting()
    request: Sighting = Sighting()
    """The behaviour's words in a prompt: the occasion for a prohibition."""


class Session:
    def __init__(self, probes: Sequence[Probe]) -> None:
        self.probes = probes
        self.tallies = [Tally() for _ in probes]
        self.answer: Citation | None = None
        """The final answer, unless the agent went on after it."""
        self.calls = 0
        self.incomplete = False
        """Some of what the agent did or said was not recorded."""
        self.interrupted = False
        """It ended on a failed call, or with a question for the user."""
        self.last_answer: Citation | None = None
        self.troubled = False
        """Whether anything has gone wrong, or been said to."""
        self.moved_on = False
        """A later request loaded another skill, so shared words are likely chance."""
        self._position = 0
        self._open_calls: OrderedDict[str, Moment] = OrderedDict()

    def see_load(self, own: bool) -> None:
        self.moved_on = not own and (self.moved_on or bool(self.answer))

    def see(self, moment: Moment) -> None:
        self._position += 1
        call = self._open_calls.pop(moment.event.call_id, None) if moment.event.call_id else None
        self._note_progress(moment)
        for probe, tally in zip(self.probes, self.tallies, strict=True):
            if self.moved_on:
                self._see_signals(probe, tally, moment)
                continue
            if probe.gate != "always":
                self._see_condition(probe, tally, moment)
            if moment.event.kind == "user":
                found = max(
                    (probe.behaviour & terms for terms, _ in moment.facts), key=len, default=()
                )
                tally.request = self._stronger(tally.request, len(found), probe.behaviour, moment)
            elif moment.event.kind != "result":
                self._see_act(probe, tally, moment)
            elif call and probe.behaviour & (call.content | call.meaning):
                # What came back says what the call was about, but is not itself an act.
                shown = call.content | moment.content
                self._see_words(probe, tally, shown, call.meaning | moment.meaning, call)

    def _note_progress(self, moment: Moment) -> None:
        event = moment.event
        self.troubled |= any(trouble for _, trouble in moment.facts)
        if self.moved_on:
            return
        self.incomplete |= event.missing and event.kind in ("call", "assistant")
        if event.kind == "call":
            self.calls += event.tool_kind not in ("skill", "plan")
            self.answer, self.interrupted = None, event.status != "ok"
            self._open_calls[event.call_id] = moment
            if len(self._open_calls) > _OPEN_CALLS:
                self._open_calls.popitem(last=False)
        elif event.kind == "assistant" and event.final and moment.produced:
            self.answer = self.last_answer = moment.citation._replace(role="end")
            self.interrupted |= len(moment.text) < 400 and "?" in moment.text

    def _see_signals(self, probe: Probe, tally: Tally, moment: Moment) -> None:
        constraint = probe.constraint
        if constraint.forbids and self.moved_on:
            return
        if tally.signal.strength < Match.EXACT:
            matches = (match_signal(s, moment, constraint.forbids) for s in constraint.signals)
            if (best := max(matches, default=Match.NONE)) > tally.signal.strength:
                tally.signal = Sighting(best, moment.citation, position=self._position)

    def _see_act(self, probe: Probe, tally: Tally, moment: Moment) -> None:
        constraint = probe.constraint
        self._see_signals(probe, tally, moment)
        if moment.event.kind == "call" or not probe.needs_call or constraint.forbids:
            self._see_words(probe, tally, moment.content, moment.meaning, moment)
        if constraint.forbids and moment.runs and not moment.produced:
            found = probe.behaviour & (moment.content | moment.meaning)
            tally.deed = self._stronger(tally.deed, len(found), probe.behaviour, moment)

    def _see_words(
        self, probe: Probe, tally: Tally, content: frozenset[str], kind: frozenset[str], at: Moment
    ) -> None:
        found = len(probe.behaviour & (content | kind))
        if tally.act is None and probe.verb in kind:
            tally.act = at.citation
        # The kind of act alone, such as "a file was read", is too little to go on.
        if found > 1 or probe.behaviour & content or found == len(probe.behaviour):
            tally.behaviour = self._stronger(tally.behaviour, found, probe.behaviour, at)

    def _see_condition(self, probe: Probe, tally: Tally, moment: Moment) -> None:
        if tally.condition.strength >= 1:
            return
        if probe.constraint.when_pattern:
            if condition_matches(probe.constraint.when_pattern, moment):
                tally.condition = Sighting(1.0, moment.citation, position=self._position)
        elif not probe.about_user or moment.event.kind == "user":
            needs_trouble = probe.expects_trouble and probe.gate == "branch"
            counts = (
                len(probe.condition & t) for t, bad in moment.facts if bad or not needs_trouble
            )
            found = max(counts, default=0)
            tally.condition = self._stronger(tally.condition, found, probe.condition, moment)

    def _stronger(self, best: Sighting, found: int, wanted: frozenset[str], at: Moment) -> Sighting:
        if found <= best.terms:
            return best
        return Sighting(found / len(wanted), at.citation, found, self._position)
