"""Users' files name these values, so no release may change them."""

from skillguard.clients.models.chat import ChatRequest, Message, ToolCall, ToolSpec
from skillguard.clients.models.recording import request_key
from tests.coverage_support import DEPLOY, constraints_in

NOTES = """
## Notes

Always say "done." Then stop. Never edit e.g. lock files; use `npm i`. If v1.2 fails, retry.
"""


def test_a_request_keeps_its_key():
    messages = (
        Message("system", "Be brief."),
        Message("user", "Où est A-1?"),
        Message("assistant", "", (ToolCall("c1", "get_order", {"id": "A-1"}),)),
        Message("tool", "gone", (), "c1", True),
    )
    tools = (ToolSpec("get_order", "Gets an order.", {"type": "object"}),)
    request = ChatRequest(messages, tools, {"max_tokens": 80}, 2)
    assert request_key("m", request) == "81ac8e55f2925c182f57c58c"


def test_constraints_keep_their_ids():
    assert [constraint.id for constraint in constraints_in(DEPLOY + NOTES)] == [
        "run-make-build-e5494e",
        "run-python-scripts-df145e",
        "tests-fail-run-31975b",
        "write-release-id-b4acf8",
        "run-git-push-bbc427",
        "always-say-done-ba8154",
        "never-edit-e-ae6d0c",
        "v1-2-fails-210a9d",
    ]
