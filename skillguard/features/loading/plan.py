"""Where each skill and plugin goes in a client, and which of them can go in together."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from skillguard.clients.agents.adapter import Adapter
from skillguard.clients.agents.offers import folder_name, safe_name
from skillguard.core.skill import Skill
from skillguard.features.loading.defusing import defused, plugin_files, skill_files
from skillguard.subjects.plugins.find import Packaging, packaging
from skillguard.subjects.plugins.model import Entry, Marketplace, Plugin, holds, inside, mapping
from skillguard.workspace.workspace import Workspace


class Slot(NamedTuple):
    """A skill in the place where the client is to find it."""

    skill: str
    file: str
    """From the project; for the skill of a plugin, from the plugin."""
    names: tuple[str, ...]
    """That it may be listed under."""
    is_shipped: bool = True
    """False if its plugin lists its skills, and not this one."""
    is_link: bool = False
    """Whether the client finds a symbolic link there in the repository too."""
    is_inner: bool = False
    """Whether it lies inside another skill there."""


class Shelf(NamedTuple):
    """A marketplace, without its plugins."""

    root: str
    file: str
    fields: Mapping[str, Any]


class Package(NamedTuple):
    """A plugin, ready to be installed."""

    name: str
    path: str
    line: int
    root: str
    shelf: Shelf | None
    entry: Mapping[str, Any]
    files: Mapping[str, bytes]
    slots: Sequence[Slot]


class Round(NamedTuple):
    """One start of a client."""

    files: dict[str, bytes]
    slots: list[Slot]
    packages: list[Package]


def plan_rounds(workspace: Workspace, adapter: Adapter) -> list[Round]:
    """One, unless there are namesakes that nobody would install side by side."""
    packages = list(_packages(workspace, adapter))
    packaged = {slot.skill for package in packages for slot in package.slots}
    rounds = _Rounds()
    for package in packages:
        rounds.with_room({f"plugin {package.name}"}, package.path).packages.append(package)
    copies: dict[tuple[object, ...], tuple[Round, str]] = {}
    for skill in workspace.catalogue:
        found = skill_files(workspace.tree, skill.path)
        if skill.path in packaged or skill.path not in found:
            continue
        folder, files = _destination(skill, adapter), {}
        for path, data in found.items():
            files[f"{folder}/{posixpath.relpath(path, skill.folder or '.')}"] = data
        # Copies that are kept for several clients are one skill to each of them.
        is_link = workspace.tree.is_link(skill.path) and f"/{skill.folder}".endswith(f"/{folder}")
        identity = (below := folder.split("/", 2)[2], is_link, *found.values())
        if identity not in copies:
            chosen = rounds.with_room(
                {folder.lower(), skill.name, folder_name(skill)}, _home(skill)
            )
            chosen.files.update(files)
            copies[identity] = chosen, next(iter(files))
        chosen, file = copies[identity]
        is_inner = "/" in below and bool(workspace.owner(_home(skill)))
        chosen.slots.append(Slot(skill.path, file, (below,), is_link=is_link, is_inner=is_inner))
    wanted = set(workspace.skill_paths)
    return [
        one
        for one in rounds.all
        if any(slot.skill in wanted for slot in one.slots)
        or any(is_in_scope(workspace, package) for package in one.packages)
    ]


def is_in_scope(workspace: Workspace, package: Package) -> bool:
    skills = {slot.skill for slot in package.slots}
    return workspace.in_scope(package.path) or not skills.isdisjoint(workspace.skill_paths)


def remote_marketplaces(workspace: Workspace, adapter: Adapter) -> list[str]:
    """Those with plugins that would have to be fetched, or that lie behind a link."""
    tree, formats = workspace.tree, _formats(packaging(workspace), adapter)

    def is_elsewhere(root: str | None) -> bool:
        return root is None or not holds("", root) or (tree.exists(root) and not tree.under(root))

    return [
        marketplace.document.path
        for marketplace in packaging(workspace).marketplaces
        if marketplace.client in formats
        and workspace.in_scope(marketplace.document.path)
        and any(is_elsewhere(entry.root) for entry in marketplace.entries)
    ]


class _Rounds:
    def __init__(self) -> None:
        self.all: list[Round] = []
        self._owners: list[dict[str, str]] = []

    def with_room(self, names: set[str], owner: str) -> Round:
        """Namesakes of one owner do meet, so that the client shows which of them it drops."""
        for index, owners in enumerate(self._owners):
            if all(owners.get(name, owner) == owner for name in names):
                owners.update(dict.fromkeys(names, owner))
                return self.all[index]
        self._owners.append(dict.fromkeys(names, owner))
        self.all.append(Round({}, [], []))
        return self.all[-1]


def _home(skill: Skill) -> str:
    return posixpath.dirname(skill.folder) if skill.folder else "/"


def _destination(skill: Skill, adapter: Adapter) -> str:
    """Where it is, if the client looks there; or else where an installer would put it."""
    for folder in (adapter.skills_folder, *adapter.other_skills_folders):
        _, is_there, below = f"/{skill.folder}".rpartition(f"/{folder}/")
        if is_there:
            return f"{folder}/{below}"
    return f"{adapter.skills_folder}/{folder_name(skill)}"


def _packages(workspace: Workspace, adapter: Adapter) -> Iterator[Package]:
    found = packaging(workspace)
    formats = _formats(found, adapter)
    plugins = _plugins_for(found, formats)
    marketplaces = [one for one in found.marketplaces if one.client in formats]
    shelves = {one.document.path: _shelf(one) for one in marketplaces}
    shipped = {path for plugin in plugins for path in plugin.skills}
    for plugin in plugins:
        skills = [path for path in plugin.skills if workspace.includes(path)]
        strays = [path for path in _strays(workspace, plugin) if path not in shipped]
        shipped.update(strays)
        entry, has_a_list = plugin.entry, bool(plugin.declared("skills"))
        yield Package(
            entry.name if entry else safe_name(plugin.name),
            plugin.path,
            _line(entry) if entry and not plugin.manifest else 1,
            plugin.root,
            shelves[entry.document.path] if entry else None,
            defused(entry.fields) if entry else {},
            plugin_files(plugin, [*skills, *strays]),
            [
                _slot(workspace.skill(path), plugin, path in skills or not has_a_list)
                for path in (*skills, *strays)
            ],
        )
    for marketplace in marketplaces:
        path = marketplace.document.path
        if not isinstance(mapping(marketplace.document.value).get("plugins"), list):
            yield Package(marketplace.name or path, path, 1, "", shelves[path], {}, {}, [])
        for entry in marketplace.entries:
            if (
                entry.root is not None
                and holds("", entry.root)
                and not workspace.tree.exists(entry.root)
            ):
                fields = defused(entry.fields)
                yield Package(
                    entry.name, path, _line(entry), entry.root, shelves[path], fields, {}, []
                )


def _formats(found: Packaging, adapter: Adapter) -> tuple[str, ...]:
    present = {one.client for one in found.plugins} | {one.client for one in found.marketplaces}
    has_its_own = not present.isdisjoint(adapter.plugin_formats)
    return adapter.plugin_formats if has_its_own else adapter.borrowed_plugin_formats


def _plugins_for(found: Packaging, kinds: Sequence[str]) -> list[Plugin]:
    """Of a folder that is packaged for several clients, the most fitting form."""
    formats: dict[str, str] = {}
    for kind in kinds:
        formats = {plugin.root: kind for plugin in found.plugins if plugin.client == kind} | formats
    return [plugin for plugin in found.plugins if formats.get(plugin.root) == plugin.client]


def _strays(workspace: Workspace, plugin: Plugin) -> Iterator[str]:
    """Skills in its folder of skills that it seems not to load, and that no other skill holds."""
    for path in workspace.all_skill_paths:
        if holds(inside(plugin.root, "skills"), path):
            around = workspace.owner(posixpath.dirname(posixpath.dirname(path)))
            if around is None or posixpath.dirname(around) == plugin.root:
                yield path


def _slot(skill: Skill, plugin: Plugin, is_shipped: bool) -> Slot:
    prefixes = {plugin.name, plugin.entry.name if plugin.entry else plugin.name}
    names = sorted({f"{a}:{b}" for a in prefixes for b in (skill.name, folder_name(skill))})
    return Slot(
        skill.path, posixpath.relpath(skill.path, plugin.root or "."), tuple(names), is_shipped
    )


def _shelf(marketplace: Marketplace) -> Shelf:
    fields = mapping(defused(marketplace.document.value))
    return Shelf(marketplace.root, marketplace.document.path, fields)


def _line(entry: Entry) -> int:
    return entry.document.line("plugins", entry.position)
