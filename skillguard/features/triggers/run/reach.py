"""Which skills a change can affect, so that a pull request pays for those alone."""

import re
from collections.abc import Iterable
from functools import cached_property

from skillguard.core.problems import BadFile
from skillguard.core.skill import CODEX_POLICY, Skill, folder_prefix
from skillguard.features.triggers.keyword import plain
from skillguard.features.triggers.listing import listed, listing
from skillguard.features.triggers.run.routers import Routing
from skillguard.features.triggers.terms import content_words
from skillguard.subjects.queries.sets import SMALL_CATALOGUE, query_files, touched_skills
from skillguard.workspace.change import Change

_RIVALS = 12


class Reach:
    def __init__(self, change: Change) -> None:
        self.change = change
        self.head = Routing(change.head)
        self.base = Routing(change.base, list(map(self._base_skill, change.base.all_skill_paths)))

    def origin(self, path: str) -> Skill | None:
        """The head's skill as it was at the base."""
        return self.base.skills.get(self.change.base_path(path) or "")

    @cached_property
    def reworded(self) -> set[str]:
        """The head's skills that are new, or that a router sees differently."""
        return {
            path
            for path, skill in self.head.skills.items()
            if (before := self.origin(path)) is not skill
            and (before is None or _routed(before) != _routed(skill))
        }

    @cached_property
    def affected(self) -> set[str]:
        change = self.change
        if change.head.settings.text != change.base.settings.text:
            return set(self.head.skills)
        gone = [path for path in self.base.skills if change.head_path(path) not in self.head.skills]
        if (self.reworded or gone) and len(self.head.skills) <= SMALL_CATALOGUE:
            return set(self.head.skills)
        found = self.reworded | touched_skills(change)
        found.update(self._holders_of(self._new_triggers()))
        for path in gone:
            found.update(self._base_rivals(path))
        for path in self.reworded:
            found.update(self._rivals(self.head.skills[path]))
        return found & self.head.skills.keys()

    def _base_skill(self, path: str) -> Skill:
        read = (path, folder_prefix(path) + CODEX_POLICY)
        unchanged = path in self.head.skills and not any(p in self.change.changed for p in read)
        if unchanged and not self.change.revision.is_link(path):
            return self.head.skills[path]
        return self.change.base.skill(path)

    def _rivals(self, skill: Skill) -> list[str]:
        """Those nearest to the skill as it is and as it was, and to the words that it gained."""
        before = self.origin(skill.path)
        if before and listing([before._replace(path=skill.path)]) == listing([skill]):
            return []
        index = self.head.index
        near = index.rivals(skill.path, _RIVALS)
        if before:
            old = listed(before).text
            known = set(content_words(old))
            gained = " ".join(w for w in content_words(listed(skill).text) if w not in known)
            near += index.rank(gained, _RIVALS) + index.rank(old, _RIVALS)
        return [path for path, _ in near]

    def _base_rivals(self, path: str) -> list[str]:
        return [p for p, _ in self.head.index.rank(listed(self.base.skills[path]).text, _RIVALS)]

    def _new_triggers(self) -> set[str]:
        """Every trigger of a skill that may now fire where it did not, or more strongly."""
        found: set[str] = set()
        for path in self.reworded:
            skill, before = self.head.skills[path], self.origin(path)
            triggers = set(map(plain, skill.triggers))
            if before and _routed(before)[3:] == _routed(skill)[3:]:
                triggers -= set(map(plain, set(before.triggers) & set(skill.triggers)))
            found |= triggers
        return found

    def _holders_of(self, phrases: set[str]) -> Iterable[str]:
        """The keyword skills whose triggers or queries may hold one of the phrases."""
        if not phrases:
            return
        files, tree = query_files(self.change.head), self.change.head.tree
        # A file may fold or escape a phrase, so look only for its longest plain word.
        clues = {max(re.findall("[a-z0-9]+", phrase), key=len, default="") for phrase in phrases}
        for path, skill in self.head.skills.items():
            if not skill.triggers:
                continue
            try:
                text = "\n".join(map(tree.read_text, files.candidates(path))).casefold()
            except BadFile:
                yield path
                continue
            own = plain("\n".join(skill.triggers))
            if any(p in own for p in phrases) or (text and any(clue in text for clue in clues)):
                yield path


def _routed(skill: Skill) -> tuple[object, ...]:
    return (
        skill.name,
        listed(skill).text,
        skill.triggers,
        skill.anti_triggers,
        skill.model_invocable,
    )
