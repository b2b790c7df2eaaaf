"""Servers that are as strict as today's hosted APIs, spoken to through the real SDKs."""

import json
import re

import pytest

from skillguard.clients.models.calls import Limits
from skillguard.clients.models.chat import (
    CallFailed,
    ChatRequest,
    Message,
    ToolSpec,
    ToolsUnsupported,
    prompt,
)
from skillguard.clients.models.models import Models
from skillguard.clients.models.providers import Options, create
from skillguard.clients.models.recording import request_key
from skillguard.core.problems import CannotRun
from tests.model_support import Http, ModelServer, calls

FIND = ChatRequest(prompt("find it"), (ToolSpec("find", "Finds.", {"type": "object"}),))
CAPPED = ChatRequest(prompt("hello"), parameters={"max_tokens": 80})
MESSAGE = {
    "type": "message",
    "content": [{"type": "text", "text": "ok"}],
    "stop_reason": "end_turn",
}


def provider(kind, server, **parameters):
    return create(Options(kind, "m", server.url, None, 10, parameters))


def serving(answer):
    server = ModelServer()
    server.raw = answer if callable(answer) else lambda *_: answer
    return server


def completion(tokens=10, finish="stop", **message):
    choice = {"message": {"role": "assistant", **message}, "finish_reason": finish}
    return Http(200, {"choices": [choice], "usage": {"prompt_tokens": tokens}})


def second_turn(model):
    reply = model.chat(FIND)
    result = Message("tool", "found", tool_call_id=reply.tool_calls[0].id)
    request = FIND._replace(messages=(*FIND.messages, reply.message, result))
    model.chat(request)
    return request


def test_a_model_that_needs_the_responses_api_gets_it_and_its_reasoning_back():
    output = [
        {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "sealed"},
        {"type": "function_call", "id": "f", "call_id": "c", "name": "find", "arguments": "{}"},
    ]

    def answer(path, body):
        if path == "/v1/responses":
            return Http(200, {"status": "completed", "output": output})
        return Http(
            400, "Function tools with reasoning_effort are not supported. Use /v1/responses"
        )

    with serving(answer) as server:
        second_turn(provider("openai", server, reasoning_effort="low", max_tokens=900))
    assert server.paths == ["/v1/chat/completions", "/v1/responses", "/v1/responses"]
    sent = server.bodies[-1]
    result = {"type": "function_call_output", "call_id": "c", "output": "found"}
    assert sent["input"][1:] == [*output, result]
    assert (sent["reasoning"], sent["max_output_tokens"]) == ({"effort": "low"}, 900)
    assert (sent["store"], sent["tools"][0]["strict"]) == (False, False)


@pytest.mark.parametrize(
    ("reason", "finish"), [("max_output_tokens", "length"), ("content_filter", "refusal")]
)
def test_an_incomplete_response_is_unfinished(reason, finish):
    body = {"status": "incomplete", "incomplete_details": {"reason": reason}, "output": []}
    with serving(Http(200, body)) as server:
        assert provider("openai-responses", server).chat(CAPPED).finish == finish


def test_gemini_s_thought_signature_goes_back_and_is_in_no_key():
    call = {"id": "c", "type": "function", "function": {"name": "find", "arguments": "{}"}}
    call["extra_content"] = {"google": {"thought_signature": "signed"}}
    with serving(completion(tool_calls=[call])) as server:
        request = second_turn(provider("openai", server))
    assert server.bodies[1]["messages"][1]["tool_calls"] == [call]
    bare = request._replace(messages=tuple(m._replace(state=()) for m in request.messages))
    assert request_key("m", request) == request_key("m", bare)


def test_claude_s_turn_goes_back_whole():
    content = [
        {"type": "thinking", "thinking": "Hm.", "signature": "signed"},
        {"type": "redacted_thinking", "data": "sealed"},
        {"type": "tool_use", "id": "c", "name": "find", "input": {}},
    ]
    with serving(Http(200, MESSAGE | {"content": content})) as server:
        second_turn(provider("anthropic", server, reasoning_effort="low"))
    assert server.bodies[1]["messages"][1]["content"] == content
    assert server.bodies[1]["output_config"] == {"effort": "low"}


