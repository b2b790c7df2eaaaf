"""A repository's skills and plugins, as they are handed to a client."""

import posixpath
from collections.abc import Collection, Iterator
from contextlib import suppress

from skillguard.clients.agents.find import adapter_of
from skillguard.clients.agents.job import Offer
from skillguard.core.problems import BadFile
from skillguard.core.skill import Skill, ancestry
from skillguard.files.tree import Tree
from skillguard.subjects.plugins.find import CATALOGUES, MANIFESTS, packaging
from skillguard.subjects.plugins.model import Plugin, holds, inside
from skillguard.workspace.workspace import Workspace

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
        return None if without else Offer(folder_name(skill), files_of(tree, skill.folder, leave_out))
    if without:
        # Other clients often get a copy of the same skill in another folder of the plugin.
        copies = (other for other in workspace.catalogue if other.name == skill.name)
        own = [one.path if holds(one.folder, plugin.root) else one.folder for one in copies]
        leave_out = [*leave_out, *own]
    files = files_of(tree, plugin.root, leave_out)
    if plugin.manifest is None:
        files[MANIFESTS[plugin.client]] = _manifest_from_entry(plugin, files, leave_out)
    elif without:
        files[_relative(plugin.path, plugin.root)] = _manifest_from_entry(plugin, files, leave_out)
    for catalogue in CATALOGUES.values():
        files.pop(catalogue, None)
    return Offer(_safe(plugin.name), files, is_plugin=True)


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
    return posixpath.basename(skill.folder) or _safe(skill.name)


def files_of(tree: Tree, folder: str, leave_out: Collection[str] = ()) -> dict[str, bytes]:
    """By their path from `folder`. A link gives its target, unless that is outside or left out."""
    files = {}
    for path, source in _sources(tree, folder):
        relative = _relative(path, folder)
        if not any(_is_test_data(tree, one, folder) or _is_in(one, leave_out) for one in {path, source}):
            with suppress(BadFile):
                files[relative] = tree.read_bytes(source, _LARGEST_FILE)
    return files


def _sources(tree: Tree, folder: str, depth: int = 0) -> Iterator[tuple[str, str]]:
    """Each path, and the path of the file that it stands for."""
    for path in tree.under(folder):
        target = _target(tree, path) if tree.is_link(path) else path
        if target is None:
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


def _manifest_from_entry(plugin: Plugin, files: dict[str, bytes], gone: Collection[str]) -> bytes:
    """A manifest that needs no marketplace, and names no skill that was left out."""
    import json

    fields = {**(plugin.entry.fields if plugin.entry else {}), **plugin.fields, "name": plugin.name}
    for key in ("source", "strict", "category", "tags"):
        fields.pop(key, None)
    if "skills" in fields:
        kept = (path for path in plugin.declared("skills") if not _is_in(path, gone))
        fields["skills"] = [f"./{_relative(path, plugin.root)}" for path in kept]
    # Entries that share a folder each get only their own skills.
    for path in [name for name in files if name.endswith("/SKILL.md")]:
        if path.startswith("skills/") and path.count("/") == 2 and inside(plugin.root, path) not in plugin.skills:
            for name in [name for name in files if holds(posixpath.dirname(path), name)]:
                del files[name]
    return json.dumps(fields, indent=2, default=str).encode()


def _is_in(path: str, places: Collection[str]) -> bool:
    return any(holds(place.rstrip("/"), path) for place in places if place)


def _relative(path: str, folder: str) -> str:
    return posixpath.relpath(path, folder or ".")


def _safe(name: str) -> str:
    return "".join(c if c.isalnum() or c in "-_." else "-" for c in name).strip(".") or "skill"
