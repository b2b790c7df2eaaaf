"""The one way to ask a model: replay its recorded answers, or record those that are missing."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from skillguard.clients.models import recording
from skillguard.clients.models.calls import Calls, Item, Limits, Result
from skillguard.clients.models.chat import ChatRequest, NotRecorded, Reply, Unanswered
from skillguard.clients.models.provider import Embedder, Provider, is_scripted
from skillguard.clients.models.recording import Entry
from skillguard.clients.redaction import redact_reply
from skillguard.core.problems import CannotRun
from skillguard.files.journal import Journal
from skillguard.files.tree import Tree
from skillguard.files.worktree import WorkTree

_TEXTS_PER_CALL = 64


class Models:
    """With no providers it can only replay: there is nothing in it that could reach a network."""

    def __init__(
        self,
        providers: Sequence[Provider] = (),
        limits: Limits | None = None,
        progress: Callable[[int, int], None] | None = None,
        *,
        only: Sequence[str] = (),
        runs: int | None = None,
    ) -> None:
        """`only` narrows a replay to these models. `runs` is --runs, for the caller to apply."""
        self.providers = tuple(providers)
        self.calls = Calls(limits or Limits(), progress)
        self.names = tuple(provider.model for provider in providers) or tuple(only)
        self.runs = runs

    @property
    def live(self) -> bool:
        """Whether missing answers are recorded, or in a dry run counted."""
        return bool(self.providers)

    @property
    def dry_run(self) -> bool:
        return self.calls.limits.dry_run

    @contextmanager
    def open(self, tree: Tree, path: str, *, prune: bool = False) -> Iterator[list["Asker"]]:
        """An asker for each model: those named, or else all that the file holds, maybe none.

        With `prune`, a recording run that ends well drops the entries it did not use.
        A git revision is always replayed. Raises BadFile.
        """
        store = _Store(path, recording.read_recording(tree, path))
        if not (self.live and isinstance(tree, WorkTree)):
            names = self.names or sorted({entry.model for entry in store.entries.values()})
            yield [Asker(name, store, self.calls, None) for name in names]
            return
        if not self.dry_run:
            store.save_to(tree, path)
        finished = False
        try:
            yield [Asker(one.model, store, self.calls, one) for one in self.providers]
            finished = True
        finally:
            store.close(prune and finished)

    def unsaved(self) -> list["Asker"]:
        """Askers whose answers are kept in memory alone."""
        store = _Store(None, {})
        return [Asker(one.model, store, self.calls, one) for one in self.providers]

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        """Work that asks in turns, such as conversations: side by side when recording."""
        return self.calls.map(work, items) if self.live else [work(item) for item in items]


class Asker:
    """One model and one recording. Safe to use from several threads."""

    def __init__(
        self, model: str, store: "_Store", calls: Calls, provider: Provider | None
    ) -> None:
        self.model = model
        self._store = store
        self._calls = calls
        self._provider = provider

    @property
    def entries(self) -> list[Entry]:
        """All that is recorded of this model; each `about` can tell what has changed since."""
        return [entry for entry in list(self._store.entries.values()) if entry.model == self.model]

    @property
    def scripted(self) -> bool:
        return any(entry.reply.scripted for entry in self.entries)

    @property
    def most_runs(self) -> int:
        """The highest run number in the recording."""
        return self._store.most_runs

    @property
    def can_embed(self) -> bool:
        if self._provider:
            return isinstance(self._provider, Embedder)
        return any(entry.vector is not None for entry in self.entries)

    @property
    def live(self) -> bool:
        return self._provider is not None

    def recorded(self, request: ChatRequest) -> Reply | None:
        """The answer if there is one already. It never calls."""
        reply = self.last_reply(request)
        return None if reply is None or reply.unfinished else reply

    def last_reply(self, request: ChatRequest) -> Reply | None:
        """What the model said, even if that was cut off or refused. It never calls."""
        entry = self._store.get(recording.request_key(self.model, request))
        return entry.reply if entry else None

    def ask(self, request: ChatRequest) -> Reply:
        return self.ask_all([request])[0]

    def ask_all(self, requests: Iterable[ChatRequest]) -> list[Reply]:
        """Raises NotRecorded in a replay or dry run that lacks any, and CannotRun on a failure.

        If a reply is cut off or refused, the others are recorded and Unanswered is raised.
        """
        keyed = [(recording.request_key(self.model, request), request) for request in requests]
        self._record({key: request for key, request in keyed if self._store.lacks(key)})
        replies = [self._store.entries[key].reply for key, _ in keyed]
        if unfinished := sum(reply.unfinished for reply in replies):
            raise Unanswered(self._store.path, unfinished)
        return replies

    def ask_as_is(self, request: ChatRequest) -> Reply:
        """For a caller that deals with a cut-off or refused reply itself."""
        key = recording.request_key(self.model, request)
        if not self._store.get(key):
            provider = self._provider_for(1, 1)
            self._save(key, request, self._calls.make(lambda: provider.chat(request)))
        return self._store.entries[key].reply

    def _record(self, missing: dict[str, ChatRequest]) -> None:
        if not missing:
            return
        provider = self._provider_for(len(missing), len(missing))

        def record(key: str) -> None:
            reply = self._calls.answer(provider.chat, missing[key])
            if reply.unfinished:
                self._calls.left_unfinished(reply)
            self._save(key, missing[key], reply)

        self._calls.map(record, missing)

    def _save(self, key: str, request: ChatRequest, reply: Reply) -> None:
        self._store.put(key, Entry(self.model, request.run, request.about, redact_reply(reply)))

    def embed(self, texts: Sequence[str]) -> list[Sequence[float]]:
        """One vector for each text, recorded and replayed like any answer."""
        keys = {text: recording.embedding_key(self.model, text) for text in texts}
        missing = [text for text, key in keys.items() if not self._store.get(key)]
        if missing:
            size = _TEXTS_PER_CALL
            batches = [missing[start : start + size] for start in range(0, len(missing), size)]
            provider = self._provider_for(len(missing), len(batches))
            if not isinstance(provider, Embedder):
                raise CannotRun(
                    f"the provider of {self.model} has no embeddings",
                    "Use an embedding model on an OpenAI-compatible endpoint.",
                )
            origin = Reply(scripted=is_scripted(self.model))

            def record(batch: list[str]) -> None:
                vectors = self._calls.make(lambda: provider.embed(batch))
                for text, vector in zip(batch, vectors, strict=True):
                    rounded = [round(part, 6) for part in vector]
                    self._store.put(keys[text], Entry(self.model, 1, {}, origin, rounded))

            self._calls.map(record, batches)
        return [self._store.entries[keys[text]].vector or () for text in texts]

    def _provider_for(self, answers: int, calls: int) -> Provider:
        if self._provider:
            self._calls.plan(calls)
            if not self._calls.limits.dry_run:
                return self._provider
        raise NotRecorded(self._store.path, answers)


class _Store:
    def __init__(self, path: str | None, entries: dict[str, Entry]) -> None:
        self.path = path
        self.entries = entries
        self.most_runs = min(
            max((entry.run for entry in entries.values()), default=1), len(entries) + 1
        )
        self._new: set[str] = set()
        self._used: set[str] = set()
        self._journal: Journal | None = None
        self._lock = threading.Lock()

    def save_to(self, tree: Tree, path: str) -> None:
        rows = {
            recording.place_of(key, entry): recording.row_from(key, entry)
            for key, entry in self.entries.items()
        }
        self._journal = Journal(tree, path, recording.KIND, rows)

    def get(self, key: str) -> Entry | None:
        self._used.add(key)
        return self.entries.get(key)

    def lacks(self, key: str) -> bool:
        """A reply that was cut off or refused stands until the next run, and no longer."""
        entry = self.get(key)
        return entry is None or (entry.reply.unfinished and key not in self._new)

    def put(self, key: str, entry: Entry) -> None:
        with self._lock:
            # When two threads asked the same thing, both go on with the answer that is saved.
            if not self.lacks(key):
                return
            if earlier := self.entries.get(key):  # Its line is replaced only from the same place.
                entry = entry._replace(about=earlier.about)
            self.entries[key] = entry
            self._new.add(key)
            self.most_runs = max(self.most_runs, entry.run)
            if self._journal:
                self._journal.put(recording.place_of(key, entry), recording.row_from(key, entry))

    def close(self, prune: bool) -> None:
        if self._journal:
            unused = self.entries.keys() - self._used if prune else set()
            self._journal.close(
                frozenset(recording.place_of(key, self.entries[key]) for key in unused)
            )
