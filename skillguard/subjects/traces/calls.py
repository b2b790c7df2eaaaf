"""What a tool call is, whatever its agent calls the tool and its arguments."""

import re
import shlex
from collections.abc import Mapping
from typing import Any

from skillguard.subjects.traces.fields import first_string, mappings, string
from skillguard.subjects.traces.model import Event, ToolKind

_NAMES: dict[ToolKind, str] = {
    "shell": "bash shell sh powershell terminal exec execcommand shellcommand localshell"
    " runshellcommand runcommand runterminalcmd runinterminal executebash executecommand"
    " bashcommand commandexecution containerexec runshell runbash",
    "read": "read readfile readmanyfiles readtextfile fileread view viewfile viewimage open"
    " openfile cat notebookread",
    "write": "write writefile filewrite create createfile writetofile savefile",
    "edit": "edit multiedit editfile replace strreplace applypatch patch filechange insert"
    " notebookedit strreplaceeditor strreplacebasededittool texteditor replaceinfile",
    "search": "grep glob ls list listdir listdirectory listfiles find findfile searchfile"
    " searchfiles searchdir searchfilecontent grepsearch filesearch codebasesearch",
    "web": "webfetch websearch fetch googlewebsearch fetchurl",
    "agent": "task agent delegate spawnagent subagent delegatetoagent invokeagent",
    "skill": "skill skills loadskill activateskill useskill invokeskill readskill"
    " getskillinstructions",
    "ask": "askuserquestion askuser question requestuserinput askfollowupquestion",
    "plan": "todowrite todoread todolist writetodos updateplan taskcreate taskupdate"
    " enterplanmode exitplanmode",
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split()}
_EDITOR_COMMANDS: dict[str, ToolKind] = {"view": "read", "create": "write"}
_PATH_KEYS = (
    *("file_path", "filePath", "path", "absolute_path", "notebook_path", "target_file"),
    *("filename", "file_name", "file", "dir_path", "paths"),
)
_PATCHED_FILE = re.compile(r"^\*\*\* (Add File|Update File|Delete File|Move to): (.+)$", re.M)
_SHELL_WRAPPER = re.compile(r"(?:\S*/)?(?:ba|z|da)?sh -l?c ")


def described(call: Event) -> Event:
    """`call` with its kind, command and paths worked out from its name and arguments."""
    arguments = call.arguments
    kind = call.tool_kind or _kind(call.tool, arguments)
    command = call.command or (_command(arguments) if kind == "shell" else "")
    paths = call.paths
    if not paths and kind in ("read", "write", "edit", "search"):
        paths = _paths(arguments)
    if not paths and (kind == "edit" or command.startswith("apply_patch")):
        patch = command or first_string(arguments, "input", "patch", "patchText", "command")
        changes = _PATCHED_FILE.findall(patch)
        paths = tuple(path.strip() for _, path in changes)
        if changes:
            kind = "write" if all(verb == "Add File" for verb, _ in changes) else "edit"
    return call._replace(tool_kind=kind, command=command, paths=paths)


def skill_named_by(call: Event) -> str:
    name = first_string(call.arguments, "skill", "skill_name", "skillName", "name", "command")
    return (name or first_string(call.arguments, "skill_id", "input")).strip().lstrip("/$")


def _kind(tool: str, arguments: Mapping[str, Any]) -> ToolKind:
    kind = _KINDS.get(re.sub(r"[\W_]", "", tool.removeprefix("functions.")).lower(), "other")
    if kind == "edit":
        return _EDITOR_COMMANDS.get(string(arguments.get("command")), kind)
    return kind


def _command(arguments: Mapping[str, Any]) -> str:
    keys = ("command", "cmd", "commands", "keystrokes", "script", "input")
    given = next(filter(None, map(arguments.get, keys)), "")
    if isinstance(given, list):
        parts = [string(part) for part in given]
        given = "\n".join(parts) if "commands" in arguments else shlex.join(parts)
    command = string(given).strip()
    if _SHELL_WRAPPER.match(command) and len(command) < 100_000:
        try:
            words = shlex.split(command)
        except ValueError:
            return command
        return words[2] if len(words) == 3 else command
    return command


def _paths(arguments: Mapping[str, Any]) -> tuple[str, ...]:
    found = [change.get("path") for change in mappings(arguments.get("changes"))]
    for key in _PATH_KEYS:
        value = arguments.get(key)
        found += value if isinstance(value, list) else [value]
    return tuple(path for path in found if path and isinstance(path, str))
