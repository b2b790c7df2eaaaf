import socket
import sys

import pytest

from skillguard.clients.models.anthropic_provider import AnthropicProvider
from skillguard.clients.models.calls import Limits
from skillguard.clients.models.chat import (
    CallFailed,
    ChatRequest,
    Message,
    Reply,
    ToolCall,
    ToolSpec,
    prompt,
)
from skillguard.clients.models.http_failures import retry_after
from skillguard.clients.models.models import Models
from skillguard.clients.models.openai_provider import OpenAIProvider
from skillguard.core.problems import MissingExtra
from tests.model_support import Http, ModelServer, calls, embedding_of

both = pytest.mark.parametrize("kind", [OpenAIProvider, AnthropicProvider])
HELLO = ChatRequest(prompt("hello"))


def ask(kind, url):
    models = Models([kind("m", url)], Limits(first_wait_seconds=0))
    return models.unsaved()[0].ask(HELLO)


@both
def test_a_conversation_with_parallel_tool_calls_crosses_the_wire_whole(kind):
    used = (ToolCall("a", "find", {"q": "é"}), ToolCall("b", "find", {"q": "x"}))
    messages = (
        *prompt("look it up", "be brief"),
        Message("assistant", "Looking.", used),
        Message("tool", "one", tool_call_id="a"),
        Message("tool", "two", tool_call_id="b"),
    )
    tools = (ToolSpec("find", "Finds.", {"type": "object"}),)
    answer = calls("find", "Again.", q="y")
    with ModelServer(answer) as server:
        reply = kind("m", server.url).chat(ChatRequest(messages, tools, {"max_tokens": 9}))
    assert server.requests[0][:3] == (messages, tools, {"max_tokens": 9})
    assert reply == answer._replace(input_tokens=10, output_tokens=5, scripted=True)


@both
@pytest.mark.parametrize("finish", ["length", "refusal"])
def test_an_unfinished_answer_says_so(kind, finish):
    with ModelServer(Reply("part", finish=finish)) as server:
        assert kind("m", server.url).chat(HELLO).finish == finish


def test_parameters_take_each_format_s_names():
    request = HELLO._replace(parameters={"json": True, "temperature": 0, "stop": ["x"]})
    with ModelServer() as server:
        OpenAIProvider("m", server.url).chat(request)
        AnthropicProvider("m", server.url).chat(request)
    assert [seen.parameters for seen in server.requests] == [
        {"response_format": {"type": "json_object"}, "temperature": 0, "stop": ["x"]},
        {"max_tokens": 4096, "stop_sequences": ["x"]},
    ]


def test_a_long_system_prompt_is_marked_for_anthropic_s_cache():
    with ModelServer() as server:
        AnthropicProvider("m", server.url).chat(ChatRequest(prompt("hello", "skill " * 1000)))
    assert server.bodies[0]["system"][0]["cache_control"] == {"type": "ephemeral"}


def test_a_schema_constrains_an_openai_reply():
    with ModelServer() as server:
        request = HELLO._replace(parameters={"json": {"type": "object"}})
        OpenAIProvider("m", server.url).chat(request)
    assert server.bodies[0]["response_format"]["json_schema"]["schema"] == {"type": "object"}


def test_broken_tool_arguments_are_kept_as_written():
    with ModelServer(Reply("", (ToolCall("a", "find", {}, '{"q": '),))) as server:
        assert ask(OpenAIProvider, server.url).tool_calls == (ToolCall("a", "find", {}, '{"q": '),)


def test_embeddings():
    with ModelServer() as server:
        vectors = OpenAIProvider("m", server.url).embed(["a b", "c"])
    assert vectors == [embedding_of("a b"), embedding_of("c")]


@both
def test_passing_failures_are_tried_again(kind):
    with ModelServer([Http(429), Http(503), "at last"]) as server:
        assert ask(kind, server.url).text == "at last"
    assert len(server.requests) == 3


@both
@pytest.mark.parametrize(
    ("answer", "attempts", "says"),
    [
        (Http(500), 5, "5 attempts"),
        (Http(401), 1, "_API_KEY"),
        (Http(400, "context too small"), 1, "context too small"),
        (Http(429, headers={"Retry-After": "3600"}), 1, "retry in 3600 s"),
        (Http(200, "<html>a login page</html>"), 1, "other than a model's answer"),
        (Http(200, {"error": "upstream"}), 5, "upstream"),
    ],
)
def test_a_failed_call_is_an_error(kind, answer, attempts, says):
    with ModelServer(answer) as server, pytest.raises(CallFailed, match=says):
        ask(kind, server.url)
    assert len(server.requests) == attempts


@both
def test_a_server_that_is_down_is_named_without_its_password(kind):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        port = reserved.getsockname()[1]
        with pytest.raises(CallFailed, match=f"cannot reach m at 127.0.0.1:{port}") as failure:
            ask(kind, f"http://me:hunter2@127.0.0.1:{port}/v1")
    assert "hunter2" not in str(failure.value)


@both
def test_the_key_is_sent_and_never_shown(kind, monkeypatch):
    key = "a-key-made-up-for-this-test"
    for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY"):
        monkeypatch.setenv(name, key)
    with ModelServer([f"you sent {key}", Http(401, f"bad key {key}")]) as server:
        assert ask(kind, server.url).text == "you sent [redacted]"
        with pytest.raises(CallFailed, match=r"bad key \[redacted\]"):
            ask(kind, server.url)
    assert key in str(server.headers[0])


@pytest.mark.parametrize(
    ("kind", "sdk"), [(OpenAIProvider, "openai"), (AnthropicProvider, "anthropic")]
)
def test_a_missing_sdk_names_its_extra(kind, sdk, monkeypatch):
    monkeypatch.setitem(sys.modules, sdk, None)
    with ModelServer() as server, pytest.raises(MissingExtra, match=f"'{sdk}' extra"):
        ask(kind, server.url)


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after": "7"}, 7),
        ({"retry-after": "7", "retry-after-ms": "250"}, 0.25),
        ({"retry-after": "Thu, 01 Jan 1970 00:02:00 GMT"}, 20),
        ({"retry-after": "-1"}, 0),
        ({"retry-after": "soon"}, None),
        ({"retry-after": "nan"}, None),
        ({}, None),
    ],
)
def test_retry_after_in_each_spelling(headers, seconds):
    assert retry_after(headers, now=100) == seconds
