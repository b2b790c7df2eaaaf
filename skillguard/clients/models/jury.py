"""Several models as judges of one question, with their answers recorded.

One rule holds wherever judges are used. A judge with no usable answer (none recorded, cut off,
refused, or not in the form asked for) abstains. The result rests on the judges that answered,
and where none did there is no result: an abstention is never a vote against.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, Generic, NamedTuple, TypeVar

from skillguard.clients.models.chat import ChatRequest, NotRecorded, Reply
from skillguard.clients.models.json_reply import extract_json
from skillguard.clients.models.models import Asker

Ballot = TypeVar("Ballot")
Vote = TypeVar("Vote", bound=Hashable)


class Poll(NamedTuple, Generic[Ballot]):
    by_judge: Mapping[str, Sequence[Ballot]]
    """For each model that answered, one ballot for each usable run."""
    unusable: tuple[str, ...]
    """Models whose replies were all of no use."""
    unrecorded: tuple[str, ...]
    """Models with no reply, or none that was finished. The next recording asks them."""
    scripted: bool

    @property
    def ballots(self) -> list[Ballot]:
        return [ballot for runs in self.by_judge.values() for ballot in runs]


class Jury:
    def __init__(self, askers: Iterable[Asker], runs: int | None = 1) -> None:
        """With `runs` of None, each judge is asked once and all its recorded runs count."""
        self.askers = sorted(askers, key=lambda asker: asker.model)
        self._runs = runs

    def ask(
        self, request: ChatRequest, parse: Callable[[dict[str, Any]], Ballot | None]
    ) -> Poll[Ballot]:
        """`parse` is given the JSON object in a reply, and gives None if it is of no use."""
        return self.ask_all([request], parse)[0]

    def ask_all(
        self, requests: Sequence[ChatRequest], parse: Callable[[dict[str, Any]], Ballot | None]
    ) -> list[Poll[Ballot]]:
        runs = range(1, (self._runs or 1) + 1)
        for asker in self.askers:
            with suppress(NotRecorded):
                asker.ask_all(each._replace(run=run) for each in requests for run in runs)
        return [self._poll(request, parse) for request in requests]

    def _poll(
        self, request: ChatRequest, parse: Callable[[dict[str, Any]], Ballot | None]
    ) -> Poll[Ballot]:
        replies = {asker.model: list(self._replies(asker, request)) for asker in self.askers}
        ballots = {
            model: [ballot for reply in own if (ballot := parse(_object_in(reply))) is not None]
            for model, own in replies.items()
        }
        return Poll(
            {model: own for model, own in ballots.items() if own},
            tuple(model for model in replies if replies[model] and not ballots[model]),
            tuple(model for model in replies if not replies[model]),
            any(reply.scripted for own in replies.values() for reply in own),
        )

    def _replies(self, asker: Asker, request: ChatRequest) -> Iterator[Reply]:
        for run in range(1, (self._runs or asker.most_runs) + 1):
            if reply := asker.recorded(request._replace(run=run)):
                yield reply


def majority(votes: Iterable[Vote]) -> Vote | None:
    """What more than half of the votes say. A tie decides nothing."""
    counts = Counter(votes)
    return next((vote for vote, count in counts.items() if 2 * count > counts.total()), None)


def _object_in(reply: Reply) -> dict[str, Any]:
    # Unrepaired, so that a replay reads the same with and without the optional extras.
    found = extract_json(reply.text, dict, repair=False)
    return found.value if found else {}
