"""Model answers, filed under a hash of everything that produced them."""

import json
from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import Annotated, Any, NamedTuple

from skillguard.clients.models.chat import ChatRequest, Finish, Reply, ToolCall
from skillguard.core.settings import Option
from skillguard.files.decode import Shape, Via, decode
from skillguard.files.fields import Node
from skillguard.files.journal import Row, Rows, read_rows
from skillguard.files.tree import Tree

KIND = "recording"


class Entry(NamedTuple):
    model: str
    run: int
    about: Mapping[str, Any]
    reply: Reply
    vector: Sequence[float] | None = None


def _vector(node: Node) -> list[float]:
    """In one step, since a recording of embeddings holds millions of numbers."""
    if isinstance(node.value, list) and set(map(type, node.value)) <= {int, float}:
        return node.value
    raise node.wrong("a list of numbers", "")


class Filed(Shape):
    about: Mapping[str, Any] = {}
    model: str
    scripted: bool
    run: Annotated[int, Option("Which of the repeats it is.", 1)]
    key: str


class ReplyRow(Filed):
    """A reply"""

    text: str
    tool_calls: tuple[ToolCall, ...] = ()
    finish: Finish = "stop"
    loaded_skills: tuple[str, ...] = ()
    input_tokens: int | None = None
    output_tokens: int | None = None
    client: str = ""
    client_version: str = ""


class EmbeddingRow(Filed):
    """An embedding"""

    vector: Annotated[list[float], Via(_vector, tuple[float, ...])]


ROWS = Rows(KIND, (ReplyRow, EmbeddingRow))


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
    entries = map(entry_from, read_rows(tree, path, KIND))
    # A merge may have kept both an answer and the unfinished reply that it replaced.
    return dict(sorted(entries, key=lambda keyed: not keyed[1].reply.unfinished))


def entry_from(node: Node) -> tuple[str, Entry]:
    if "vector" in node.value:
        vector = decode(node, EmbeddingRow)
        blank = Reply("", scripted=vector.scripted)
        return vector.key, Entry(vector.model, vector.run, vector.about, blank, vector.vector)
    row = decode(node, ReplyRow)
    reply = Reply(
        row.text,
        row.tool_calls,
        row.finish,
        row.input_tokens,
        row.output_tokens,
        row.scripted,
        row.loaded_skills,
        client=row.client,
        client_version=row.client_version,
    )
    return row.key, Entry(row.model, row.run, row.about, reply)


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
        "client": reply.client or None,
        "client_version": reply.client_version or None,
    }
    row["text"] = reply.text
    return row | {name: value for name, value in optional.items() if value is not None}


def place_of(key: str, entry: Entry) -> tuple[str, str, int, str]:
    """Where an entry stands in its file: answers about one thing stay together."""
    return json.dumps(dict(entry.about), sort_keys=True), entry.model, entry.run, key


def _call_row(call: ToolCall) -> Row:
    row: Row = {"id": call.id, "name": call.name, "arguments": dict(call.arguments)}
    return row if call.malformed is None else row | {"malformed": call.malformed}
