"""Grades a whole run, turn by turn, and finds the first link of the chain that broke."""

from collections.abc import Sequence

from skillguard.features.evals import behaviour, synthesis
from skillguard.features.evals.call_matching import match_calls
from skillguard.features.evals.grade import LINKS, Mark, RunGrade, Share, TurnGrade
from skillguard.features.evals.judges import Bench
from skillguard.features.evals.run import Call, Run
from skillguard.features.evals.settings import EvalsSettings
from skillguard.subjects.tasks.model import Scenario, Turn


class Grader:
    def __init__(self, scenario: Scenario, bench: Bench, settings: EvalsSettings) -> None:
        self._scenario = scenario
        self._bench = bench
        self._settings = settings
        numbered = enumerate(scenario.turns, 1)
        asked = [(depth, turn) for depth, turn in numbered if turn.canned_reply is None]
        self._depths = [depth for depth, _ in asked]
        self._turns = [turn for _, turn in asked]

    def grade(self, run: Run, live: Run | None = None) -> RunGrade:
        """`live` is the same run, with the results that the server gives now."""
        live = live or run
        turns = [self._turn(index, run, live) for index in range(len(self._turns))]
        after = behaviour.final_state_marks(self._scenario.final_state, live.final_state)
        turns[-1] = turns[-1]._replace(marks=(*turns[-1].marks, *after))
        steps = sum(len(exchange.steps) for exchange in run.exchanges)
        return RunGrade(tuple(turn for turn in turns if turn.marks), steps)

    def _turn(self, index: int, run: Run, live: Run) -> TurnGrade:
        turn, exchange = self._turns[index], live.exchanges[index]
        seen, current = _calls_until(run, index), _calls_until(live, index)
        answer = synthesis.Answer(self._scenario, self._turns[: index + 1], seen, exchange.answer)
        degraded = _left_without_result(exchange.calls)
        if degraded:
            turn = _after_failure(turn)
        matches = match_calls(turn.calls, exchange.calls)
        references = list(behaviour.reference_marks(turn, exchange))
        marks = [
            *behaviour.choice_marks(turn, exchange, matches),
            *behaviour.call_marks(turn, matches, live.tools),
            *references,
        ]
        if degraded:
            graded = synthesis.grade_degradation(answer, self._bench)
        else:
            graded = synthesis.grade_answer(answer, self._bench, self._settings)
        if current != seen:
            marks.append(synthesis.still_supported(answer, current))
        return TurnGrade(
            self._depths[index],
            turn.line,
            (*marks, *graded.marks),
            *behaviour.recalls(turn, matches),
            Share.of(bool(mark.passed) for mark in references),
            graded.accuracy,
            graded.jury,
        )


def first_broken_link(grade: RunGrade) -> tuple[TurnGrade, Mark] | None:
    """The earliest failure of the earliest turn that failed: later ones may be its echoes."""
    for turn in grade.turns:
        if failed := [mark for mark in turn.marks if mark.passed is False]:
            return turn, min(failed, key=lambda mark: (LINKS.index(mark.link), mark.estimated))
    return None


def _calls_until(run: Run, index: int) -> list[Call]:
    return [call for exchange in run.exchanges[: index + 1] for call in exchange.calls]


def _left_without_result(calls: Sequence[Call]) -> bool:
    """An injected failure, from which no retry of that tool recovered."""
    failed = {call.tool for call in calls if call.injected}
    return bool(failed - {call.tool for call in calls if not call.injected and not call.is_error})


def _after_failure(turn: Turn) -> Turn:
    """The planned calls cannot all follow, but what was forbidden still is."""
    return Turn(turn.query, turn.line, forbidden=turn.forbidden)
