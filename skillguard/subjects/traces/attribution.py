"""Decides which skills were active at each event, and which text is a skill's own."""

import re
from collections.abc import Iterable, Iterator, Sequence

from skillguard.subjects.traces import skill_files
from skillguard.subjects.traces.calls import skill_named_by
from skillguard.subjects.traces.known_skills import KnownSkills
from skillguard.subjects.traces.look_ahead import LookAhead
from skillguard.subjects.traces.model import Event, Load
from skillguard.subjects.traces.speech import skill_text

_DECLARED_NAME = re.compile(r"^(?: {0,8}\d+(?:→|\t|: ))?name: *[\"']?([^\"'\n]{1,100})", re.M)
_PARTIAL_READER = re.compile(r"\b(?:sed|head|tail)\b")
_NOT_ITS_TEXT = re.compile(
    r'Skill ".{1,200}" (?:completed|loaded)|Skill \*\*.{1,200}\*\* activated'
    r'|\{\s*"success\b.{0,200}$',
    re.S,
)
_MAX_SKILLS_READ_TOGETHER = 3


class _Agent:
    def __init__(self, inherited: tuple[str, ...]) -> None:
        self.skills = inherited
        self.prompt = ""
        self.said = ""
        self.loaded_this_turn: set[str] = set()


class Attribution:
    """A skill stays active for the rest of its conversation, as its text stays in the context."""

    def __init__(self, known: KnownSkills, path: str, assumed: Sequence[str] = ()) -> None:
        self.loads: list[Load] = []
        self.has_skill_tool = False
        """Whether the agent has a way to load a skill other than by reading it."""
        self._known = known
        self._path = path
        self._assumed = tuple(assumed)
        self._agents: dict[tuple[str, str], _Agent] = {}
        self._delegated: dict[tuple[str, str], tuple[str, ...]] = {}
        self._requested: dict[str, str] = {}
        self._partial_reads: set[str] = set()
        self._ahead = LookAhead()
        self._catalogue = ""
        self._awaiting_echo: dict[str, int] = {}
        self._folders: dict[str, str] = {}

    def attributed(self, events: Iterable[Event]) -> Iterator[Event]:
        for event in self._ahead.over(events):
            agent = self._agent(event)
            for part in self._interpreted(event, agent):
                if part.kind == "load" and not self._activate(part, agent):
                    continue
                if part.kind == "echo":
                    self._note_drift(part)
                elif part.kind == "user":
                    agent.loaded_this_turn.clear()
                yield part._replace(skills=agent.skills)

    def _agent(self, event: Event) -> _Agent:
        key = (event.session, event.agent)
        if key not in self._agents:
            main = self._agents.get((event.session, ""))
            latest = self._delegated.get((event.session, ""), main.skills if main else None)
            inherited = self._delegated.get(key, latest) if event.agent else None
            self._agents[key] = _Agent(inherited or self._assumed)
        return self._agents[key]

    def _interpreted(self, event: Event, agent: _Agent) -> Iterator[Event]:
        if event.kind in ("load", "echo"):
            text = event.text or self._ahead.echo_of(event.skill)
            yield event._replace(skill=self._identity(event.skill, "".join(event.paths[:1]), text))
        elif event.kind == "call":
            yield self._call(event, agent)
        elif event.kind == "result":
            yield from self._result(event, agent)
        elif event.kind == "outcome":
            yield event
        else:
            yield from self._speech(event, agent)

    def _call(self, call: Event, agent: _Agent) -> Event:
        if call.tool_kind == "agent":
            self._delegated[call.session, call.call_id] = agent.skills
            self._delegated[call.session, ""] = agent.skills
        elif call.tool_kind == "skill":
            self._requested[call.call_id] = skill_named_by(call)
        elif call.tool_kind == "read" and not {"limit", "offset"}.isdisjoint(call.arguments):
            self._partial_reads.add(call.call_id)
        elif call.tool_kind != "shell" and skill_files.folders_written(call):
            return call._replace(arguments={}, command="", missing=True)
        if call.tool_kind in ("agent", "write"):  # Handing on or copying a skill is not obeying it.
            arguments = {key: self._unquoted(value) for key, value in call.arguments.items()}
            return call._replace(arguments=arguments)
        return call

    def _result(self, result: Event, agent: _Agent) -> Iterator[Event]:
        requested = self._requested.pop(result.call_id, "")
        paths = skill_files.files_read(result)
        if requested and result.status == "ok":
            yield from self._skill_tool(result, requested)
        elif folders := skill_files.skill_folders(paths):
            yield from self._skill_file(result, folders, agent)
        elif skill := self._owner_of(paths, agent) or self._first_quoted(result.text):
            yield result._replace(kind="echo", skill=skill, missing=True)
        elif "SKILL.md:" in result.text:  # Lines that a search found in a skill.
            kept = (line for line in result.text.split("\n") if "SKILL.md:" not in line)
            yield result._replace(text="\n".join(kept))
        else:
            yield result

    def _skill_tool(self, result: Event, requested: str) -> Iterator[Event]:
        text = result.text
        if text.startswith("{"):  # The skill's text inside a JSON answer.
            text = re.sub(r'\\n|": ?"|",|"}', "\n", text).replace('\\"', '"')
        wrapped = skill_text(text)
        folder = "".join(wrapped.paths) if wrapped else ""
        # A skill that runs in a fork answers with the work that was done.
        is_text = wrapped or (text.strip().count("\n") > 1 and not _NOT_ITS_TEXT.match(text))
        skill = self._identity(
            requested, folder, text if is_text else self._ahead.echo_of(requested)
        )
        yield _load(result, skill)
        yield result._replace(kind="echo", skill=skill, text=text) if is_text else result

    def _skill_file(self, result: Event, folders: list[str], agent: _Agent) -> Iterator[Event]:
        declared = _DECLARED_NAME.search(result.text[:2000])
        if result.status != "ok" and not declared:
            yield result
            return
        skill, alone = "", len(folders) == 1
        for folder in folders:
            name = declared[1] if declared and alone else folder.rpartition("/")[2]
            skill = self._identity(name, folder, result.text if alone else "")
            surveying = len(folders) > _MAX_SKILLS_READ_TOGETHER or "*" in folder
            is_new = skill and skill not in agent.skills
            if is_new and not surveying and self._reads_to_use(folder, agent):
                yield _load(result, skill)._replace(paths=(folder,))
        partial = result.call_id in self._partial_reads or _PARTIAL_READER.search(result.command)
        yield result._replace(kind="echo", skill=skill, missing=result.missing or bool(partial))

    def _reads_to_use(self, folder: str, agent: _Agent) -> bool:
        """Agents also read a SKILL.md to edit it, describe it or copy its style."""
        name, request = folder.rpartition("/")[2], skill_files.work_on_a_skill(agent.prompt)
        if self._ahead.edits[name] > 0 or (request and name in request):
            return False
        is_offered = folder.startswith("/") and f"{folder}/SKILL.md" in self._catalogue
        if is_offered or skill_files.is_installed(folder):
            return True
        if any(skill_files.says_to_use(text, name) for text in (agent.prompt, agent.said)):
            return not request
        has_another_way = self.has_skill_tool or self._catalogue
        return not (
            has_another_way or request or self._ahead.any_edit or "SKILL.md" in agent.prompt
        )

    def _speech(self, event: Event, agent: _Agent) -> Iterator[Event]:
        quoted = self._known.quoted_in(event.text)
        rest = self._known.without(event.text, quoted) if quoted else event.text
        if event.kind == "user":
            agent.prompt, agent.said = rest, ""
        elif event.kind == "assistant":
            agent.said = rest
        elif event.kind == "context" and "(file: " in rest and "/SKILL.md)" in rest:
            self._catalogue = rest
        if event.kind == "user" and event.agent:  # The parent agent wrote it.
            event = event._replace(kind="context")
        given = event.kind in ("user", "context") and not (
            quoted and skill_files.work_on_a_skill(agent.prompt)
        )
        if rest or not quoted:
            yield event._replace(text=rest)
        for skill in quoted:
            if given and skill not in agent.skills:
                yield _load(event, skill)
            yield event._replace(kind="echo", skill=skill, final=False)

    def _identity(self, name: str, folder: str, text: str) -> str:
        skill = self._known.resolve(name, folder, self._path)
        skill = skill or self._known.renamed(name, text) or name.strip()
        if skill in self._known.by_path and self._known.is_a_namesake(skill, text):
            return f"{name} (a namesake)"
        if folder:
            self._folders.setdefault(skill, folder.rstrip("/").rpartition("/")[2])
        return skill

    def _owner_of(self, paths: list[str], agent: _Agent) -> str:
        """The active skill whose own reference documents `paths` are."""
        for skill in agent.skills if paths else ():
            folder = self._folders.get(skill) or skill.rpartition("/")[0].rpartition("/")[2]
            homes = (f"skills/{folder}/", f"/{folder}/references/")
            if all(p.endswith(".md") and any(home in p for home in homes) for p in paths):
                return skill
        return ""

    def _unquoted(self, value: object) -> object:
        if isinstance(value, str) and (quoted := self._known.quoted_in(value)):
            return self._known.without(value, quoted)
        return value

    def _first_quoted(self, text: str) -> str:
        return next(iter(self._known.quoted_in(text)), "")

    def _activate(self, load: Event, agent: _Agent) -> bool:
        """False for a second sign of the same load, such as the text that follows the call."""
        if not load.skill or load.skill in agent.loaded_this_turn:
            return False
        others = tuple(skill for skill in agent.skills if skill != load.skill)
        agent.skills = (*others, load.skill)
        agent.loaded_this_turn.add(load.skill)
        self._awaiting_echo[load.skill] = len(self.loads)
        self.loads.append(Load(load.skill, load.source, load.line, others[-1] if others else None))
        return True

    def _note_drift(self, echo: Event) -> None:
        if echo.skill not in self._awaiting_echo or echo.skill not in self._known.by_path:
            return
        if echo.text and (not echo.missing or echo.skill in self._known.quoted_in(echo.text)):
            index = self._awaiting_echo.pop(echo.skill)
            lines = self._known.drift(echo.skill, echo.text, partial=echo.missing)
            self.loads[index] = self.loads[index]._replace(drifted_lines=lines)


def _load(cause: Event, skill: str) -> Event:
    return Event(
        "load",
        cause.line,
        skill=skill,
        agent=cause.agent,
        session=cause.session,
        source=cause.source,
        time=cause.time,
    )
