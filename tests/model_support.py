"""Stand-ins for a model: a loopback server that speaks both wire formats, and a plain provider.

A script is a function from the ChatRequest to an answer, or a list of answers to give in turn
(the last one repeats). An answer is a string, a dict or list (sent as JSON text), a Reply,
`calls(...)`, or for the server an `Http(...)`.
"""

import json
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from skillguard.clients.models.chat import ChatRequest, Message, Reply, ToolCall, ToolSpec


class Http(NamedTuple):
    """A raw response, for failures."""

    status: int
    body: object = "scripted failure"
    headers: tuple = (("Retry-After", "0"),)


def calls(name, text="", /, **arguments):
    """A reply that calls one tool."""
    call_id = f"call_{zlib.crc32(json.dumps([name, arguments]).encode()):08x}"
    return Reply(text, (ToolCall(call_id, name, arguments),), "tool_calls")


def embedding_of(text):
    """Texts that share words get vectors that point the same way."""
    vector = [0.0] * 32
    for word in text.lower().split():
        vector[zlib.crc32(word.encode()) % 32] += 1.0
    return vector


class ScriptedProvider:
    """For `Models([ScriptedProvider(script)])`: no socket, and no SDK to import."""

    def __init__(self, script="ok", model="scripted"):
        self.script = script
        self.model = model
        self.requests = []
        self._lock = threading.Lock()

    def chat(self, request):
        with self._lock:
            turn = len(self.requests)
            self.requests.append(request)
        answer = self.script
        if isinstance(answer, list):
            answer = answer[min(turn, len(answer) - 1)]
        if callable(answer):
            answer = answer(request)
        if isinstance(answer, BaseException):
            raise answer
        if isinstance(answer, Http):
            return answer
        if not isinstance(answer, Reply):
            answer = Reply(answer if isinstance(answer, str) else json.dumps(answer))
        return answer._replace(scripted=True)

    def embed(self, texts):
        return [embedding_of(text) for text in texts]


class ModelServer(ScriptedProvider):
    """`with ModelServer(script) as server: repo.run("triggers", "--record", *server.flags())`.

    The model that was asked for is in `request.about["model"]`.
    """

    raw = None
    """A function from the path and body to an `Http`, for tests of the wire itself."""

    def __enter__(self):
        self.bodies, self.headers, self.paths = [], [], []
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    def flags(self, provider="openai", model=None):
        return ["--provider", provider, "--base-url", self.url, "--model", model or self.model]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server.owner
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.bodies.append(body)
        server.headers.append({name.lower(): value for name, value in self.headers.items()})
        server.paths.append(self.path)
        if server.raw:
            answer = server.raw(self.path, body)
        elif self.path == "/v1/embeddings":
            vectors = enumerate(server.embed(body["input"]))
            answer = Http(200, {"data": [{"index": n, "embedding": v} for n, v in vectors]})
        elif self.path in _FORMATS:
            read, write = _FORMATS[self.path]
            answer = server.chat(read(body))
            if not isinstance(answer, Http):
                answer = Http(200, write(answer))
        else:
            answer = Http(404, "no such path")
        self._send(answer)

    def _send(self, answer):
        body = answer.body
        if isinstance(body, str) and answer.status != 200:
            body = {"error": {"type": "api_error", "message": body}}
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(answer.status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        for name, value in dict(answer.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


def _request(body, messages, tools):
    rest = {k: v for k, v in body.items() if k not in ("model", "messages", "tools", "system")}
    return ChatRequest(tuple(messages), tuple(tools), rest, about={"model": body["model"]})


def _read_openai(body):
    messages = [
        Message(
            message["role"],
            message["content"] or "",
            tuple(
                ToolCall(c["id"], c["function"]["name"], json.loads(c["function"]["arguments"]))
                for c in message.get("tool_calls", ())
            ),
            message.get("tool_call_id"),
        )
        for message in body["messages"]
    ]
    functions = [tool["function"] for tool in body.get("tools", ())]
    tools = [ToolSpec(f["name"], f["description"], f["parameters"]) for f in functions]
    return _request(body, messages, tools)


def _write_openai(reply):
    message = {"role": "assistant", "content": reply.text or None}
    if reply.tool_calls:
        message["tool_calls"] = [
            {
                "id": c.id,
                "type": "function",
                "function": {"name": c.name, "arguments": c.malformed or json.dumps(c.arguments)},
            }
            for c in reply.tool_calls
        ]
    finish = "content_filter" if reply.finish == "refusal" else reply.finish
    return {
        "object": "chat.completion",
        "model": "scripted",
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15},
    }


def _read_anthropic(body):
    system = body.get("system")
    system = system[0]["text"] if isinstance(system, list) else system
    messages = [Message("system", system)] if system else []
    for turn in body["messages"]:
        kinds = {"text": [], "tool_use": [], "tool_result": []}
        for block in turn["content"]:
            kinds[block["type"]].append(block)
        messages += [
            Message("tool", b["content"], (), b["tool_use_id"], b["is_error"])
            for b in kinds["tool_result"]
        ]
        used = tuple(ToolCall(b["id"], b["name"], b["input"]) for b in kinds["tool_use"])
        if kinds["text"] or used:
            messages.append(Message(turn["role"], "".join(b["text"] for b in kinds["text"]), used))
    return _request(body, messages, [ToolSpec(**tool) for tool in body.get("tools", ())])


def _write_anthropic(reply):
    content = [{"type": "text", "text": reply.text}] if reply.text else []
    content += [
        {"type": "tool_use", "id": c.id, "name": c.name, "input": c.arguments}
        for c in reply.tool_calls
    ]
    reasons = {"stop": "end_turn", "tool_calls": "tool_use", "length": "max_tokens"}
    return {
        "type": "message",
        "role": "assistant",
        "model": "scripted",
        "content": content,
        "stop_reason": reasons.get(reply.finish, reply.finish),
        "usage": {"input_tokens": 10, "output_tokens": 5},
    }


_FORMATS = {
    "/v1/chat/completions": (_read_openai, _write_openai),
    "/v1/messages": (_read_anthropic, _write_anthropic),
}
