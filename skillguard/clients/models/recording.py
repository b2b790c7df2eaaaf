"""Model answers, filed under a hash of everything that produced them."""

import json
from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import Any, NamedTuple, get_args

from skillguard.clients.models.chat import ChatRequest, Finish, Reply, ToolCall
from skillguard.core.problems import BadFile
from skillguard.files.journal import RECORD_AGAIN, Row, read_rows, typed
from skillguard.files.tree import Tree

KIND = "recording"
_FINISHES = get_args(Finish)


class Entry(NamedTuple):
    model: str
    run: int
    about: Mapping[str, Any]
    reply: Reply
    vector: Sequence[float] | None = None


def digest(*parts: object) -> str:
    text = json.dumps(parts, sort_keys=True, separators=(",", ":"), default=dict)
    return sha256(text.encode()).hexdigest()[:24]


def request_key(model: str, request: ChatRequest) -> str:
    """Field by field: users' recordings are filed under this, whatever the classes gain."""
    messages = [
        [
            message.role,
            message.content,
            [[call.id, call.name, call.arguments, call.malformed] for call in message.tool_calls],
            message.tool_call_id,
            message.is_error,
        ]
        for message in request.messages
    ]
    tools = [[tool.name, tool.description, tool.input_schema] for tool in request.tools]
    return digest(model, messages, tools, request.parameters, request.run)


def embedding_key(model: str, text: str) -> str:
    return digest(model, "embedding", text)


def read_recording(tree: Tree, path: str) -> dict[str, Entry]:
    """The entries by key; none if there is no such file. Raises BadFile."""
    entries = {}
    for number, row in read_rows(tree, path, KIND):
        try:
            entries[typed(row["key"], str)] = entry_from(row)
        except KeyError as error:
            raise BadFile(path, f"the entry has no {error}", RECORD_AGAIN, number) from None
        except (TypeError, ValueError):
            cause = "the entry holds a value of the wrong type"
            raise BadFile(path, cause, RECORD_AGAIN, number) from None
    return entries


def entry_from(row: Row) -> Entry:
    vector = [float(part) for part in typed(row["vector"], list)] if "vector" in row else None
    calls = tuple(
        ToolCall(
            typed(call["id"], str),
            typed(call["name"], str),
            typed(call["arguments"], dict),
            typed(call.get("malformed"), str | None),
        )
        for call in typed(row.get("tool_calls", []), list)
    )
    finish = row.get("finish", "stop")
    if finish not in _FINISHES:
        raise ValueError(finish)
    reply = Reply(
        typed(row["text"], str) if vector is None else "",
        calls,
        finish,
        typed(row.get("input_tokens"), int | None),
        typed(row.get("output_tokens"), int | None),
        typed(row["scripted"], bool),
        tuple(typed(name, str) for name in typed(row.get("loaded_skills", []), list)),
    )
    about = typed(row.get("about", {}), dict)
    return Entry(typed(row["model"], str), typed(row["run"], int), about, reply, vector)


def row_from(key: str, entry: Entry) -> Row:
    reply = entry.reply
    row: Row = {"about": dict(entry.about)} if entry.about else {}
    row |= {"model": entry.model, "scripted": reply.scripted, "run": entry.run, "key": key}
    if entry.vector is not None:
        return row | {"vector": list(entry.vector)}
    optional = {
        "tool_calls": [_call_row(call) for call in reply.tool_calls] or None,
        "finish": None if reply.finish == "stop" else reply.finish,
        "loaded_skills": list(reply.loaded_skills) or None,
        "input_tokens": reply.input_tokens,
        "output_tokens": reply.output_tokens,
    }
    row["text"] = reply.text
    return row | {name: value for name, value in optional.items() if value is not None}


def place_of(key: str, entry: Entry) -> tuple[str, str, int, str]:
    """Where an entry stands in its file: answers about one thing stay together."""
    return json.dumps(dict(entry.about), sort_keys=True), entry.model, entry.run, key


def _call_row(call: ToolCall) -> Row:
    row: Row = {"id": call.id, "name": call.name, "arguments": dict(call.arguments)}
    return row if call.malformed is None else row | {"malformed": call.malformed}
