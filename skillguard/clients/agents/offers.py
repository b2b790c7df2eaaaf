"""A repository's skills and plugins, as they are handed to a client."""

import json
import posixpath
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

from skillguard.clients.agents.find import adapter_of
from skillguard.clients.agents.job import Offer
from skillguard.core.problems import BadFile
from skillguard.core.skill import CODEX_POLICY, IMPLICIT, MANUAL, Skill, ancestry
from skillguard.files.tree import Tree
from skillguard.subjects.plugins.find import CATALOGUES, MANIFESTS, packaging
from skillguard.subjects.plugins.model import Plugin, holds, inside
from skillguard.workspace.switches import switches_of
from skillguard.workspace.workspace import Workspace

_STUB_BODY = "This skill has no steps. Reply with the single word: loaded"
_LARGEST_FILE = 64 << 20
_TEST_FILES = frozenset({"evals.json", "eval.yaml", "eval.yml"})


def offer_of(
    workspace: Workspace,
    skill: Skill,
    client: str,
    leave_out: Collection[str] = (),
    without: bool = False,
) -> Offer | None:
    """The skill, or the plugin in which `client` would get it, less `leave_out` and test data.

    `without` gives what a baseline has: the rest of that plugin, or nothing.
    """
    tree = workspace.tree
    plugin = plugin_around(workspace, skill.path, client)
    if plugin is None or (without and plugin.skills == [skill.path]):
        return (
            None if without else Offer(folder_name(skill), files_of(tree, skill.folder, leave_out))
        )
    # Entries of a marketplace that share a folder each get only the skills that they list.
    gone = (
        [] if plugin.manifest else [s for s in workspace.catalogue if s.path not in plugin.skills]
    )
    if without:
        # Copies of the skill, kept for other clients, go too.
        gone += [other for other in workspace.catalogue if other.name == skill.name]
    leave_out = [
        *leave_out,
        *_folders(gone, kept=set(plugin.skills) - {skill.path} if without else plugin.skills),
    ]
    files = files_of(tree, plugin.root, leave_out)
    if without or plugin.manifest is None:
        files[MANIFESTS[plugin.client]] = _manifest(plugin, leave_out)
    for catalogue in CATALOGUES.values():
        files.pop(catalogue, None)
    return Offer(safe_name(plugin.name), files, is_plugin=True)


def stub_of(tree: Tree, skill: Skill, name: str) -> Offer:
    """All that decides whether it is listed and chosen. Loading the real body can run commands."""
    fields = {"name": name, "description": skill.description, "when_to_use": skill.when_to_use}
    switches = {"paths": skill.fields.get("paths"), MANUAL: skill.is_manual}
    lines = [
        f"{key}: {json.dumps(value, ensure_ascii=False, default=str)}"
        for key, value in (fields | switches).items()
        if value
    ]
    files = {
        "SKILL.md": "\n".join(["---", *lines, "---", "", _STUB_BODY, ""]).encode(errors="replace")
    }
    if IMPLICIT in switches_of(tree, skill):
        files[CODEX_POLICY] = f"policy:\n  {IMPLICIT}: false\n".encode()
    return Offer(name, files)


def plugin_around(workspace: Workspace, path: str, client: str) -> Plugin | None:
    """The plugin through which `client` loads the skill at `path`."""
    plugins = packaging(workspace).plugins
    fitting = (
        plugin
        for kind in adapter_of(client).plugin_formats
        for plugin in plugins
        if plugin.client == kind and holds(plugin.root, path) and path in plugin.skills
    )
    return next(fitting, None)


def folder_name(skill: Skill) -> str:
    return posixpath.basename(skill.folder) or safe_name(skill.name)


def files_of(tree: Tree, folder: str, leave_out: Collection[str] = ()) -> dict[str, bytes]:
    """By their path from `folder`. A link gives its target, unless that is outside or left out."""
    files = {}
    for path, source in _sources(tree, folder):
        relative = _relative(path, folder)
        if not any(
            _is_test_data(tree, one, folder) or _is_in(one, leave_out) for one in {path, source}
        ):
            with suppress(BadFile):
                files[relative] = tree.read_bytes(source, _LARGEST_FILE)
    return files


def _sources(tree: Tree, folder: str, depth: int = 0) -> Iterator[tuple[str, str]]:
    """Each path, and the path of the file that it stands for."""
    for path in tree.under(folder):
        try:
            target = tree.follow(path) if tree.is_link(path) else path
        except BadFile:
            continue
        if target == path or not tree.under(target):
            yield path, target
        elif depth < 3 and not holds(target, path):
            for inner, source in _sources(tree, target, depth + 1):
                yield f"{path}/{_relative(inner, target)}", source


def _is_test_data(tree: Tree, path: str, folder: str) -> bool:
    """What lies in the `evals` of the folder or of a skill. A skill may itself be called so."""
    for above in ancestry(path):
        parent, _, name = above.rpartition("/")
        if name == "evals" or (above == path and name.lower() in _TEST_FILES):
            is_a_skill = tree.lists(f"{above}/SKILL.md") and parent != folder
            if not is_a_skill and (parent == folder or tree.lists(inside(parent, "SKILL.md"))):
                return True
    return False


def _folders(skills: Iterable[Skill], kept: Collection[str]) -> Iterator[str]:
    """Their folders, but those inside a skill that stays. Of one around it, the SKILL.md alone."""
    for skill in skills:
        if any(holds(skill.folder, path) for path in kept):
            yield skill.path
        elif not any(holds(posixpath.dirname(path), skill.path) for path in kept):
            yield skill.folder


def _manifest(plugin: Plugin, gone: Collection[str]) -> bytes:
    """One that needs no marketplace, and names no skill that was left out."""
    fields = {**(plugin.entry.fields if plugin.entry else {}), **plugin.fields, "name": plugin.name}
    for key in ("source", "strict", "category", "tags", "policy"):
        fields.pop(key, None)
    if "skills" in fields:
        kept = (path for path in plugin.declared("skills") if not _is_in(path, gone))
        fields["skills"] = [f"./{_relative(path, plugin.root)}" for path in kept]
    return json.dumps(fields, indent=2, default=str).encode()


def _is_in(path: str, places: Collection[str]) -> bool:
    return any(holds(place.rstrip("/"), path) for place in places if place)


def _relative(path: str, folder: str) -> str:
    return posixpath.relpath(path, folder or ".")


def safe_name(name: str) -> str:
    return "".join(c if c.isalnum() or c in "-_." else "-" for c in name).strip(".") or "skill"
