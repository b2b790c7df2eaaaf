"""Joins results to their calls and finds each turn's answer, by looking a bounded way ahead."""

import re
from collections import deque
from collections.abc import Iterable, Iterator

from skillguard.subjects.traces.calls import described
from skillguard.subjects.traces.model import Event

_MAX_HELD_EVENTS = 2000
_MAX_HELD_CHARACTERS = 8_000_000
_MAX_OPEN_CALLS = 2000
_EXIT_CODE = re.compile(r"^(?:Process exited with code|Exit [Cc]ode:?) (-?\d{1,5})$", re.M)
# Gemini CLI and Copilot CLI put it after the output.
_CLOSING_EXIT_CODE = re.compile(
    r"^(?:Exit Code: (?=-?\d+\n(?:Signal|Background PIDs|Process Group PGID):)"
    r"|Command exited with code: |<(?:shellId: \S+ completed|exited) with exit code )(-?\d{1,5})",
    re.M,
)
_REFUSAL = re.compile(
    r"(?:Error: |<tool_use_error>)?(?:The user (?:doesn't want to|rejected)|User rejected"
    r"|Permission (?:to use .{1,400} has been denied|for this .{1,40} denied)"
    r"|Claude requested permissions|This command requires approval|\[Request interrupted"
    r"|PreToolUse:\S+ hook|(?:exec command|patch) rejected|\[Operation Cancelled\]"
    r"|The user has specified a rule which prevents|Tool execution (?:for .{1,80} )?denied"
    r"|\w+ failed.{0,200}[Rr]ejected)",
    re.S,
)
_SHORTENED = re.compile(
    r"<persisted-output>|truncated(?:…| ?\]|>| ---)|Warning: truncated output|Output too large"
    r"|Process running with session ID"
)
_SHORTENED_HINTS = ("truncated", "<persisted-output>", "Output too large", "Process running")


def is_refusal(result: str) -> bool:
    """Whether a person or a policy stopped the call before it ran."""
    return bool(_REFUSAL.match(result[:500]))


def size_of(event: Event) -> int:
    return len(event.text) + (len(str(event.arguments)) if event.arguments else 0)


class _Held:
    __slots__ = ("event", "settled", "size")

    def __init__(self, event: Event, settled: bool) -> None:
        self.event = event
        self.settled = settled
        self.size = size_of(event)


class _Joiner:
    def __init__(self) -> None:
        self.held: deque[_Held] = deque()
        self.size = 0
        self.open_calls: dict[tuple[str, str], _Held] = {}
        self.answer: deque[_Held] = deque()
        self.unnamed_calls = 0

    def add(self, event: Event) -> None:
        first = self.open_calls.get((event.session, event.call_id))
        if first and event.kind == "call" and event.tool == first.event.tool:
            if not first.event.arguments:  # It was announced before its arguments were known.
                first.event = described(event)._replace(line=first.event.line, status="unfinished")
            return
        if self.answer and not event.agent:
            self._follow_answer(event)
        held = _Held(event, settled=True)
        if event.kind == "call":
            self._open(held)
        elif event.kind == "result" or (event.kind == "echo" and event.call_id):
            held.event = self._close(event)
        elif event.kind == "assistant" and not event.agent and event.status == "ok":
            held.settled = False
            self.answer.append(held)
        self.held.append(held)
        self.size += held.size

    def release(self, everything: bool = False) -> Iterator[Event]:
        while self.held and (everything or self.held[0].settled or self._is_full()):
            held = self.held.popleft()
            if self.answer and held is self.answer[0]:
                self.answer.popleft()
            self.size -= held.size
            yield held.event
            # An open call is still remembered, so it must not keep a large payload alive.
            if not held.settled:
                held.event = held.event._replace(arguments={}, text="")

    def end_answer(self, final: bool) -> None:
        for held in self.answer:
            held.event, held.settled = held.event._replace(final=final), True
        self.answer.clear()

    def _is_full(self) -> bool:
        return len(self.held) > _MAX_HELD_EVENTS or self.size > _MAX_HELD_CHARACTERS

    def _follow_answer(self, event: Event) -> None:
        if event.kind == "user" or event.session != self.answer[0].event.session:
            self.end_answer(final=True)
        elif event.kind == "call" or (event.kind == "context" and event.status != "ok"):
            self.end_answer(final=False)

    def _open(self, held: _Held) -> None:
        call = described(held.event)
        if not call.call_id:
            self.unnamed_calls += 1
            call = call._replace(call_id=f"#{self.unnamed_calls}")
        held.event = call._replace(status="unfinished") if call.status == "ok" else call
        held.settled = False
        self.open_calls[call.session, call.call_id] = held
        if len(self.open_calls) > _MAX_OPEN_CALLS:
            del self.open_calls[next(iter(self.open_calls))]

    def _close(self, result: Event) -> Event:
        key = (result.session, result.call_id)
        if not result.call_id:
            key = next(iter(self.open_calls), key)
        held = self.open_calls.pop(key, None)
        if held is None:
            return _assessed(result)
        call = held.event
        result = _assessed(
            result._replace(
                tool=call.tool,
                tool_kind=call.tool_kind,
                command=call.command,
                paths=call.paths,
                call_id=call.call_id,
            )
        )
        held.event = call._replace(status=result.status, exit_code=result.exit_code)
        held.settled = True
        return result


def _assessed(result: Event) -> Event:
    """Most agents put the exit status, a refusal or a cut in the text alone."""
    start, status, exit_code = result.text[:500], result.status, result.exit_code
    is_shell = result.tool_kind == "shell" or result.tool == "write_stdin"
    if exit_code is None and is_shell:
        found = _CLOSING_EXIT_CODE.search(result.text[-300:]) or _EXIT_CODE.search(start)
        exit_code = int(found[1]) if found else None
    if is_refusal(start):
        status = "rejected"
    elif status == "ok" and (exit_code or start.startswith(("<tool_use_error>", "Unknown skill"))):
        status = "error"
    cut = any(hint in result.text for hint in _SHORTENED_HINTS) and _SHORTENED.search(result.text)
    return result._replace(status=status, exit_code=exit_code, missing=result.missing or bool(cut))


def joined(events: Iterable[Event]) -> Iterator[Event]:
    joiner = _Joiner()
    for event in events:
        joiner.add(event)
        yield from joiner.release()
    joiner.end_answer(final=True)
    yield from joiner.release(everything=True)
