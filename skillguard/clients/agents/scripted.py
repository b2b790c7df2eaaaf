"""A script in place of a model, behind an endpoint that any of the clients can be pointed at."""

import json
import re
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any, NamedTuple

from skillguard.clients.agents.loopback import Exchange, serving
from skillguard.clients.agents.wire import Api, Turn, api_of, as_document, as_stream

_RESULT_TYPES = ("tool_result", "function_call_output", "custom_tool_call_output")


class Request(NamedTuple):
    """What a client sent to its model."""

    api: Api
    body: Mapping[str, Any]
    headers: Mapping[str, str]
    """Names in lower case."""

    @property
    def texts(self) -> list[str]:
        """Every string in it: instructions, messages, tool results and tool descriptions."""
        return [
            value
            for part in _objects(self.body)
            for value in part.values()
            if isinstance(value, str)
        ]

    @property
    def text(self) -> str:
        return "\n".join(self.texts)

    @property
    def tools(self) -> set[str]:
        """The names of those on offer. Codex lists its own among the input."""
        offers = [part["tools"] for part in _objects(self.body) if "tools" in part]
        return {tool["name"] for tool in _objects(offers) if isinstance(tool.get("name"), str)}

    @property
    def results(self) -> int:
        """How many tool calls have been answered so far."""
        return sum(
            part.get("type") in _RESULT_TYPES
            or part.get("role") == "tool"
            or "functionResponse" in part
            for part in _objects(self.body)
        )


Script = Callable[[Request], Turn]
Move = Turn | Script


class Endpoint(NamedTuple):
    url: str
    """Without `/v1`. Any prefix is accepted before an API's own path."""
    requests: list[Request]


@contextmanager
def scripted_model(script: Script) -> Iterator[Endpoint]:
    requests: list[Request] = []
    serials = count(1)

    def respond(exchange: Exchange) -> None:
        api, body = api_of(exchange.path), _parsed(exchange.content())
        if api is None or body is None:
            return exchange.answer(404, "{}")
        headers = {name.lower(): value for name, value in exchange.headers.items()}
        requests.append(request := Request(api, body, headers))
        turn, model = script(request), str(body.get("model", "scripted"))
        if turn.status != 200:
            error = {"type": "api_error", "code": turn.status, "message": turn.say or "Refused."}
            return exchange.answer(turn.status, json.dumps({"type": "error", "error": error}))
        if body.get("stream") or ":stream" in exchange.path:
            stream = as_stream(api, turn, model, next(serials))
            return exchange.answer(200, stream, "text/event-stream")
        return exchange.answer(200, as_document(api, turn, model, next(serials)))

    with serving(respond) as url:
        yield Endpoint(url, requests)


def play(*moves: Move) -> Script:
    """One move after each tool result; the last repeats. With no state, runs can share it."""

    def script(request: Request) -> Turn:
        move = moves[min(request.results, len(moves) - 1)]
        turn = move if isinstance(move, Turn) else move(request)
        # Clients also ask for titles and summaries, with no tools.
        return Turn("Untitled") if turn.tool and not request.tools else turn

    return script


def say(text: str) -> Turn:
    return Turn(text)


def shell(command: str) -> Script:
    """Runs a command with whichever shell tool the client offers."""
    arguments = {"command": command, "description": "Run a command"}
    code = f"text((await tools.exec_command({json.dumps({'cmd': command})})).output);"
    return _offered(
        Turn(tool="Bash", arguments=arguments),
        Turn(tool="bash", arguments=arguments),
        Turn(tool="run_shell_command", arguments=arguments),
        Turn(tool="exec", arguments=code),
        Turn(tool="exec_command", arguments={"cmd": command}),
    )


def write(path: str, text: str) -> Script:
    """Writes a file of the project, through the shell."""
    return shell(f"printf %s {shlex.quote(text)} > {shlex.quote(path)}")


def load(name: str) -> Script:
    """Loads a skill the way the client's model would."""

    def script(request: Request) -> Turn:
        if request.api == "responses":
            return shell(f"cat {shlex.quote(_listed_file(request.text, name))}")(request)
        tools = [
            tool for tool in _objects(request.body.get("tools")) if tool.get("name") == "skill"
        ]
        key = "skill" if any("skill" in part for part in _objects(tools)) else "name"
        return _offered(
            Turn(tool="Skill", arguments={"skill": name}),
            Turn(tool="activate_skill", arguments={"name": name}),
            Turn(tool="skill", arguments={key: name}),
        )(request)

    return script


def _offered(*turns: Turn) -> Script:
    def script(request: Request) -> Turn:
        tools = request.tools
        return next((turn for turn in turns if turn.tool in tools), Turn("I have no such tool."))

    return script


def _listed_file(text: str, name: str) -> str:
    """Codex lists a skill's file below a short alias of its root."""
    entry = re.search(rf"^- (?:\S+:)?{re.escape(name)}: .*\(file: (.+)\)$", text, re.M)
    if not entry:
        return f".agents/skills/{name}/SKILL.md"
    alias, _, rest = entry[1].partition("/")
    root = re.search(rf"^- `{re.escape(alias)}` = `(.+)`$", text, re.M)
    return f"{root[1]}/{rest}" if root else entry[1]


def _parsed(content: bytes) -> dict[str, Any] | None:
    try:
        body = json.loads(content)
    except ValueError:
        return None
    return body if isinstance(body, dict) else None


def _objects(value: object) -> Iterator[Mapping[str, Any]]:
    if isinstance(value, Mapping):
        yield value
        value = list(value.values())
    if isinstance(value, Sequence) and not isinstance(value, str):
        for item in value:
            yield from _objects(item)
