"""A program in place of an API: anything that answers on standard output."""

import os
import re
import shutil
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import ExitStack

from skillguard.clients.agents.child import supervise
from skillguard.clients.agents.connection import connected
from skillguard.clients.agents.environment import in_the_project
from skillguard.clients.agents.faults import last_words
from skillguard.clients.agents.find import Agent, adapter_of, client_behind
from skillguard.clients.agents.job import Job, Offer, files_in
from skillguard.clients.agents.place import fresh_place, put
from skillguard.clients.models.agent_output import AgentFailed, read_reply
from skillguard.clients.models.chat import CallFailed, ChatRequest, Reply, ToolsUnsupported
from skillguard.clients.models.provider import is_scripted
from skillguard.clients.models.providers import Options
from skillguard.clients.processes import split_command
from skillguard.clients.redaction import redact
from skillguard.core.finding import quoted

_PASSING = re.compile(r"overloaded|rate.?limit|\b(?:429|50[0234]|529)\b|timed? ?out", re.IGNORECASE)


class ProgramProvider(ABC):
    """Each call has an empty project, so that the repository is neither read nor changed."""

    model: str
    skills_folder = ""
    """Where it looks for skills, if that is known."""

    @abstractmethod
    def run(self, text: str, offers: Sequence[Offer] = (), skills_folder: str = "") -> Reply:
        """One run, with `text` on standard input and these skills in the project."""

    def chat(self, request: ChatRequest) -> Reply:
        if request.tools:
            raise ToolsUnsupported(
                f"{self.model} is a program, which cannot be handed tools to call",
                "Use --provider openai or anthropic for this.",
            )
        messages = request.messages
        labelled = (f"<{m.role}>\n{m.content}\n</{m.role}>" for m in messages)
        return self.run(messages[0].content if len(messages) == 1 else "\n\n".join(labelled))

    def explained(self, cause: str, errors: str = "") -> CallFailed:
        complaint = last_words(errors)
        saying = f", saying {quoted(complaint, 300)}" if complaint else ""
        cause = redact(cause)[:400].rstrip(". ") + saying
        return CallFailed(
            f"{self.model} {cause}",
            "Run the program by hand to see that it works and is logged in; "
            "--call-timeout gives it longer.",
            transient=bool(_PASSING.search(cause)),
        )


class CommandProvider(ProgramProvider):
    def __init__(self, options: Options) -> None:
        self._options = options
        self._words = split_program(options.command or "")
        self.model = options.model or os.path.basename(self._words[0])

    def run(self, text: str, offers: Sequence[Offer] = (), skills_folder: str = "") -> Reply:
        command, seconds = located(self._words), self._options.timeout
        question = text if text.strip() else "(empty message)"  # The CLIs refuse blank input.
        with fresh_place() as place, ExitStack() as stack:
            put(place.project, files_in(skills_folder, offers))
            environment = in_the_project(place)
            # A known client keeps the user's arguments, but not their servers and skills.
            if client := client_behind(command[0]):
                job = Job(question, access="skills", base_url=self._options.base_url)
                connection = stack.enter_context(connected(adapter_of(client), place, job))
                environment = connection.environment
            ended = supervise(command, place.project, environment, seconds, question)
        try:
            if ended.status is None:
                raise AgentFailed(f"was still running after {seconds:g} s")
            reply = read_reply(ended.output, ended.status, text, [one.name for one in offers])
        except AgentFailed as failure:
            raise self.explained(str(failure), ended.errors) from None
        scripted = reply.scripted or is_scripted(self._options.model)
        version = Agent(client, command, is_wrapped=True).version if client else ""
        return reply._replace(scripted=scripted, client=client or "", client_version=version)


def split_program(command: str) -> list[str]:
    """Files are made absolute, since the program runs elsewhere."""
    return [
        os.path.abspath(word) if os.path.isfile(word) and re.search(r"[./\\]", word) else word
        for word in split_command(command, "--command")
    ]


def located(words: Sequence[str]) -> list[str]:
    if (program := shutil.which(words[0])) is None:
        raise CallFailed(
            f"the program {quoted(words[0])} was not found",
            "Install it, or give its path with --command.",
        )
    return [os.path.abspath(program), *words[1:]]
