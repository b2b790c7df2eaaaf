"""The output of `codex exec --json`. It has neither the prompt nor the content of patches."""

import re
from collections.abc import Iterator

from skillguard.subjects.traces.fields import (
    arguments_of,
    integer,
    mapping,
    mappings,
    string,
    text_of,
)
from skillguard.subjects.traces.format import Format, Json
from skillguard.subjects.traces.model import Event, Status

STATUSES: dict[str, Status] = {"failed": "error", "declined": "rejected"}


class CodexExec(Format):
    name = "codex-exec"
    client = "codex"
    omits_prompt = True
    _session = ""

    @staticmethod
    def recognises(record: Json) -> bool:
        return string(record.get("type")).startswith(("thread.", "turn.", "item."))

    def read(self, record: Json, line: int) -> Iterator[Event]:
        if record["type"] == "thread.started":
            self._session = string(record.get("thread_id"))
        for event in _events(record["type"], mapping(record.get("item"))):
            yield event._replace(session=self._session)

    def invoked_by(self, prompt: str) -> list[str]:
        return re.findall(r"\$([\w-]+(?::[\w-]+)?)", prompt)


def _events(stage: str, item: Json) -> Iterator[Event]:
    kind, done = item.get("type") or item.get("item_type"), stage == "item.completed"
    if stage == "turn.started":
        yield Event("user", missing=True)
    elif stage == "turn.failed":
        yield Event("outcome", status="error")
    elif done and kind in ("agent_message", "assistant_message", "reasoning"):
        yield Event(
            "thinking" if kind == "reasoning" else "assistant", text=text_of(item.get("text"))
        )
    elif stage != "item.updated" and (call := _call(string(kind), item)):
        call_id = string(item.get("id"))
        yield call._replace(call_id=call_id)
        if done:
            yield Event(
                "result",
                text=text_of(item.get("aggregated_output") or item.get("result"))
                or string(mapping(item.get("error")).get("message")),
                call_id=call_id,
                status=STATUSES.get(string(item.get("status")), "ok"),
                exit_code=integer(item.get("exit_code")),
                missing=kind == "web_search",
            )


def _call(kind: str, item: Json) -> Event | None:
    if kind == "mcp_tool_call":
        tool = f"mcp__{string(item.get('server'))}__{string(item.get('tool'))}"
        return Event("call", tool=tool, arguments=arguments_of(item.get("arguments")))
    if kind == "file_change":
        changes = mappings(item.get("changes"))
        added = all(change.get("kind") == "add" for change in changes)
        call = Event("call", tool="apply_patch", arguments={"changes": changes}, missing=True)
        return call._replace(tool_kind="write" if added else "edit")
    if kind == "collab_tool_call":
        return Event(
            "call", tool=string(item.get("tool")), arguments={"prompt": item.get("prompt")}
        )
    key = {"command_execution": "command", "web_search": "query", "todo_list": "items"}.get(kind)
    return Event("call", tool=kind, arguments={key: item.get(key)}) if key else None
