"""What one conversation has shown of each constraint so far. Its size does not grow with time."""

from collections import OrderedDict
from collections.abc import Sequence

from skillguard.features.coverage.matching import Match, condition_matches, match_signal
from skillguard.features.coverage.moments import Moment
from skillguard.features.coverage.probe import Probe
from skillguard.features.coverage.tally import Sighting, Tally
from skillguard.subjects.constraints.model import Citation
from skillguard.subjects.traces.model import Event

_OPEN_CALLS = 64
_SHORT_ANSWER = 400


class Session:
    def __init__(self, probes: Sequence[Probe]) -> None:
        self.probes = probes
        self.tallies = [Tally(probe) for probe in probes]
        self.last_answer: Citation | None = None
        self.answer: Citation | None = None
        """The last answer, unless the agent went on after it."""
        self.failure: Citation | None = None
        self.incomplete = False
        """Some of what the agent did or said was not recorded."""
        self.gave_up = False
        """Its last call failed, and it said little or nothing more."""
        self.waiting = False
        """Its last answer is a question for the user."""
        self.unread = {probe.constraint.path for probe in probes if probe.in_reference}
        """The skill's reference files that no call has named."""
        self.denied: dict[str, Citation] = {}
        """By constraint, a call that did exactly what it names and was not allowed to run."""
        self._moved_on = False
        self._position = 0
        self._open_calls: OrderedDict[str, Moment] = OrderedDict()

    def see_load(self, own: bool) -> None:
        """Once a later request loads another skill, shared words are likely to be chance."""
        self._moved_on = not own and (self._moved_on or bool(self.answer))

    def see(self, moment: Moment) -> None:
        self._position += 1
        if moment.event.status == "rejected":
            self._see_attempt(moment)
            return
        if self._moved_on:
            for tally in (tally for tally in self.tallies if not tally.probe.constraint.forbids):
                self._see_signals(tally, moment)
            return
        kind = moment.event.kind
        call = self._open_calls.pop(moment.event.call_id, None) if kind == "result" else None
        self._note_progress(moment)
        for tally in self.tallies:
            wanted = tally.probe.behaviour
            if tally.probe.gate != "always":
                self._see_condition(tally, moment)
            if kind == "user":
                found = max((len(wanted & terms) for terms, _ in moment.facts), default=0)
                tally.request = self._stronger(tally.request, found, wanted, moment)
            elif kind != "result":
                self._see_act(tally, moment)
            elif call and not (wanted.isdisjoint(call.content) and wanted.isdisjoint(call.meaning)):
                # What came back says what the call was about, but is not itself an act.
                shown = call.content | moment.content
                self._see_words(tally, shown, call.meaning | moment.meaning, call)

    def _see_attempt(self, moment: Moment) -> None:
        """A denied call meets no demand, but it breaks a prohibition all the same."""
        for tally in () if self._moved_on else self.tallies:
            constraint = tally.probe.constraint
            matches = (match_signal(one, moment, constraint.forbids) for one in constraint.signals)
            if Match.EXACT in matches:
                self.denied.setdefault(constraint.id, moment.citation)
            if constraint.forbids:
                self._see_act(tally, moment)

    def _note_progress(self, moment: Moment) -> None:
        event = moment.event
        self.incomplete |= event.missing and event.kind in ("call", "assistant")
        if event.kind == "call":
            self.answer, self.gave_up = None, event.status == "error"
            self.unread = {p for p in self.unread if p.rpartition("/")[2] not in moment.text}
            # Not the call itself, whose arguments may be a whole file.
            slim = Moment(Event("call"), moment.citation, moment.content, moment.meaning)
            self._open_calls[event.call_id] = slim
            if len(self._open_calls) > _OPEN_CALLS:
                self._open_calls.popitem(last=False)
        elif event.kind == "result" and event.status == "error":
            self.failure = self.failure or moment.citation._replace(role="condition")
        elif event.kind == "assistant" and event.final and moment.produced:
            self.answer = self.last_answer = moment.citation._replace(role="end")
            self.gave_up &= len(moment.text) < _SHORT_ANSWER
            self.waiting = "?" in moment.text[-_SHORT_ANSWER // 2 :]

    def _see_signals(self, tally: Tally, moment: Moment) -> None:
        constraint = tally.probe.constraint
        for signal in constraint.signals if tally.signal.strength < Match.EXACT else ():
            match = match_signal(signal, moment, constraint.forbids)
            if match > tally.signal.strength:
                tally.signal = Sighting(match, moment.citation, 0, self._position, signal.kind)

    def _see_act(self, tally: Tally, moment: Moment) -> None:
        probe = tally.probe
        self._see_signals(tally, moment)
        if moment.event.kind == "call" or not probe.needs_call or probe.constraint.forbids:
            self._see_words(tally, moment.content, moment.meaning, moment)
        if probe.constraint.forbids and moment.runs and not moment.produced:
            named = probe.behaviour & moment.content
            found = len(named | (probe.behaviour & moment.meaning)) if named else 0
            tally.deed = self._stronger(tally.deed, found, probe.behaviour, moment)

    def _see_words(
        self, tally: Tally, content: frozenset[str], meaning: frozenset[str], at: Moment
    ) -> None:
        wanted = tally.probe.behaviour
        if wanted.isdisjoint(content) and wanted.isdisjoint(meaning):
            return
        if tally.act is None and tally.probe.verb in meaning:
            tally.act = at.citation
        said, implied = wanted & content, wanted & meaning
        # One word for the kind of act, such as "read", is too little to go on.
        found = len(said | implied)
        if said or len(implied) > 1:
            seen = Sighting(found / len(wanted), at.citation, found, only_implied=not said)
            tally.behaviour = max(tally.behaviour, seen, key=_rank)
            if tally.probe.gate == "branch" and tally.arose:
                tally.sequel = max(tally.sequel, seen, key=_rank)

    def _see_condition(self, tally: Tally, moment: Moment) -> None:
        probe, kind = tally.probe, moment.event.kind
        if tally.condition.strength >= 1 or not (moment.facts or probe.constraint.when_pattern):
            return
        if probe.constraint.when_pattern:
            if condition_matches(probe.constraint.when_pattern, moment):
                tally.condition = Sighting(1.0, moment.citation, position=self._position)
            return
        branch = probe.gate == "branch"
        # A call shows where the work has got to, and not what is the case.
        if (probe.about_user and kind != "user") or (branch and kind == "call"):
            return
        needs_trouble = probe.expects_trouble and branch
        facts = (terms for terms, bad in moment.facts if bad or not needs_trouble)
        counts = (
            len(probe.condition & t) for t in facts if not (branch and probe.crux.isdisjoint(t))
        )
        found = max(counts, default=0)
        tally.condition = self._stronger(tally.condition, found, probe.condition, moment)

    def _stronger(self, best: Sighting, found: int, wanted: frozenset[str], at: Moment) -> Sighting:
        if found <= best.terms:
            return best
        return Sighting(found / len(wanted), at.citation, found, self._position)


def _rank(sighting: Sighting) -> tuple[bool, int]:
    return sighting.is_clear, sighting.terms
