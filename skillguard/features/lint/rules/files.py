"""Whether the files that a skill points at are there."""

import posixpath
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from skillguard.core.finding import Finding, Rule, quoted
from skillguard.core.limits import MAX_MATCHES
from skillguard.core.skill import Skill, ancestry
from skillguard.features.lint.rules.references import (
    BUNDLE_FOLDERS,
    Link,
    Mention,
    links,
    mentions,
    role_of,
)
from skillguard.text.markdown import Outline, scan

BROKEN_LINK = Rule(
    "link-broken",
    "error",
    "files",
    "A link points at a file that does not exist",
    "The model follows the link, finds nothing, and guesses. It only warns for an image, for a "
    "link in a reference file, and for one that may mean the user's own project.",
    "Add the file, or correct the link.",
    bad="See [the limits](references/limts.md).",
    good="See [the limits](references/limits.md).",
)
MISSING_PATH = Rule(
    "path-missing",
    "error",
    "files",
    "A bundled script or reference that the skill names does not exist",
    "The step fails when the model reaches it. Paths under `scripts/`, `references/` and "
    "`assets/` count, unless given as an example or an output. It only warns where the path "
    "is merely named, with no order to run or read it.",
    "Add the file, or correct the path.",
    bad="Run `python scripts/fil.py`.",
    good="Run `python scripts/fill.py`.",
)
PATH_CASE = Rule(
    "path-case",
    "error",
    "files",
    "A path differs from its file in letter case",
    "It works on macOS and Windows, and fails on Linux, where most agents run.",
    "Spell the path as the file is spelt.",
    bad="Read FORMS.md first.   (the file is forms.md)",
    good="Read forms.md first.",
    minutes=1,
)
TOO_DEEP = Rule(
    "reference-too-deep",
    "warning",
    "files",
    "A file can be reached only through other references",
    "Models often read only part of a file that a reference refers to.",
    "Link to it from SKILL.md as well.",
    bad="SKILL.md -> references/api.md -> references/errors.md",
    good="SKILL.md -> references/api.md\nSKILL.md -> references/errors.md",
)

# A skill that names one of these usually means the one in the user's project.
_PROJECT_FILES = frozenset(
    {"readme", "claude", "agents", "gemini", "contributing", "changelog", "license", "skill"}
    | {"security", "code_of_conduct", "todo", "design", "architecture", "plan", "spec"}
)


class Bundle(NamedTuple):
    """What lies in a skill's folder."""

    files: Sequence[str]
    texts: Mapping[str, str]
    spelling: Callable[[str], str | None]
    """How any path of the repository is really spelt, or None if nothing is there."""


def check_files(
    skill: Skill, outline: Outline, bundle: Bundle, max_depth: int
) -> Iterator[Finding]:
    checker = _Checker(skill, bundle)
    yield from checker.check_links(skill.path, outline, 1)
    yield from checker.check_mentions(outline)
    too_deep = []
    while checker.unread:
        path, depth, source, line = checker.unread.popleft()
        if depth > max_depth and path.rpartition("/")[2] not in outline.text:
            too_deep.append((path, depth, source, line))
        yield from checker.check_links(path, scan(bundle.texts[path]), depth + 1)
    for path, depth, source, line in too_deep[:1]:
        others = f", as are {len(too_deep) - 1} more" if len(too_deep) > 1 else ""
        message = f"{quoted(checker.short(path))} is {depth} links away from SKILL.md{others}"
        yield TOO_DEEP.at(source, line, message, key="", magnitude=len(too_deep))


