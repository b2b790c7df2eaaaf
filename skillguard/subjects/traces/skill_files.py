"""Calls that touch a SKILL.md. Reading one may be using the skill, or working on it."""

import re
from collections.abc import Iterable

from skillguard.subjects.traces.model import Event

_READER = re.compile(r"(?:^|[\s;&|(])(?:cat|sed|head|tail|nl|bat|less|more|type|Get-Content)\s")
_WRITER = re.compile(r"\bsed\s+-\w*i|(?:>|\btee\s)\s*[^\s>]{0,300}SKILL\.md")
_WORD = re.compile(r"\"[^\"\n]{1,400}\"|'[^'\n]{1,400}'|[^\s'\";&|()<>]+")
_INSTALLED = re.compile(
    r"(?:^|/)\.(?:claude|agents?|codex|gemini|cursor|opencode|github|copilot|config/\w+)"
    r"/(?:skills?|plugins|superpowers|extensions)/"
)
_WORK_ON_A_SKILL = re.compile(
    r"(?<!not )(?<!n't )(?<![\w$/:-])"
    r"(?:edit|update|improve|rewrite|review|document|fix|lint|audit|translate|summari[sz]e) "
    r"(?:(?!\b(?:use|using|with|follow|following|per|via|read|see)\b)[^\n]){0,80}?"
    r"(?:\bskills?\b(?!/)|SKILL\.md)",
    re.I,
)


def files_read(event: Event) -> list[str]:
    """The paths that a call, or the call of a result, shows the content of."""
    if event.tool_kind == "read":
        return [path.replace("\\", "/") for path in event.paths]
    if ".md" in event.command and _READER.search(event.command):
        return [] if _WRITER.search(event.command) else _markdown_paths(event.command)
    return []


def skill_folders(paths: Iterable[str]) -> list[str]:
    parts = (path.replace("\\", "/").rpartition("/") for path in paths)
    return list(dict.fromkeys(folder for folder, _, name in parts if name.lower() == "skill.md"))


def folders_written(event: Event) -> list[str]:
    if event.kind == "call" and event.tool_kind in ("write", "edit"):
        return skill_folders(event.paths)
    if event.kind == "call" and "SKILL.md" in event.command and _WRITER.search(event.command):
        return skill_folders(_markdown_paths(event.command))
    return []


def is_installed(folder: str) -> bool:
    return bool(_INSTALLED.search(folder + "/"))


def work_on_a_skill(prompt: str) -> str:
    """The words of a prompt that ask to change or describe a skill, if any do."""
    request = _WORK_ON_A_SKILL.search(prompt[:2000])
    return request[0] if request else ""


def says_to_use(text: str, name: str) -> bool:
    """Whether a prompt asks for this skill, or the agent announces that it follows it."""
    cue = r"(?:\$|\b(?:us(?:e|ing)|follow\w*|load\w*|apply\w*)\b[^.\n]{0,40}?)"
    return bool(name and re.search(cue + re.escape(name), text[:2000], re.I))


def _markdown_paths(command: str) -> list[str]:
    words = (word.strip("'\"").replace("\\", "/") for word in _WORD.findall(command[:20_000]))
    return [word for word in words if word.endswith(".md")]
