"""Asks a model, or a real agent, which skills it would load for a query."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from skillguard.clients.agents.offers import stub_of
from skillguard.clients.models.calls import RESUME, Calls
from skillguard.clients.models.chat import (
    CallFailed,
    ChatRequest,
    Message,
    Rejected,
    Reply,
    ToolSpec,
    ToolsUnsupported,
    Unanswered,
    prompt,
)
from skillguard.clients.models.command_provider import ProgramProvider
from skillguard.clients.models.json_reply import extract_json
from skillguard.clients.models.provider import Provider
from skillguard.clients.redaction import redact
from skillguard.core.finding import quoted
from skillguard.core.skill import Skill
from skillguard.features.triggers.listing import listing
from skillguard.text.templating import render_template
from skillguard.workspace.workspace import Workspace

_SKILL_TOOL = ToolSpec(
    "Skill",
    "Loads one of the available skills.",
    {
        "type": "object",
        "properties": {"skill": {"type": "string", "description": "The skill's name."}},
        "required": ["skill"],
    },
)
_ASK_AGAIN = (
    'Which skill would you load for my message above? Reply with JSON alone: {"skill": "NAME"}, '
    'with a name from the list, or {"skill": "none"}.'
)
_NONE = re.compile(r"(?:none|null|n/a)$|none[.,:;]? ?(?:[-–—(]|$)|none[.,:;]|none of |no skill")
# A model that ignores the instruction and answers in full is cut short; one that reasons is not.
_TOKENS_TO_ANSWER, _TOKENS_TO_REASON = 80, 4096
_LARGEST_ENUM = 250


class NoChoice(CallFailed):
    """This query got no answer, though others may."""


class Choice(NamedTuple):
    names: tuple[str, ...]
    scripted: bool
    client: str = ""
    client_version: str = ""


def chooser(
    provider: Provider, calls: Calls, workspace: Workspace, skills_folder: str | None = None
) -> Callable[[str], Choice]:
    """Each use makes one planned call. `skills_folder` is where a program looks for skills."""
    if not (isinstance(provider, ProgramProvider) and (skills_folder or provider.skills_folder)):
        shown = [skill for skill in workspace.catalogue if skill.model_invocable]
        return _ModelChooser(provider, calls, shown).choose
    names, stubs = {}, []
    for skill in workspace.catalogue:
        folder = re.sub(r"[^\w-]", "-", skill.name)[:100] or "skill"
        while folder in names:
            folder += "-2"
        stubs.append(stub_of(workspace.tree, skill, folder))
        names[folder] = skill.name

    def choose(query: str) -> Choice:
        reply = calls.make(lambda: provider.run(query, stubs, skills_folder or ""))
        if reply.unfinished and not reply.loaded_skills:
            calls.left_unfinished(reply)
            raise Unanswered(None)
        # The agent's built-in skills are kept too: losing a query to one is worth knowing.
        loaded = {names.get(name.rpartition(":")[2], name) for name in reply.loaded_skills}
        return Choice(tuple(sorted(loaded)), reply.scripted, reply.client, reply.client_version)

    return choose


def catalogue_prompt(catalogue: Iterable[Skill]) -> str:
    entries = sorted(listing(catalogue), key=lambda entry: (entry.name, entry.text))
    return render_template("prompts/choose_skill.j2", listing=entries)


class _ModelChooser:
    def __init__(self, provider: Provider, calls: Calls, shown: Sequence[Skill]) -> None:
        self._provider = provider
        self._calls = calls
        self._system = catalogue_prompt(shown)
        self._names = {_plain(skill.name): skill.name for skill in shown}
        self._tools: tuple[ToolSpec, ...] = (_SKILL_TOOL,)
        self._max_tokens = _TOKENS_TO_ANSWER

    def choose(self, query: str) -> Choice:
        """Only an explicit "none" counts as not firing: some servers drop tools in silence."""
        messages = prompt(query, self._system)
        reply = self._reply(lambda: self._ask(messages), query, _was_still_reasoning)
        names = self._read(reply)
        if names is None and not _is_no_answer(reply):
            self._calls.plan(1)
            first = reply
            reply = self._reply(
                lambda: self._provider.chat(self._insisting(messages, first)), query, _was_cut
            )
            names = self._read(reply)
        if names is None and reply.unfinished:
            self._calls.left_unfinished(reply)
            raise Unanswered(None)
        if names is None:
            raise NoChoice(
                f"asked twice about {quoted(redact(query))}, {self._provider.model} named neither "
                f"a skill nor `none`; it said {quoted(redact(reply.text), 120)}",
                f"Use a model that follows instructions. {RESUME}",
            )
        return Choice(tuple(sorted(set(names))), reply.scripted)

    def _reply(
        self, attempt: Callable[[], Reply], query: str, needs_room: Callable[[Reply], bool]
    ) -> Reply:
        try:
            reply = self._calls.make(attempt)
            if needs_room(reply) and not self._calls.limits.fixed_cap:
                self._max_tokens = _TOKENS_TO_REASON
                self._calls.plan(1)
                reply = self._calls.make(attempt)
        except Rejected as rejected:
            cause = f"asked about {quoted(redact(query))}, {rejected.cause}"
            raise NoChoice(cause, rejected.remedy) from None
        return reply

    def _ask(self, messages: tuple[Message, ...]) -> Reply:
        request = ChatRequest(messages, self._tools, {"max_tokens": self._max_tokens})
        try:
            return self._provider.chat(request)
        except ToolsUnsupported:
            self._tools = ()
            if not isinstance(self._provider, ProgramProvider):
                self._calls.note(
                    f"{self._provider.model} takes no tools, so it was asked to name the skill "
                    "in words. An agent that calls a tool may choose differently."
                )
            return self._provider.chat(request._replace(tools=()))

    def _insisting(self, messages: tuple[Message, ...], reply: Reply) -> ChatRequest:
        options = [*sorted(self._names.values()), "none"]
        schema = {
            "type": "object",
            "properties": {"skill": {"type": "string", "enum": options}},
            "required": ["skill"],
            "additionalProperties": False,
        }
        turns = Message("assistant", reply.text[:200] or "…"), Message("user", _ASK_AGAIN)
        parameters = {
            "max_tokens": self._max_tokens,
            "json": len(options) > _LARGEST_ENUM or schema,
        }
        return ChatRequest((*messages, *turns), (), parameters)

    def _read(self, reply: Reply) -> list[str] | None:
        """None when the reply is no answer: cut off, prose, or a name that is not on the list."""
        written: list[object] = [
            call.arguments.get("skill", call.arguments.get("name")) for call in reply.tool_calls
        ]
        written = [name or "?" for name in written] or list(reply.loaded_skills)
        if not written:
            if reply.unfinished:
                return None
            written = _written_in(reply.text)
        plain = [_plain(str(name)) for name in written]
        if any(name not in self._names and not _NONE.match(name) for name in plain):
            return None
        return [self._names[name] for name in plain if name in self._names]


def _is_no_answer(reply: Reply) -> bool:
    """Prose that runs past the cap is different: it can be followed up."""
    return reply.finish == "refusal" or _was_still_reasoning(reply)


def _was_cut(reply: Reply) -> bool:
    return reply.finish == "length"


def _was_still_reasoning(reply: Reply) -> bool:
    return _was_cut(reply) and (not reply.text.strip() or "<think" in reply.text)


def _written_in(text: str) -> list[object]:
    if found := extract_json(text, repair=False):
        fields = found.value.get("arguments", found.value)
        for key in ("skill", "skills", "name") if isinstance(fields, dict) else ():
            if key in fields:
                return fields[key] if isinstance(fields[key], list) else [fields[key]]
    return [text.rpartition("</think>")[2].strip().partition("\n")[0]]


def _plain(name: str) -> str:
    return name.strip(" \t\r\n`'\"*./").casefold()
