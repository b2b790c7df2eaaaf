"""Carries out a round in a real client."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from skillguard.clients.agents.adapter import Adapter, Listed
from skillguard.clients.agents.offers import safe_name
from skillguard.clients.agents.place import put
from skillguard.clients.agents.probe import Probe, Sight
from skillguard.features.loading.defusing import ENDPOINT
from skillguard.features.loading.plan import Package, Round, Shelf, Slot
from skillguard.subjects.plugins.find import CATALOGUES

_CHANGING = re.compile(r"^\s*[✘•]|^\d{4}-\d\d-\d\dT\S+ +\w+ +\S+:|(?:\S*/)?temp_local_\w+/?")


class Seen(NamedTuple):
    slot: Slot
    listed: Listed | None
    shows_descriptions: bool
    complaint: str
    package: Package | None = None
    is_crowded_out: bool = False


class Installed(NamedTuple):
    package: Package
    refusal: str
    """Empty if it did install."""
    complaint: str


class Installation:
    def __init__(self, probe: Probe, adapter: Adapter, planned: Round) -> None:
        self._probe = probe
        self._adapter = adapter
        self._round = planned
        self._tree = probe.place.plugins / "tree"
        self._packages: dict[str, Package] = {}
        """By NAME@MARKETPLACE."""
        self._refusals: dict[str, str] = {}

    def carry_out(self) -> tuple[list[Seen], list[Installed]]:
        put(self._probe.place.project, self._round.files)
        self._link_files()
        self._add_marketplaces()
        waiting = {key: one for key, one in self._packages.items() if key not in self._refusals}
        folders = {key: self._tree / one.root for key, one in waiting.items() if one.files}
        if not (folders and self._adapter.enable_plugins(self._probe.place, folders)):
            self._install(waiting)
            waiting = {}
        sight = self._probe.look()
        # Installing takes a start for each plugin, so it is kept for those that gave no sign.
        silent = {
            key: package
            for key, package in waiting.items()
            if not any(self._seen(slot, sight, package).listed for slot in package.slots)
        }
        self._install(silent)
        if any(package.slots and not self._refusals[key] for key, package in silent.items()):
            sight = self._probe.look()
        if not all(one.listed for one in self._all_seen(sight)):
            sight = sight._replace(complaints=[*sight.complaints, *self._probe.explanations()])
        return self._all_seen(sight), [
            Installed(one, self._tidy(self._refusals.get(key, "")), self._complaint(sight, key))
            for key, one in self._packages.items()
        ]

    def _all_seen(self, sight: Sight) -> list[Seen]:
        packaged = [(slot, one) for one in self._packages.values() for slot in one.slots]
        loose = [self._seen(slot, sight) for slot in self._round.slots]
        return loose + [self._seen(slot, sight, package) for slot, package in packaged]

    def _link_files(self) -> None:
        project = self._probe.place.project
        for number, file in enumerate({slot.file for slot in self._round.slots if slot.is_link}):
            # Windows may allow no links, and its checkouts then have none either.
            with suppress(OSError):
                link, target = project / f"link-{number}", project / f"target-{number}.md"
                target.write_bytes(self._round.files[file])
                link.symlink_to(target)
                link.replace(project / file)

    def _add_marketplaces(self) -> None:
        by_file: dict[str, list[Package]] = {}
        url = self._probe.url.encode()
        for package in self._round.packages:
            by_file.setdefault(package.shelf.file if package.shelf else "", []).append(package)
            put(
                self._tree,
                {p: data.replace(ENDPOINT.encode(), url) for p, data in package.files.items()},
            )
        for number, packages in enumerate(by_file.values()):
            shelf, entries = self._shelf(packages)
            name = str(shelf.fields.get("name", ""))
            is_taken = any(key.endswith(f"@{name}") for key in self._packages)
            refusal = "" if is_taken else self._add(shelf, entries)
            # Vendors keep some names for their own repositories, which a local copy is not.
            if is_taken or "reserved" in refusal:
                name = f"local-{number}"
                refusal = self._add(shelf._replace(fields={**shelf.fields, "name": name}), entries)
            for package in packages:
                key = f"{package.name if package.shelf else safe_name(package.name)}@{name}"
                self._packages[key] = package
                if refusal:
                    self._refusals[key] = refusal

    def _shelf(self, packages: Sequence[Package]) -> tuple[Shelf, list[Mapping[str, object]]]:
        """Their own marketplace, or one made for plugins that have none."""
        if shelf := packages[0].shelf:
            return shelf, [package.entry for package in packages if package.entry]
        formats = self._adapter.plugin_formats
        file = next((path for kind, path in CATALOGUES.items() if kind in formats), "none")
        entries: list[Mapping[str, object]] = [
            {"name": one.name, "source": f"./tree/{one.root}".rstrip("/")} for one in packages
        ]
        return Shelf("..", f"../{file}", {"name": "local", "owner": {"name": "local"}}), entries

    def _add(self, shelf: Shelf, entries: Sequence[Mapping[str, object]]) -> str:
        command = self._adapter.add_marketplace((self._tree / shelf.root).resolve())
        text = json.dumps({**shelf.fields, **({"plugins": entries} if entries else {})}, indent=2)
        content = text.replace(ENDPOINT, self._probe.url).encode()
        put(self._probe.place.plugins, {f"tree/{shelf.file}": content})
        return self._probe.refusal_of(command) if command else ""

    def _install(self, packages: Mapping[str, Package]) -> None:
        for key, package in packages.items():
            command = self._adapter.install_plugin(key, self._tree / package.root)
            self._refusals[key] = self._probe.refusal_of(command)

    def _seen(self, slot: Slot, sight: Sight, package: Package | None = None) -> Seen:
        folder = self._tree / package.root if package else self._probe.place.project
        file = str(folder / slot.file)

        def is_it(entry: Listed) -> bool:
            if not entry.file or entry.file in (file, os.path.realpath(file)):
                return bool(entry.file) or entry.name in slot.names
            # Some clients copy a plugin into their home.
            is_a_copy = package is not None and f"/{package.name}/" in entry.file
            return (
                is_a_copy
                and entry.file.endswith(f"/{slot.file}")
                and not entry.file.startswith(str(self._tree))
            )

        listed = next(filter(is_it, sight.listed), None)
        complaint = self._complaint(sight, slot.skill if package else slot.file)
        complaint = complaint or ("" if listed else self._complaint(sight, slot.file))
        if not package:
            complaint = complaint.replace(slot.file, slot.skill)
        has_another_cause = complaint or slot.is_link or not slot.is_shipped
        is_crowded_out = sight.is_full and not (listed or has_another_cause)
        return Seen(slot, listed, sight.shows_descriptions, complaint, package, is_crowded_out)

    def _complaint(self, sight: Sight, about: str) -> str:
        return self._tidy(next((line for line in sight.complaints if about in line), ""))

    def _tidy(self, text: str) -> str:
        """Without what differs from run to run."""
        place = self._probe.place
        for folder in (self._tree, place.project, place.home):
            text = text.replace(f"{folder}/", "").replace(str(folder), ".")
        return " ".join(_CHANGING.sub("", text).split())