def test_the_name_of_the_token_cap_is_learnt_once():
    def answer(path, body):
        if "max_tokens" in body:
            return Http(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.")
        return completion(content="ok")

    with serving(answer) as server:
        model = provider("openai", server)
        assert [model.chat(CAPPED).text, model.chat(CAPPED).text] == ["ok", "ok"]
    assert [body.get("max_completion_tokens") for body in server.bodies] == [None, 80, 80]


@pytest.mark.parametrize(
    ("error", "finish"),
    [
        ({"message": "Could not finish: max_tokens or model output limit was reached"}, "length"),
        ({"message": "The prompt was stopped.", "code": "content_filter"}, "refusal"),
    ],
)
def test_a_spent_cap_or_a_filter_may_come_as_http_400(error, finish):
    with serving(Http(400, {"error": error})) as server:
        assert provider("openai", server).chat(CAPPED).finish == finish


@pytest.mark.parametrize(
    ("said", "unsupported"), [("m does not support tools", True), ("tools[0] is too long", False)]
)
def test_not_every_complaint_about_a_tool_means_that_there_are_none(said, unsupported):
    with serving(Http(400, said)) as server, pytest.raises(CallFailed) as failure:
        provider("openai", server).chat(FIND)
    assert isinstance(failure.value, ToolsUnsupported) is unsupported


@pytest.mark.parametrize("kind", ["openai", "openai-responses", "anthropic"])
@pytest.mark.parametrize(("code", "attempts"), [(502, 5), (None, 5), (401, 1)])
def test_an_error_in_a_200_is_shown_and_tried_again_if_it_may_pass(kind, code, attempts):
    with serving(Http(200, {"error": {"message": "upstream fell", "code": code}})) as server:
        (asker,) = Models([provider(kind, server)], Limits(first_wait_seconds=0)).unsaved()
        with pytest.raises(CallFailed, match="upstream fell"):
            asker.ask(CAPPED)
    assert len(server.bodies) == attempts


def test_a_context_that_was_cut_in_silence_is_an_error():
    request = ChatRequest(prompt("which?", "a skill that does things " * 1200))
    with serving(completion(tokens=6100, content="ok")) as server:
        assert provider("openai", server).chat(request).text == "ok"
        server.raw = lambda *_: completion(tokens=4096, content="ok")
        with pytest.raises(CallFailed, match="read 4,096 tokens of a request of 6,001 words"):
            provider("openai", server).chat(request)


@pytest.mark.parametrize("kind", ["openai", "anthropic"])
@pytest.mark.parametrize("chosen", range(6))
def test_tool_names_that_an_api_refuses_are_changed_on_the_wire_alone(kind, chosen):
    names = ["files.read", "files_read", "files/read", "3d", "x" * 70, "x" * 71]
    request = FIND._replace(tools=tuple(ToolSpec(name, "", {}) for name in names))
    with ModelServer(lambda seen: calls(seen.tools[chosen].name)) as server:
        reply = provider(kind, server).chat(request)
        provider(kind, server).chat(request._replace(messages=(*request.messages, reply.message)))
    sent = [tool.name for tool in server.requests[1].tools]
    assert len(set(sent)) == 6
    assert all(re.fullmatch(r"[A-Za-z_][\w-]{0,63}", name) for name in sent)
    assert reply.tool_calls[0].name == names[chosen]
    assert server.requests[1].messages[1].tool_calls[0].name == sent[chosen]


# Each is given a token, so that no SDK goes looking for the machine's own login.
@pytest.mark.parametrize(
    ("kind", "variable", "path"),
    [
        ("bedrock", "AWS_BEARER_TOKEN_BEDROCK", "/model/m/invoke"),
        ("vertex", "CLOUDSDK_AUTH_ACCESS_TOKEN", "/p/locations/r/publishers/anthropic/models/m:"),
        ("foundry", "ANTHROPIC_FOUNDRY_API_KEY", "/v1/messages"),
    ],
)
def test_claude_in_a_cloud(monkeypatch, kind, variable, path):
    token = "dummy-token-of-some-length"
    place = {"AWS_REGION": "r", "CLOUD_ML_REGION": "r", "ANTHROPIC_VERTEX_PROJECT_ID": "p"}
    for name, value in (place | {variable: token}).items():
        monkeypatch.setenv(name, value)
    with serving(Http(200, MESSAGE)) as server:
        assert provider(kind, server).chat(CAPPED).text == "ok"
        server.raw = lambda *_: Http(401, f"bad token {token}")
        with pytest.raises(CallFailed, match=r"bad token \[redacted\]") as failure:
            provider(kind, server).chat(CAPPED)
    assert variable in failure.value.remedy
    assert path in server.paths[0]
    assert token in json.dumps(server.headers[0])


def test_a_cloud_that_is_not_set_up_says_what_to_set(monkeypatch):
    monkeypatch.delenv("ANTHROPIC_FOUNDRY_API_KEY", raising=False)
    with ModelServer() as server, pytest.raises(CannotRun, match="cannot log in to foundry"):
        provider("foundry", server).chat(CAPPED)
