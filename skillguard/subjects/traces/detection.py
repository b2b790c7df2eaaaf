"""Which format a record is in, and whether it says how the task went."""

from skillguard.subjects.traces.anthropic import AnthropicMessages
from skillguard.subjects.traces.atif import Atif
from skillguard.subjects.traces.claude import ClaudeCode
from skillguard.subjects.traces.codex import CodexRollout
from skillguard.subjects.traces.codex_exec import CodexExec
from skillguard.subjects.traces.copilot import Copilot
from skillguard.subjects.traces.fields import mapping
from skillguard.subjects.traces.format import Format, Json
from skillguard.subjects.traces.gemini import GeminiSession
from skillguard.subjects.traces.gemini_stream import GeminiStream
from skillguard.subjects.traces.hooks import HookPayloads
from skillguard.subjects.traces.model import Event
from skillguard.subjects.traces.native import Native
from skillguard.subjects.traces.openai import OpenAIChat
from skillguard.subjects.traces.opencode import Opencode
from skillguard.subjects.traces.otel import OpenTelemetry

# The formats with the fewest marks of their own come last.
_FORMATS: tuple[type[Format], ...] = (
    Native,
    ClaudeCode,
    CodexRollout,
    CodexExec,
    Copilot,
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
