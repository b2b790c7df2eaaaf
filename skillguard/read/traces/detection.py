"""Which format a record is in, and whether it says how the task went."""

from skillguard.model.trace import Event
from skillguard.read.traces.anthropic import AnthropicMessages
from skillguard.read.traces.atif import Atif
from skillguard.read.traces.claude import ClaudeCode
from skillguard.read.traces.codex import CodexRollout
from skillguard.read.traces.codex_exec import CodexExec
from skillguard.read.traces.fields import mapping
from skillguard.read.traces.format import Format, Json
from skillguard.read.traces.gemini import GeminiSession
from skillguard.read.traces.gemini_stream import GeminiStream
from skillguard.read.traces.hooks import HookPayloads
from skillguard.read.traces.native import Native
from skillguard.read.traces.openai import OpenAIChat
from skillguard.read.traces.opencode import Opencode
from skillguard.read.traces.otel import OpenTelemetry

# The formats with the fewest marks of their own come last.
_FORMATS: tuple[type[Format], ...] = (
    Native,
    ClaudeCode,
    CodexRollout,
    CodexExec,
    HookPayloads,
    Opencode,
    GeminiStream,
    GeminiSession,
    Atif,
    OpenTelemetry,
    AnthropicMessages,
    OpenAIChat,
)
_OUTCOME_KEYS = ("reward", "resolved", "passed", "success")
_OUTCOME_HOLDERS = ("final_metrics", "extra", "info", "metadata", "verifier_result", "rewards")


def format_of(record: Json) -> type[Format] | None:
    return next((kind for kind in _FORMATS if kind.recognises(record)), None)


def outcome_in(wrapper: Json, depth: int = 3) -> Event | None:
    """A benchmark's verdict, which harnesses put beside the messages."""
    for key in _OUTCOME_KEYS:
        if isinstance(value := wrapper.get(key), int | float):
            return Event("outcome", status="ok" if value >= 1 else "error")
    holders = (mapping(wrapper.get(key)) for key in _OUTCOME_HOLDERS if depth)
    return next(filter(None, (outcome_in(inner, depth - 1) for inner in holders if inner)), None)
