"""Codex's code mode: the model writes JavaScript, and the calls that it makes are logged apart."""

import re
from collections.abc import Iterator

from skillguard.subjects.traces.calls import described
from skillguard.subjects.traces.codex_exec import STATUSES
from skillguard.subjects.traces.fields import arguments_of, integer, mapping, string, text_of
from skillguard.subjects.traces.format import Json
from skillguard.subjects.traces.model import Event

_ACTION = re.compile(r"\btools\.(?:exec_command|shell_command|apply_patch)\b")
_LITERAL_ARGUMENT = re.compile(
    r"""\btools\.(?:(apply_patch)\(|\w+_command\(\s*\{[^{}]{0,300}?\b(?:cmd|command)["']?\s*:)\s*"""
    r"""("(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\$]|\\.|\$(?!\{))*+`)"""
    r"(?=\s*[,})])",
    re.S,
)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_REFUSED = re.compile(
    r"Script error:.{0,400}?(?:reject|denied|blocked|forbid)"
    r"|read-only file system|operation not permitted|permission denied",
    re.I | re.S,
)
_BRANCH = re.compile(r"\b(?:if|switch|catch|for|while|function|return|exit)\b|=>|&&|\|\||\?")


class Script:
    """Codex logs no item for a call that it refuses, so only the script shows the attempt."""

    def __init__(self, call_id: str, source: str) -> None:
        self._call_id = call_id
        self._source = source
        self._logged: set[tuple[str, bool]] = set()
        self._quotes_a_refusal = False

    def note(self, call: Event, result: Event) -> None:
        self._logged.add(_identity(described(call)))
        self._quotes_a_refusal |= bool(_REFUSED.search(result.text))

    def unlogged(self, output: str) -> Iterator[Event]:
        left = [call for call in self._literal_calls() if _identity(call) not in self._logged]
        refused = not self._quotes_a_refusal and _REFUSED.search(output)
        # After an error, or in a branch, a call may never have been reached.
        reached = output.startswith("Script completed") and not _BRANCH.search(
            _LITERAL_ARGUMENT.sub("", self._source)
        )
        if left and (refused or reached):
            for number, call in enumerate(left if reached else left[:1]):
                call_id = f"{self._call_id}.{number}"
                yield call._replace(call_id=call_id)
                if refused:  # Otherwise it may still be running.
                    yield Event("result", text=output, call_id=call_id, status="rejected")
        elif not self._logged and _ACTION.search(self._source):
            yield Event("call", tool="exec", tool_kind="other", call_id=self._call_id, missing=True)
            yield Event("result", call_id=self._call_id, missing=True)

    def _literal_calls(self) -> Iterator[Event]:
        for patch, literal in _LITERAL_ARGUMENT.findall(self._source):
            text = re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), literal[1:-1])
            tool, key = (patch, "input") if patch else ("exec_command", "cmd")
            yield described(Event("call", tool=tool, arguments={key: text}))


def _identity(call: Event) -> tuple[str, bool]:
    return call.command, call.tool == "apply_patch"


def logged_call(item: Json) -> tuple[Event, Event] | None:
    """The call and the result that a completed item stands for, if it is a tool's."""
    call = _call(item)
    if call is None:
        return None
    call_id = string(item.get("id"))
    said = item.get("aggregated_output") or item.get("result") or ("stdout" in item and item)
    return call._replace(call_id=call_id), Event(
        "result",
        text=text_of(said or mapping(item.get("error")).get("message")),
        call_id=call_id,
        status=STATUSES.get(string(item.get("status")), "ok"),
        exit_code=integer(item.get("exit_code")),
    )


def _call(item: Json) -> Event | None:
    match item.get("type"):
        case "CommandExecution":
            return Event("call", tool="exec_command", arguments={"cmd": item.get("command")})
        case "FileChange":
            changes = [
                {"path": path, **mapping(change)}
                for path, change in mapping(item.get("changes")).items()
            ]
            added = all(change.get("type") == "add" for change in changes)
            call = Event("call", tool="apply_patch", arguments={"changes": changes})
            return call._replace(tool_kind="write" if added else "edit")
        case "McpToolCall":
            tool = f"mcp__{string(item.get('server'))}__{string(item.get('tool'))}"
            return Event("call", tool=tool, arguments=arguments_of(item.get("arguments")))
        case "ImageView":
            return Event("call", tool="view_image", arguments={"path": item.get("path")})
    return None
