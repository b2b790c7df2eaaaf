"""Recognises the repository's skills in a trace, by name and by their text."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property

from skillguard.core.skill import Skill

_LINE_NUMBER = re.compile(r"^ {0,8}\d{1,6}(?:→|\t|: |\| )", re.M)
# Clients fill these in before the agent sees the line.
_SUBSTITUTED = re.compile(r"\$ARGUMENTS|\$\d|\$\{|\{baseDir\}|!`")
_DISTINCTIVE_LENGTH = 20
_ECHO_SHARE = 0.6
_LINES_OF_A_WHOLE_SKILL = 10


def lines_of(text: str) -> set[str]:
    """The lines of a text, without the numbers that file readers put before them."""
    return set(map(str.strip, _LINE_NUMBER.sub("", text).split("\n")))


def _plain(name: str) -> str:
    return re.sub(r"[\s_]+", "-", name.strip().lower())


class KnownSkills:
    """Build one for all the traces of a run."""

    def __init__(self, skills: Iterable[Skill] = (), former: Mapping[str, str] = {}) -> None:
        """`former` gives the SKILL.md of each skill that was renamed, by its old name."""
        self._former = {_plain(name): path for name, path in former.items()}
        self.by_former_name: dict[str, str] = {}
        """The skills that have been resolved by an old name."""
        self.by_path = {skill.path: skill for skill in skills}
        self._by_name: dict[str, list[str]] = {}
        for skill in self.by_path.values():
            for name in {_plain(skill.name), _plain(skill.folder.rpartition("/")[2])} - {""}:
                self._by_name.setdefault(name, []).append(skill.path)

    def resolve(self, name: str, folder: str = "", near: str = "") -> str | None:
        """The SKILL.md that a trace means. Of namesakes, the one beside the trace `near` wins."""
        if name in self.by_path:
            return name
        spellings = (name, name.rpartition(":")[2], folder.rstrip("/").rpartition("/")[2])
        paths = next(filter(None, (self._by_name.get(_plain(s)) for s in spellings)), [])
        for old in () if paths else filter(self._former.get, map(_plain, spellings)):
            return self.by_former_name.setdefault(old, self._former[old])
        hints = {*folder.split("/"), *name.split(":")}

        def closeness(path: str) -> tuple[bool, int]:
            home = path.rpartition("/")[0]
            return near.startswith(home + "/"), len(hints.intersection(home.split("/")))

        return max(paths, key=closeness, default=None)

    def renamed(self, name: str, text: str) -> str | None:
        """The skill with this text, if it was installed under a variant of its name."""
        given = set(_plain(name.rpartition(":")[2]).split("-")) - {"skill"}
        related = (
            path
            for path in self.quoted_in(text)
            if not given.isdisjoint(_plain(self.by_path[path].name).split("-"))
        )
        return next(related, None)

    def quoted_in(self, text: str) -> list[str]:
        """The skills most of whose text is in `text`, the most complete first."""
        if not self.by_path or text.count("\n") < 1:
            return []
        owners, sizes = self._index
        hits = Counter(path for line in lines_of(text) for path in owners.get(line, ()))
        shares = sorted((-count / sizes[path], path) for path, count in hits.items() if count > 1)
        return [path for share, path in shares if -share >= _ECHO_SHARE]

    def is_a_namesake(self, path: str, text: str) -> bool:
        """Whether `text` is a whole skill that shares no line with this one."""
        theirs = {line for line in lines_of(text) if len(line) >= _DISTINCTIVE_LENGTH}
        return len(theirs) >= _LINES_OF_A_WHOLE_SKILL and theirs.isdisjoint(
            lines_of(self.by_path[path].text)
        )

    def without(self, text: str, paths: Iterable[str]) -> str:
        """`text` less the lines of these skills."""
        theirs = {line for path in paths for line in lines_of(self.by_path[path].text)}
        return "\n".join(line for line in text.split("\n") if line.strip() not in theirs).strip()

    def drift(self, path: str, echo: str, partial: bool) -> tuple[int, ...]:
        """The lines of the skill that `echo` lacks; of a part, those inside that part."""
        skill, seen = self.by_path[path], lines_of(echo)
        rows = [
            (number, line in seen or line in echo[:4000] or line in echo[-4000:])
            for number, line in enumerate(map(str.strip, skill.body.split("\n")), skill.body_line)
            if any(map(str.isalnum, line)) and not _SUBSTITUTED.search(line)
        ]
        present = [number for number, found in rows if found] or [0]
        return tuple(
            number
            for number, found in rows
            if not found and (not partial or present[0] < number < present[-1])
        )

    @cached_property
    def _index(self) -> tuple[dict[str, tuple[str, ...]], dict[str, int]]:
        owners: dict[str, tuple[str, ...]] = {}
        sizes = {}
        for path, skill in self.by_path.items():
            lines = [line for line in lines_of(skill.body) if len(line) >= _DISTINCTIVE_LENGTH]
            sizes[path] = len(lines)
            for line in lines:
                sharers = owners.get(line, ())
                # Boilerplate that many skills share identifies none of them.
                owners[line] = (*sharers, path) if len(sharers) < 8 else sharers
        return owners, sizes
