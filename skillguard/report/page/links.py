"""Where each name and place on the page leads."""

import re
from collections import Counter

from skillguard.core.blocks import Place
from skillguard.engine.report_shape import Report
from skillguard.files.origin import Origin


class Links:
    def __init__(self, report: Report, origin: Origin) -> None:
        self.origin = origin
        self._taken: set[str] = set()
        skills = report["skills"]
        self.skills = {skill["path"]: self.anchor("skill", skill["name"]) for skill in skills}
        self.rules = {rule: self.anchor("rule", rule) for rule in report["rules"]}
        self.names = {skill["path"]: skill["name"] for skill in skills}
        uses = Counter(self.names.values())
        self._paths = {name: path for path, name in self.names.items() if uses[name] == 1}
        self._folders = {path.rpartition("/")[0]: path for path in self.skills}

    def anchor(self, kind: str, name: str) -> str:
        """A new id. It is made of the name, so that a link to it serves the next report too."""
        stem = re.sub(r"[^a-z0-9]+", "-", f"{kind} {name[:60]}".lower()).strip("-")
        anchor, number = stem, 1
        while anchor in self._taken:
            number += 1
            anchor = f"{stem}-{number}"
        self._taken.add(anchor)
        return anchor

    def to_place(self, place: Place) -> str | None:
        """A skill leads to its row, and a line to the host or else to the skill that holds it."""
        if place.line is None and place.path in self.skills:
            return f"#{self.skills[place.path]}"
        if hosted := self.origin.link(place.path, place.line):
            return hosted
        folder = place.path
        while folder:
            folder = folder.rpartition("/")[0]
            if folder in self._folders:
                return f"#{self.skills[self._folders[folder]]}"
        return None

    def to_name(self, name: str) -> str | None:
        """`name` may also be the path of the skill's file."""
        anchor = self.skills.get(self._paths.get(name, name))
        return anchor and f"#{anchor}"
