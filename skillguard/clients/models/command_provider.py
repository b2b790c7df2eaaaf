"""A program in place of an API: an agent's own CLI, or anything that answers on standard output."""

import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from skillguard.clients.models.agent_output import AgentFailed, read_reply
from skillguard.clients.models.chat import CallFailed, ChatRequest, Reply, ToolsUnsupported
from skillguard.clients.models.provider import is_scripted
from skillguard.clients.models.providers import Options
from skillguard.clients.processes import ProcessFamily, split_command
from skillguard.clients.redaction import redact
from skillguard.core.finding import quoted
from skillguard.files.storage import write_atomically


class Preset(NamedTuple):
    program: str
    arguments: str
    skills_folder: str


# Test queries say things like "drop the table", so the agents get no way to change anything.
PRESETS = {
    "claude-code": Preset(
        "claude",
        "--print --output-format stream-json --verbose --max-turns 3 --no-session-persistence "
        "--setting-sources project --strict-mcp-config --tools Skill --allowedTools Skill",
        ".claude/skills",
    ),
    "codex": Preset(
        "codex",
        "exec --json --ephemeral --skip-git-repo-check --sandbox read-only",
        ".agents/skills",
    ),
}
_PASSING = re.compile(r"overloaded|rate.?limit|\b(?:429|50[0234]|529)\b|timed? ?out", re.IGNORECASE)
_STUB_BODY = "This skill has no steps. Reply with the single word: loaded"


def create(options: Options) -> "CommandProvider":
    return CommandProvider(options.kind, options.model, options.command, options.timeout)


class CommandProvider:
    def __init__(self, kind: str, name: str, command: str | None, timeout: float = 300) -> None:
        """With a preset, `command` stands in for the program and the preset's arguments follow."""
        self._preset = PRESETS.get(kind)
        self._timeout = timeout
        self._words = _split(command or (self._preset.program if self._preset else ""))
        if self._preset:
            self._words += self._preset.arguments.split() + (["--model", name] if name else [])
            self.model = f"{kind}:{name}" if name else kind
        else:
            self.model = name or os.path.basename(self._words[0])
        self._scripted = is_scripted(name)

    @property
    def skills_folder(self) -> str | None:
        return self._preset.skills_folder if self._preset else None

    def chat(self, request: ChatRequest) -> Reply:
        if request.tools:
            raise ToolsUnsupported(
                f"{self.model} is a program, which cannot be handed tools to call",
                "Use --provider openai or anthropic for this.",
            )
        messages = request.messages
        labelled = (f"<{m.role}>\n{m.content}\n</{m.role}>" for m in messages)
        text = messages[0].content if len(messages) == 1 else "\n\n".join(labelled)
        if not self._preset:
            return self.run(text, os.getcwd())
        # An empty project, so that the repository's own instructions and hooks play no part.
        with project_with({}, "") as project:
            return self.run(text, project)

    def run(self, text: str, project: str, installed: Collection[str] = ()) -> Reply:
        """One run in the folder `project`, with `text` on standard input."""
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            output, errors = os.path.join(scratch, "output"), os.path.join(scratch, "errors")
            try:
                status = self._execute(text, project, output, errors)
                reply = read_reply(output, status, installed, bool(self._preset or installed))
            except AgentFailed as failure:
                raise self._explained(str(failure), errors) from None
        return reply._replace(scripted=reply.scripted or self._scripted)

    def _execute(self, text: str, project: str, output: str, errors: str) -> int:
        program = shutil.which(self._words[0])
        if program is None:
            raise CallFailed(
                f"the program {quoted(self._words[0])} was not found",
                "Install it, or give its path with --command.",
            )
        # Claude Code refuses to start when this says that it is running inside itself.
        environment = {name: value for name, value in os.environ.items() if name != "CLAUDECODE"}
        with open(output, "wb") as stdout, open(errors, "wb") as stderr:
            try:
                process = subprocess.Popen(
                    [os.path.abspath(program), *self._words[1:]],
                    stdin=subprocess.PIPE,
                    stdout=stdout,
                    stderr=stderr,
                    cwd=project,
                    env=environment,
                    start_new_session=True,
                )
            except OSError as error:
                raise AgentFailed(f"could not be started: {error.strerror}") from None
        question = text if text.strip() else "(empty message)"  # The CLIs refuse blank input.
        with process:
            try:
                process.communicate(question.encode(errors="replace"), self._timeout)
            except subprocess.TimeoutExpired:
                family = ProcessFamily(process.pid)
                family.note_descendants()
                family.signal(getattr(signal, "SIGKILL", signal.SIGTERM))
                raise AgentFailed(f"was still running after {self._timeout:g} s") from None
        return process.returncode

    def _explained(self, cause: str, errors: str) -> CallFailed:
        with open(errors, encoding="utf-8", errors="replace") as file:
            complaint = redact(file.read()).strip()[-300:]
        cause = redact(cause)[:400].rstrip(". ") + (
            f", saying {quoted(complaint, 300)}" if complaint else ""
        )
        return CallFailed(
            f"{self.model} {cause}",
            "Run the program by hand to see that it works and is logged in; "
            "--call-timeout gives it longer.",
            transient=bool(_PASSING.search(cause)),
        )


@contextmanager
def project_with(skills: Mapping[str, Mapping[str, str]], skills_folder: str) -> Iterator[str]:
    """A temporary project that offers these frontmatters, by folder name.

    Bodies are left out: choosing does not depend on them, and loading one can run commands.
    """
    with tempfile.TemporaryDirectory(prefix="project-", ignore_cleanup_errors=True) as project:
        for folder, fields in skills.items():
            lines = [f"{key}: {json.dumps(v, ensure_ascii=False)}" for key, v in fields.items()]
            write_atomically(
                os.path.join(project, skills_folder, folder, "SKILL.md"),
                "\n".join(["---", *lines, "---", "", _STUB_BODY, ""]),
            )
        yield project


def _split(command: str) -> list[str]:
    """Files are made absolute, since the program may run elsewhere."""
    return [
        os.path.abspath(word) if os.path.isfile(word) and re.search(r"[./\\]", word) else word
        for word in split_command(command, "--command")
    ]