class _Checker:
    def __init__(self, skill: Skill, bundle: Bundle) -> None:
        self.skill = skill
        self.bundle = bundle
        self.unread: deque[tuple[str, int, str, int]] = deque()
        """Markdown that was reached: its path, its depth, and the file and line that led to it."""
        self._reached = {skill.path}
        self._judged: set[tuple[str, str]] = set()
        self._folders = {self.short(path).partition("/")[0] for path in bundle.files}

    def short(self, path: str) -> str:
        return path.removeprefix(self.skill.file(""))

    def check_links(self, source: str, outline: Outline, depth: int) -> Iterator[Finding]:
        for link in islice(links(outline), MAX_MATCHES):
            wanted = _join(posixpath.dirname(source), link.target)
            if wanted.startswith(".."):
                continue
            # Authors also write links from the skill's folder, or from the root.
            places = (wanted, _join(self.skill.folder, link.target), _join("", link.target))
            spellings = {
                place: self.bundle.spelling(place) for place in places if place[:2] != ".."
            }
            exact = next((place for place, real in spellings.items() if place == real), None)
            if exact is not None:
                self._reach(exact, depth, source, link.line)
            elif link.is_indented and link.line in outline.indented_code_lines:
                continue
            elif real := spellings[wanted]:
                yield self._wrong_case(source, link.line, link.target, real)
            else:
                yield self._broken(source, link, wanted)
            self._judged.add((source, wanted))

    def check_mentions(self, outline: Outline) -> Iterator[Finding]:
        text = outline.text
        if not self.bundle.files and not any(f"{folder}/" in text for folder in BUNDLE_FOLDERS):
            return
        exact = set(self.bundle.files)
        by_lower_case = {path.lower(): path for path in self.bundle.files}
        for mention in islice(mentions(text), 10 * MAX_MATCHES):
            wanted = self.skill.file(mention.path)
            real = wanted if wanted in exact else by_lower_case.get(wanted.lower())
            if real == wanted:
                self._reach(real, 1, self.skill.path, 1)
            elif real:
                is_bare = "/" not in mention.path
                is_product = real.endswith(".js") and mention.path[0].isupper()  # Next.js
                is_common = is_product or _is_project_file(real)
                ambiguous = is_bare and (is_common or outline.fence_at(mention.offset))
                if not ambiguous and self._is_first(self.skill.path, wanted):
                    line = outline.line_at(text, mention.offset)
                    yield self._wrong_case(self.skill.path, line, mention.path, real)
            elif mention.in_skill_folder or mention.path.partition("/")[0] in BUNDLE_FOLDERS:
                yield from self._missing(mention, outline)

    def _missing(self, mention: Mention, outline: Outline) -> Iterator[Finding]:
        path, text = mention.path, outline.text
        role = role_of(mention, text)
        if role == "made":  # Later steps may use what this one creates.
            self._judged.add((self.skill.path, self.skill.file(path)))
        if role in ("made", "other"):
            return
        # A plugin or a monorepo keeps shared scripts further up.
        if any(self.bundle.spelling(_join(folder, path)) for folder in ancestry(self.skill.folder)):
            return
        top = path.partition("/")[0]
        is_bundled = mention.in_skill_folder or top in self._folders
        is_demanded = role == "demanded"
        fence = outline.fence_at(mention.offset)
        if fence and not (is_demanded and is_bundled) and fence.info not in ("sh", "bash", "shell"):
            return
        if (is_bundled or is_demanded) and self._is_first(self.skill.path, self.skill.file(path)):
            # With no such folder, a skill that moves to another directory may mean that one's.
            stays = top != "assets" and " clone " not in text and "cd " not in text
            is_certain = is_demanded and (is_bundled or stays)
            yield MISSING_PATH.at(
                self.skill.path,
                outline.line_at(text, mention.offset),
                f"{quoted(path)} is not in the skill's folder",
                help=self._remedy(self.skill.file(path)),
                severity="error" if is_certain else "warning",
            )

    def _broken(self, source: str, link: Link, wanted: str) -> Finding:
        top, slash, _ = self.short(wanted).partition("/")
        if not wanted.startswith(self.skill.file("")):
            has_folder = bool(self.bundle.spelling(posixpath.dirname(wanted)))
            is_ours = has_folder or wanted.endswith("/SKILL.md")
        elif slash:
            is_ours = top in self._folders or top in BUNDLE_FOLDERS or link.target.startswith("./")
        else:
            is_ours = not _is_project_file(wanted)
        is_certain = is_ours and source == self.skill.path and not link.is_image
        return BROKEN_LINK.at(
            source,
            link.line,
            f"the link to {quoted(link.target)} leads nowhere",
            help=self._remedy(wanted),
            severity="error" if is_certain else "warning",
        )

    def _wrong_case(self, source: str, line: int, written: str, real: str) -> Finding:
        return PATH_CASE.at(
            source,
            line,
            f"{quoted(written)} is not found on Linux: the file is {quoted(self.short(real))}",
            severity="error" if source == self.skill.path else "warning",
            key=written,
        )

    def _remedy(self, wanted: str) -> str | None:
        from skillguard.text.words import nearest

        close = nearest(self.short(wanted), map(self.short, self.bundle.files[:200]), 0.85)
        return f"Did you mean {quoted(close)}? Otherwise add the file." if close else None

    def _is_first(self, source: str, wanted: str) -> bool:
        is_first = (source, wanted) not in self._judged
        self._judged.add((source, wanted))
        return is_first

    def _reach(self, path: str, depth: int, source: str, line: int) -> None:
        if path not in self._reached and path in self.bundle.texts and path.lower().endswith(".md"):
            self._reached.add(path)
            self.unread.append((path, depth, source, line))


def _join(folder: str, target: str) -> str:
    return posixpath.normpath(posixpath.join(folder, target.replace("\\", "/")))


def _is_project_file(path: str) -> bool:
    return path.rpartition("/")[2].partition(".")[0].lower() in _PROJECT_FILES
