"""The payloads that Claude Code, Codex and Gemini CLI hand to their hooks."""

import json
from collections.abc import Iterator
from zlib import crc32

from skillguard.subjects.traces.fields import (
    arguments_of,
    first_string,
    integer,
    mapping,
    string,
    text_of,
)
from skillguard.subjects.traces.format import Format, Json
from skillguard.subjects.traces.model import Event, Status
from skillguard.subjects.traces.speech import user_events

_AFTER_A_TOOL: dict[str, Status] = {
    "PostToolUse": "ok",
    "AfterTool": "ok",
    "PostToolUseFailure": "error",
    "PermissionDenied": "rejected",
}


class HookPayloads(Format):
    name = "hook-payloads"

    @staticmethod
    def recognises(record: Json) -> bool:
        return "hook_event_name" in record

    def read(self, record: Json, line: int) -> Iterator[Event]:
        return hook_events(record)


def hook_events(payload: Json) -> Iterator[Event]:
    for event in _events(string(payload.get("hook_event_name")), payload):
        yield event._replace(
            session=string(payload.get("session_id")),
            agent=string(payload.get("agent_id")),
            time=string(payload.get("timestamp")),
        )


def _events(hook: str, payload: Json) -> Iterator[Event]:
    if hook in ("UserPromptSubmit", "BeforeAgent"):
        yield from user_events(string(payload.get("prompt")))
    elif hook == "UserPromptExpansion" and payload.get("expansion_type") != "mcp_prompt":
        yield Event("load", skill=string(payload.get("command_name")).lstrip("/"))
    elif hook in ("Stop", "SubagentStop", "AfterAgent"):
        text = first_string(payload, "last_assistant_message", "prompt_response")
        yield Event("assistant", text=text, missing=not text)
    elif hook in ("PreToolUse", "BeforeTool", *_AFTER_A_TOOL):
        tool, arguments = string(payload.get("tool_name")), arguments_of(payload.get("tool_input"))
        call_id = string(payload.get("tool_use_id")) or _made_up_id(tool, arguments)
        # Only one of a tool's two hooks may be set up, so both give the call.
        yield Event("call", tool=tool, arguments=arguments, call_id=call_id)
        if hook in _AFTER_A_TOOL:
            yield _result(payload, _AFTER_A_TOOL[hook])._replace(call_id=call_id)


def _result(payload: Json, status: Status) -> Event:
    response = payload.get("tool_response")
    details = mapping(response)
    if payload.get("is_interrupt") or details.get("interrupted"):
        status = "unfinished"
    elif details.get("error") or details.get("is_error") or details.get("success") is False:
        status = "error"
    if "originalFile" in details:  # An edit's answer repeats the whole file.
        response = details.get("filePath")
    return Event(
        "result",
        text=text_of(payload.get("error") or payload.get("reason") or response),
        status=status,
        exit_code=integer(details.get("exit_code", details.get("exitCode"))),
    )


def _made_up_id(tool: str, arguments: Json) -> str:
    return f"{tool}-{crc32(json.dumps(arguments, sort_keys=True).encode()):08x}"
