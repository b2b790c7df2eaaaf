"""Claude Code: its session transcripts, and its `stream-json` output."""

import posixpath
import re
from collections.abc import Iterator

from skillguard.subjects.traces.anthropic import message_events
from skillguard.subjects.traces.fields import first_string, mapping, string, text_of
from skillguard.subjects.traces.format import Format, Json
from skillguard.subjects.traces.model import Event
from skillguard.subjects.traces.speech import user_events

_INJECTED_FLAGS = ("isMeta", "isSynthetic", "isCompactSummary")
_LAUNCHING = "Launching skill: "


class ClaudeCode(Format):
    name = "claude-transcript"
    client = "claude-code"
    has_skill_tool = True
    _session = ""
    _answered = False
    _commands: tuple[str, ...] = ()
    """The slash commands or skills whose text is expected next."""

    @staticmethod
    def recognises(record: Json) -> bool:
        kind = record.get("type")
        if kind in ("user", "assistant"):
            return isinstance(record.get("message"), dict)
        if kind in ("system", "result"):
            return "subtype" in record
        return "parentUuid" in record

    def read(self, record: Json, line: int) -> Iterator[Event]:
        if "session_id" in record and "parentUuid" not in record:
            self.name, self.omits_prompt = "claude-stream", True
            if record.get("subtype") == "init":
                self._session = string(record["session_id"])
        version = first_string(record, "claude_code_version", "version")
        self.client_version = self.client_version or version
        agent = first_string(record, "parent_tool_use_id")
        if record.get("isSidechain"):
            agent = first_string(record, "agentId") or "sidechain"
        subagent = string(mapping(record.get("toolUseResult")).get("agentId"))
        if re.fullmatch(r"[\w-]+", subagent):
            stem = posixpath.splitext(posixpath.basename(self.path))[0]
            folder = "" if stem.startswith("agent-") else f"{stem}/subagents/"
            yield from self.include(f"{folder}agent-{subagent}.jsonl", subagent)
        time = string(record.get("timestamp"))
        for event in self._events(record):
            yield event._replace(agent=agent, session=self._session, time=time)

    def invoked_by(self, prompt: str) -> list[str]:
        return re.findall(r"^/(\S+)", prompt.lstrip()) if self.omits_prompt else []

    def _events(self, record: Json) -> Iterator[Event]:
        kind, message = record.get("type"), mapping(record.get("message"))
        attachment = mapping(record.get("attachment"))
        if kind == "result":
            yield from self._closing(record)
        elif attachment.get("type") == "queued_command":
            yield from user_events(text_of(attachment.get("prompt")))
        elif record.get("isApiErrorMessage") or message.get("model") == "<synthetic>":
            yield Event("context", text=text_of(message.get("content")), status="error")
        elif kind in ("user", "assistant"):
            injected = any(map(record.get, _INJECTED_FLAGS))
            for event in message_events(message, kind, injected):
                yield from self._expanded(event, injected)

    def _expanded(self, event: Event, injected: bool) -> Iterator[Event]:
        """A skill's text follows its command, which knows the name better than the folder does."""
        self._answered = event.kind == "assistant"
        if event.kind in ("user", "assistant", "call"):
            is_command = event.kind == "user" and event.text.startswith("/")
            self._commands = (event.text.split()[0][1:],) if is_command else ()
        elif event.kind == "result" and event.text.startswith(_LAUNCHING):
            self._commands += (event.text.removeprefix(_LAUNCHING).strip(),)
        elif self._commands and (event.kind in ("load", "echo") or (injected and _is_body(event))):
            if event.kind == "context":
                yield Event("load", skill=self._commands[0])
                event = event._replace(kind="echo")
            event = event._replace(skill=self._commands[0])
            if event.kind == "echo":
                self._commands = self._commands[1:]
        yield event

    def _closing(self, record: Json) -> Iterator[Event]:
        if record.get("is_error") or string(record.get("subtype")).startswith("error"):
            yield Event("outcome", status="error")
        elif not self._answered and isinstance(record.get("result"), str):
            yield Event("assistant", text=record["result"])


def _is_body(event: Event) -> bool:
    """A command's own Markdown has no wrapper; the notices that may come instead have."""
    return event.kind == "context" and not event.text.startswith(("<", "[", "Caveat:", "Tool load"))
