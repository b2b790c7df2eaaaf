"""The scripted model, read by the vendors' own SDKs."""

import os

import anthropic
import openai
import pytest

from skillguard.clients.agents.scripted import play, say, scripted_model, shell
from skillguard.clients.agents.wire import Turn

QUESTION = [{"role": "user", "content": "List the files."}]


def test_a_move_uses_the_tool_on_offer_and_the_next_follows_its_result():
    tools = [{"name": "Bash", "input_schema": {"type": "object"}}]
    with scripted_model(play(shell("ls"), say("Done."))) as endpoint:
        client = anthropic.Anthropic(base_url=endpoint.url, api_key="dummy")
        ask = {"model": "scripted", "max_tokens": 9, "tools": tools}
        with client.messages.stream(messages=QUESTION, **ask) as stream:
            [call] = stream.get_final_message().content
        result = {"role": "user", "content": [{"type": "tool_result", "tool_use_id": call.id}]}
        [answer] = client.messages.create(messages=[*QUESTION, result], **ask).content
    assert (call.name, call.input["command"], answer.text) == ("Bash", "ls", "Done.")
    assert [request.results for request in endpoint.requests] == [0, 1]


def test_openai_apis_carry_text_cut_offs_and_errors():
    turns = iter([say("One."), Turn("Tw", cut_off=True), Turn(status=429)])
    with scripted_model(lambda request: next(turns)) as endpoint:
        client = openai.OpenAI(base_url=f"{endpoint.url}/v1", api_key="dummy", max_retries=0)
        assert client.responses.create(model="scripted", input="Count.").output_text == "One."
        [chunk] = client.chat.completions.create(model="scripted", messages=QUESTION, stream=True)
        assert (chunk.choices[0].delta.content, chunk.choices[0].finish_reason) == ("Tw", "length")
        with pytest.raises(openai.RateLimitError):
            client.responses.create(model="scripted", input="Count.")


def test_real_clients_are_given_no_route_and_no_home(real_clients):
    with open("/proc/thread-self/net/route", encoding="ascii") as routes:
        assert routes.readlines()[1:] == []
    assert os.listdir(os.environ["HOME"]) == []
