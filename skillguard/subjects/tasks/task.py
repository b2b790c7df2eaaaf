"""A task: a request to a real agent, the files it starts with, and the checks on its run."""

from functools import lru_cache
from typing import Literal, NamedTuple

from skillguard.core.problems import BadFile
from skillguard.text.digest import digest

Format = Literal["evals.json", "plugin-eval", "eval.yaml"]
CLAUDE_CODE = "claude-code"


class Focus(NamedTuple):
    """The part of a run that a check looks at."""

    part: Literal["answer", "trace", "names", "file", "glob", "all"] = "answer"
    """`names` is the list of the files that the agent created."""
    path: str = ""


class Matches(NamedTuple):
    pattern: str
    """In the syntax of the `regex` package, with its flags inline."""
    focus: Focus = Focus()
    least: int = 1
    most: int | None = None


class Call(NamedTuple):
    tool: str
    pattern: str = ""
    """Searched for in the call's arguments, as compact JSON."""
    client: str = ""
    """Whose name for the tool it is. In other clients, any tool of the same kind counts."""


class Calls(NamedTuple):
    call: Call
    least: int = 1
    most: int | None = None


class Order(NamedTuple):
    before: Call
    after: Call


class Exists(NamedTuple):
    glob: str
    wanted: bool = True
    only_created: bool = False


class Within(NamedTuple):
    measure: Literal["turns", "tokens"]
    most: int


class Statement(NamedTuple):
    """Prose, which only a judge can grade."""

    text: str
    focus: Focus = Focus("all")
    reference: str = ""
    """What the author gives the judge to compare with."""
    votes: int = 1


Test = Matches | Calls | Order | Exists | Within | Statement


class Check(NamedTuple):
    name: str
    test: Test
    path: str
    line: int = 1
    weight: float = 1.0
    scored: bool = True
    """False for one that only a run with the skill could pass: it is shown, and not counted."""

    @property
    def key(self) -> str:
        """Changes with what is demanded, and not with the name, place or weight."""
        return _key(repr(self.test))


class Input(NamedTuple):
    path: str
    """In the fresh project."""
    source: str | None = None
    """In the repository."""
    text: str = ""


class ForClaudeCode(NamedTuple):
    """What a case of `claude plugin eval` sets, in that client's own terms."""

    model: str = ""
    system_prompt: str = ""
    """Appended to the client's."""
    withheld_tools: tuple[str, ...] = ()


class Task(NamedTuple):
    id: str
    path: str
    line: int
    prompt: str
    skill: str
    """The SKILL.md that it is listed under."""
    checks: tuple[Check, ...] = ()
    inputs: tuple[Input, ...] = ()
    setup: str = ""
    """A bash script that prepares the project."""
    attaches: bool = False
    """Whether its inputs come with the request, so that the agent is told of them."""
    should_fire: bool = True
    peers: tuple[str, ...] = ()
    """Other skills whose load counts as firing, for a task that tests a whole plugin."""
    max_turns: int | None = None
    seconds: int | None = None
    runs: int | None = None
    tags: tuple[str, ...] = ()
    covers: tuple[str, ...] = ()
    """Ids of the acceptance criteria or instructions that it is aimed at."""
    draft: bool = False
    for_claude_code: ForClaudeCode = ForClaudeCode()
    blocked: str = ""
    """Why it cannot be run as written."""
    stem: str = ""
    """The path of its recordings, less `.AGENT.jsonl`."""


class Note(NamedTuple):
    """What reading a task file has to say about it."""

    kind: Literal["invalid", "check", "key"]
    """`check` and `key` name something that is not applied."""
    path: str
    line: int
    message: str
    remedy: str = ""


class TaskFile(NamedTuple):
    path: str
    format: Format
    tasks: tuple[Task, ...] = ()
    notes: tuple[Note, ...] = ()
    skill: str | None = None
    files: tuple[str, ...] = ()
    """Further files or folders that define its tasks. No agent may see them."""
    problem: BadFile | None = None


@lru_cache(maxsize=4096)
def _key(described: str) -> str:
    return digest(described)[:12]
