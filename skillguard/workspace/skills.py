"""Finds and reads skills."""

import codecs
import os
import re
from collections.abc import Iterable, Mapping
from typing import Any, cast

from skillguard.core.limits import MAX_LINE_CHARACTERS, MAX_SKILL_BYTES
from skillguard.core.problems import BadFile
from skillguard.core.skill import Fault, Profile, Skill, folder_prefix
from skillguard.files.encoding import decode, detect_encoding
from skillguard.files.tree import Tree
from skillguard.workspace.frontmatter import split_frontmatter

_CLIENT_FOLDERS: Mapping[str, Profile] = {
    ".claude": "claude-code",
    ".agents": "codex",
    ".codex": "codex",
    ".github": "copilot",
    ".copilot": "copilot",
    ".cursor": "cursor",
    ".gemini": "gemini",
    ".opencode": "opencode",
}
_ROUTER_KEYS = frozenset({"domain", "role", "scope", "output-format", "triggers"})
_CLAUDE_CODE_FIELDS = frozenset(
    {"when_to_use", "argument-hint", "arguments", "disable-model-invocation", "user-invocable"}
    | {"disallowed-tools", "model", "effort", "context", "agent", "background", "hooks", "shell"}
)
_NAME_LINE = rb"""(?m)^name:[ \t]*["']?([^\r\n"'#]*)"""


def find_skills(tree: Tree, files: Iterable[str]) -> list[str]:
    """The entry files among `files`, in any letter case."""
    candidates = [path for path in files if path[-9:].lower() in ("skill.md", "/skill.md")]
    exact = {folder_prefix(path) for path in candidates if path.endswith("SKILL.md")}
    return [
        path
        for path in candidates
        if path.endswith("SKILL.md")
        or (folder_prefix(path) not in exact and _is_misspelt_entry(tree, path))
    ]


def _is_misspelt_entry(tree: Tree, path: str) -> bool:
    """Tells a skill saved as skill.md from a page of documentation about skills."""
    folders = path.split("/")[:-1]
    if folders[-2:-1] == ["skills"] and "docs" not in folders:
        return True
    name = peek_name(tree, path)
    if name is None or not folders:
        return name is not None
    # Inside another skill it is one of that skill's pages, which are opened by their path.
    is_inner = any(tree.lists("/".join([*folders[:n], "SKILL.md"])) for n in range(1, len(folders)))
    return not is_inner and (name == folders[-1] or "skills" in folders[:-1])


def peek_name(tree: Tree, path: str) -> str | None:
    """The declared name, without the cost of parsing."""
    try:
        with tree.open(path) as file:
            start = file.read(4096)
    except BadFile:
        return None
    match = re.search(_NAME_LINE, start.partition(b"\n---")[0])
    return match[1].decode(errors="replace").strip() if match else None


def read_skill(tree: Tree, path: str, profile: str | None = None) -> Skill:
    """Never raises: what went wrong is in the skill's faults."""
    try:
        return parse_skill(tree, path, tree.read_bytes(path, MAX_SKILL_BYTES), profile)
    except BadFile as problem:
        fault = Fault("unreadable", problem.line or 1, problem.cause, problem.remedy)
        return parse_skill(tree, path, b"", profile)._replace(faults=(fault,))


def parse_skill(tree: Tree, path: str, data: bytes, profile: str | None = None) -> Skill:
    folder_name = os.path.basename(path.rpartition("/")[0] or tree.root)
    text = decode(data, path)
    _refuse_long_lines(text, path)
    frontmatter, body_start, faults = split_frontmatter(text, path)
    if data.startswith(codecs.BOM_UTF8):
        faults.append(Fault("bom", 1))
    elif (encoding := detect_encoding(data[:4])) != "utf-8-sig":
        faults.append(Fault("encoding", 1, encoding.upper()))
    name = frontmatter.value.get("name")
    skill = Skill(
        path,
        _choose_profile(tree, path, frontmatter.value, profile),
        name.strip() if isinstance(name, str) and name.strip() else folder_name,
        frontmatter,
        text.encode() if faults or b"\r" in data else data,
        len(text[:body_start].encode()),
        text.count("\n", 0, body_start) + 1,
        tuple(faults),
        is_profile_chosen=profile not in (None, "auto"),
    )
    if skill.profile != "codex":
        return skill
    from skillguard.workspace.switches import forbids_implicit_use

    return skill._replace(is_explicit_only=forbids_implicit_use(tree, skill))


def _refuse_long_lines(text: str, path: str) -> None:
    if len(text) <= MAX_LINE_CHARACTERS:
        return
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > MAX_LINE_CHARACTERS:
            cause = f"a line is longer than the limit of {MAX_LINE_CHARACTERS:,} characters"
            raise BadFile(path, cause, "Move embedded data into a file of its own.", number)


def _choose_profile(tree: Tree, path: str, fields: Mapping[str, Any], asked: str | None) -> Profile:
    if asked and asked != "auto":
        return cast(Profile, asked)
    located = _profile_of_location(tree, path)
    signs = _router_signs(path, fields.get("metadata"))
    # Other collections use the router's key names too, with values of their own.
    if signs >= (1 if located in (None, "opencode") else 2):
        return "router"
    return located or ("spec" if _CLAUDE_CODE_FIELDS.isdisjoint(fields) else "claude-code")


def _profile_of_location(tree: Tree, path: str) -> Profile | None:
    folders = [*tree.root.split(os.sep)[-3:], *path.split("/")[:-1]]
    for index in range(len(folders) - 1, 0, -1):
        if folders[index] == "skills" and folders[index - 1] in _CLIENT_FOLDERS:
            return _CLIENT_FOLDERS[folders[index - 1]]
    plugin, found, _ = f"/{path}".rpartition("/skills/")
    in_plugin = found and tree.lists(f"{plugin}/.claude-plugin/plugin.json".lstrip("/"))
    return "claude-code" if in_plugin else None


def _router_signs(path: str, metadata: object) -> int:
    if not isinstance(metadata, dict) or len(_ROUTER_KEYS.intersection(metadata)) < 3:
        return 0
    from skillguard.workspace.router_settings import RouterSettings

    known, domain = RouterSettings(), metadata.get("domain")
    in_domain_folder = path.split("/")[-3:-2] == [domain]
    return (domain in known.domains or in_domain_folder) + (metadata.get("role") in known.roles)
