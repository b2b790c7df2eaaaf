"""The way in: one trace file, in any format, as attributed events."""

import hashlib
import io
import posixpath
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial

from skillguard.core.problems import BadFile
from skillguard.files.compression import unpacked
from skillguard.files.encoding import detect_encoding
from skillguard.files.tree import Tree
from skillguard.subjects.traces.attribution import Attribution
from skillguard.subjects.traces.detection import format_of, outcome_in
from skillguard.subjects.traces.format import Format
from skillguard.subjects.traces.joining import joined
from skillguard.subjects.traces.known_skills import KnownSkills
from skillguard.subjects.traces.model import Event, Outcome, TraceFault, TraceSummary
from skillguard.subjects.traces.records import MAX_RECORD_CHARACTERS, Records
from skillguard.text.words import plural

_MAX_SUBAGENT_DEPTH = 16


class TraceReader:
    """Iterate once for the events, then ask for `summary`. Iterating may raise BadFile.

    `assumed` are skills to take as active from the start, for runs that record no load.
    `prompt` is what started the run, for streams that leave it out. A skill that it invokes as
    `/name` or `$name` then counts as loaded, if it is known or among the `installed` names.
    """

    def __init__(
        self,
        tree: Tree,
        path: str,
        known: KnownSkills | None = None,
        assumed: Sequence[str] = (),
        *,
        prompt: str = "",
        installed: Collection[str] = (),
    ) -> None:
        self.tree = tree
        self.path = path
        self.files: list[str] = []
        """The trace, and the subagents' files that it led to."""
        self._known = known or KnownSkills()
        self._attribution = Attribution(self._known, path, assumed)
        self._prompt = prompt
        self._installed = installed
        self._format: Format | None = None
        self._count = 0
        self._outcome: Outcome | None = None
        self._faults: list[TraceFault] = []

    def __iter__(self) -> Iterator[Event]:
        for event in self._attribution.attributed(joined(self._with_subagents())):
            self._count += 1
            if event.kind == "outcome" and not event.agent:
                self._outcome = "pass" if event.status == "ok" else "fail"
            yield event

    @property
    def summary(self) -> TraceSummary:
        digest = hashlib.sha256()
        with self.tree.open(self.path) as file:
            while chunk := file.read(1 << 20):
                digest.update(chunk)
        return TraceSummary(
            self.path,
            self._format.name if self._format else "",
            digest.hexdigest(),
            self._count,
            tuple(self._attribution.loads),
            self._outcome,
            tuple(self._faults),
            self._format.client if self._format else "",
            self._format.client_version if self._format else "",
        )

    def _with_subagents(self) -> Iterator[Event]:
        yield from self._file(self.path, "", 0)
        folder = posixpath.splitext(self.path)[0] + "/subagents"
        if self._format and self._format.name == "claude-transcript" and self.tree.exists(folder):
            # A subagent that was still running has no result to lead to its file.
            for path in self.tree.under(folder):
                if path.endswith(".jsonl"):
                    yield from self._subagent("", 1, path, posixpath.basename(path)[:-6])

    def _subagent(self, parent: str, depth: int, relative: str, agent: str) -> Iterator[Event]:
        path = posixpath.normpath(posixpath.join(posixpath.dirname(parent), relative))
        if path in self.files or depth > _MAX_SUBAGENT_DEPTH:
            return
        try:
            yield from self._file(path, agent, depth)
        except BadFile:
            message = "a subagent's file is missing or unreadable, so its work is not counted"
            fault = TraceFault("subagent-missing", parent or self.path, 1, message)
            if fault not in self._faults:
                self._faults.append(fault)

    def _file(self, path: str, agent: str, depth: int) -> Iterator[Event]:
        with self.tree.open(path) as stored, unpacked(stored, path) as file:
            self.files.append(path)
            encoding = detect_encoding(file.read(4))
            file.seek(0)
            records = Records(io.TextIOWrapper(file, encoding, errors="replace").read)
            for event in self._translated(records, path, depth):
                if event.kind != "thinking" or event.text:
                    yield event._replace(agent=event.agent or agent) if agent else event
        self._faults += _faults(records, path)

    def _translated(self, records: Records, path: str, depth: int) -> Iterator[Event]:
        readers: dict[type[Format], Format] = {}
        document = 0
        for line, record, document in records:
            kind = format_of(record)
            if kind and kind not in readers:
                readers[kind] = kind(path, partial(self._subagent, path, depth + 1))
            events: Iterable[Event] = readers[kind].read(record, line) if kind else ()
            if "type" not in record and (outcome := outcome_in(record)):
                events = (*events, outcome)
            for event in events:
                if kind and not depth:
                    self._note_format(readers[kind])
                    if self._prompt:
                        for opening in self._opening(readers[kind], event):
                            yield _placed(opening, path, line, document)
                        if event.kind == "user" and event.missing:
                            continue
                yield _placed(event, path, line, document)
        if not readers:
            raise _not_a_trace(path, records)
        for reader in readers.values():
            if not depth:
                self._note_format(reader)
            yield from (_placed(event, path, 1, document) for event in reader.finish())

    def _note_format(self, reader: Format) -> None:
        # Plain messages look the same in OpenAI's format and in Anthropic's.
        if self._format is None or self._format.name == "openai-chat":
            self._format = reader
            self._attribution.has_skill_tool = reader.has_skill_tool

    def _opening(self, reader: Format, first: Event) -> Iterator[Event]:
        """What a stream leaves out before its `first` event."""
        prompt, self._prompt = self._prompt, ""
        if reader.omits_prompt:
            yield Event("user", text=prompt, session=first.session)
        for name in reader.invoked_by(prompt):
            if name.rpartition(":")[2] in self._installed or self._known.resolve(name):
                yield Event("load", skill=name, session=first.session)


def _placed(event: Event, path: str, line: int, document: int) -> Event:
    session = event.session or (str(document) if document > 1 else "")
    return event._replace(source=event.source or path, line=event.line or line, session=session)


def _faults(records: Records, path: str) -> Iterator[TraceFault]:
    if records.bad_lines:
        message = f"{plural(records.bad_lines, 'line')} that cannot be read as JSON, skipped"
        yield TraceFault("bad-lines", path, records.first_bad_line, message)
    if records.too_large_line:
        message = f"a record of over {MAX_RECORD_CHARACTERS:,} characters was skipped"
        yield TraceFault("too-large", path, records.too_large_line, message)
    if records.cut_off_line:
        message = "the trace is cut off or broken here; what comes before was read"
        yield TraceFault("cut-off", path, records.cut_off_line, message)


def _not_a_trace(path: str, records: Records) -> BadFile:
    broken_line = records.cut_off_line or records.first_bad_line or None
    return BadFile(
        path,
        "the file holds no agent trace in a known format"
        + (": it is not valid JSON or JSON Lines" if broken_line else ""),
        "Give a session file of Claude Code, Codex, Gemini CLI, opencode or Copilot CLI, a list of "
        "chat messages, ATIF, OpenTelemetry spans, or a log from `skillguard log`.",
        broken_line,
    )
