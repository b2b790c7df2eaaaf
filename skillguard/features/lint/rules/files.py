"""Whether the files and headings that a page points at are there."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from skillguard.core.finding import Finding, Rule, quoted
from skillguard.core.fix import Span
from skillguard.core.limits import MAX_MATCHES
from skillguard.core.skill import ancestry, is_template
from skillguard.features.lint.rules.page import Bundle, Page, replacement
from skillguard.features.lint.rules.references import (
    BUNDLE_FOLDERS,
    Link,
    Mention,
    Role,
    has_an_owner,
    join,
    links,
    mentions,
    role_of,
)
from skillguard.text.markdown import line_around, slug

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
    "The step fails when the model reaches it. Paths into the folders of a skill or plugin "
    "count, unless given as an example or an output. It blocks where SKILL.md gives the order to "
    "run or read a file under `scripts/`, `references/` or `assets/`, and otherwise warns.",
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
ANCHOR = Rule(
    "anchor-missing",
    "warning",
    "files",
    "A link points at a heading that does not exist",
    "The model is sent to a section that was renamed or removed. Punctuation, emoji and letter "
    "case play no part.",
    "Point the link at the heading as it now reads.",
    bad="See [the limits](#size-limits).\n\n## Limits",
    good="See [the limits](#limits).\n\n## Limits",
    minutes=1,
)
OUTSIDE = Rule(
    "link-leaves-package",
    "warning",
    "files",
    "A link leads out of what gets installed",
    "An install copies one plugin, or one skill's folder, and the link then leads nowhere. Out of "
    "a plugin it warns. Out of a skill that is in no plugin it is only noted, as the whole "
    "repository may be cloned. So is a link to another skill that also gives its name.",
    "Move the file inside, or link to its URL.",
    bad="Apply [the checklist](../../../docs/checklist.md).",
    good="Apply [the checklist](references/checklist.md).",
)

# A skill that names one of these usually means the one in the user's project.
_PROJECT_FILES = frozenset(
    {"readme", "claude", "agents", "gemini", "contributing", "changelog", "license", "skill"}
    | {"security", "code_of_conduct", "todo", "design", "architecture", "plan", "spec"}
)


_USUAL_FOLDERS = (*BUNDLE_FOLDERS, "resources", "templates", "examples", "workflows")
_MOST_DEAD_LINKS = 20
_IN_NAMED_SKILL = r"(?:.*/)?(skills/[\w-]+)/(.+)"


def check_files(pages: Sequence[Page], bundle: Bundle) -> list[Finding]:
    """For a skill's pages, SKILL.md first, or for one command or subagent."""
    found = list(_check_pages(pages, bundle))
    return _as_one(_as_one(found, BROKEN_LINK, pages[0].path), ANCHOR, pages[0].path)


def _as_one(found: list[Finding], rule: Rule, entry: str) -> list[Finding]:
    """References with many dead links were copied from a website, and are mended all or none."""
    dead = [f for f in found if f.rule is rule and f.path != entry]
    if len(dead) <= _MOST_DEAD_LINKS:
        return found
    message = f"{dead[0].message}, nor do {len(dead) - 1} more in this skill's references"
    notes = (finding._replace(severity="info") for finding in dead[1:])
    others = (f for f in found if f.rule is not rule or f.path == entry)
    return [*others, dead[0]._replace(message=message), *notes]


def _check_pages(pages: Sequence[Page], bundle: Bundle) -> Iterator[Finding]:
    made: set[str] = set()
    for page in pages:
        # A template's paths are those of the project that it is copied into.
        if not is_template(_short(page, page.path)):
            checker = _Checker(page, bundle, made)
            yield from checker.check_links()
            yield from checker.check_named_sections()
            yield from checker.check_mentions()


class _Checker:
    def __init__(self, page: Page, bundle: Bundle, made: set[str]) -> None:
        self.page = page
        self.bundle = bundle
        self.around = bundle.around
        self._made = made
        """What some step creates, so that later ones may use it."""
        self._judged: set[str] = set()
        self._folder = posixpath.dirname(page.path)
        self._tops = {_short(page, path).partition("/")[0] for path in bundle.files}
        self._is_in_skill = page.kind == "skill" or bool(bundle.files)

    def check_links(self) -> Iterator[Finding]:
        page = self.page
        for link in islice(links(page), MAX_MATCHES):
            if not link.target:
                yield from self._check_anchor(link, page.outline.anchors)
                continue
            wanted = join(self._folder, link.target)
            if wanted.startswith(".."):
                # A skill at the root has siblings once installed. GitHub has `../../issues`.
                if page.home and wanted.endswith(".md") and not link.is_example:
                    message = f"the link to {quoted(link.target)} leads out of the repository"
                    yield BROKEN_LINK.at(
                        page.path, None, message, severity="warning", span=link.span
                    )
                continue
            # Authors also write links from the skill's folder, or from the root.
            places = (wanted, join(page.home, link.target), join("", link.target))
            spellings = {at: self.around.spelling(at) for at in places if at[:2] != ".."}
            exact = next((place for place, real in spellings.items() if place == real), None)
            if exact is not None:
                if link.anchor and exact.endswith(".md"):
                    yield from self._check_anchor(link, self.around.anchors(exact))
                if exact == wanted and wanted not in self._judged:
                    yield from self._check_reach(link, wanted)
                elif exact != wanted:
                    yield from self._from_elsewhere(link, exact)
            elif link.is_indented and link.span.line in page.outline.indented_code_lines:
                continue
            elif real := spellings[wanted]:
                yield self._wrong_case(link.span, link.target, real)
            else:
                yield from self._broken(link, wanted)
            self._judged.add(wanted)

    def check_named_sections(self) -> Iterator[Finding]:
        outline = self.page.outline
        for end in islice(re.finditer(r"section (?:below|above)", outline.prose), MAX_MATCHES):
            start = max(0, end.start() - 80)
            named = re.compile(r"""(?:"([^"\n]{3,60})"|\*\*([^*\n]{3,60})\*\*) \Z""").search(
                outline.prose, start, end.start()
            )
            if named and (title := _letters(named[1] or named[2])):
                labels = re.findall(r"(?m)^(?:#+ |[-*\d. ]*\*\*|<summary).*", outline.text)
                own = outline.prose[slice(*line_around(outline.prose, end.start()))]
                if not any(title in _letters(label) for label in labels if label != own):
                    message = f"this page has no section {quoted(named[1] or named[2])}"
                    yield ANCHOR.at(self.page.path, None, message, span=self.page.span_of(named))

    def check_mentions(self) -> Iterator[Finding]:
        page, text = self.page, self.page.outline.text
        exact = set(self.bundle.files)
        by_lower_case = {path.lower(): path for path in self.bundle.files}
        for mention in islice(mentions(text, everywhere=bool(exact)), 10 * MAX_MATCHES):
            wanted = join(page.home, mention.path)
            if wanted in exact or wanted in self._judged:
                continue
            if real := mention.base != "plugin" and by_lower_case.get(wanted.lower()):
                is_bare = "/" not in mention.path
                is_product = real.endswith(".js") and mention.path[0].isupper()  # Next.js
                is_common = is_product or _is_project_file(real) or page.kind != "skill"
                is_stand_in = not is_bare and mention.path.partition("/")[0].isupper()
                if not is_stand_in and not (
                    is_bare and (is_common or not self._is_in_prose(mention))
                ):
                    self._judged.add(wanted)
                    yield self._wrong_case(self._span(mention), mention.path, real)
            elif self._may_be_ours(mention) and (role := role_of(mention, text)) != "other":
                if role == "made":
                    self._made.add(mention.path)
                elif finding := self._missing(mention, role):
                    self._judged.add(wanted)
                    yield finding

    def _may_be_ours(self, mention: Mention) -> bool:
        top, slash, _ = mention.path.partition("/")
        is_inside = slash and (top in _USUAL_FOLDERS or top in self._tops)
        is_likely = is_inside or mention.base or mention.path.endswith(".md")
        return bool(is_likely or "skills/" in mention.path) and mention.path not in self._made

    def _missing(self, mention: Mention, role: Role) -> Finding | None:
        page, path = self.page, mention.path
        fence = page.outline.fence_at(mention.offset)
        top = path.partition("/")[0]
        is_bundled = mention.base == "skill" or ("/" in path and top in self._tops)
        is_demanded = role == "demanded"
        if fence and not (is_demanded and is_bundled) and fence.info not in ("sh", "bash", "shell"):
            return None
        place = self._meant_place(mention, role, is_bundled)
        if not place or self._is_found(mention):
            return None
        text = page.outline.text
        is_owned = not mention.base and has_an_owner(path, text)
        if is_owned and not is_bundled:
            return None
        # With no such folder, a skill that moves to another directory may mean that one's.
        stays = top != "assets" and not any(s in text for s in (" clone ", "cd ", "github.com/"))
        stays = stays and not text.endswith("`./", 0, mention.offset)
        # Nor is a whole tree, such as `scripts/ci/`, likely to be missing from the skill.
        stays = stays and path.count("/") < 2
        is_own = "/" not in path or top in self._tops or top in BUNDLE_FOLDERS
        is_usual = is_own if mention.base == "skill" else top in BUNDLE_FOLDERS and not mention.base
        is_certain = is_usual and is_demanded and (is_bundled or stays) and path[-1] != "/"
        # The model may well find a file that lies elsewhere in the repository.
        is_certain = is_certain and not is_owned and not self.around.ending_in(path)
        return MISSING_PATH.at(
            page.path,
            None,
            f"{quoted(path)} is not in {place}",
            help=self._remedy(path),
            severity="error" if is_certain and page.kind == "skill" else "warning",
            span=self._span(mention),
        )

    def _meant_place(self, mention: Mention, role: Role, is_bundled: bool) -> str | None:
        """Where the file should be, unless it may as well be in the user's project."""
        page, path = self.page, mention.path
        top, slash, rest = path.partition("/")
        if mention.base == "plugin":
            is_built = not {"dist", "build", "node_modules", ".venv"}.isdisjoint(path.split("/"))
            # In a reference's code block, with no such folder here, it shows another plugin.
            is_shown = page.kind == "reference" and not self._is_in_prose(mention)
            is_shown = is_shown and not self.around.spelling(join(page.plugin or "", top))
            return "the plugin" if page.plugin is not None and not (is_built or is_shown) else None
        if named := re.fullmatch(_IN_NAMED_SKILL, path):
            return "that skill" if self.around.ending_in(f"{named[1]}/SKILL.md") else None
        if top == "..":
            is_ours = path.endswith("/SKILL.md") or "/references/" in path
            is_ours = is_ours and self._is_in_prose(mention)
            return "the repository" if is_ours else None
        is_reference = top in ("references", "reference") and path.endswith(".md")
        if not self._is_in_skill:
            is_ours = is_reference and role != "named" and page.plugin is not None
            return "the plugin" if is_ours else None
        if re.match(r"[`*]*:? (?:- )?https?://", page.outline.text[mention.end : mention.end + 16]):
            return None
        if not slash and not mention.base:
            is_page = path.endswith(".md") and not _is_project_file(path)
            is_described = re.match(
                r"[`*]* ?[-–—:|]", page.outline.text[mention.end : mention.end + 9]
            )
            lead = page.outline.text[max(0, mention.offset - 30) : mention.offset]
            is_pointer = re.search(r"(?i)\b(?:see|consult|refer to):? [`*]*\Z", lead)
            is_once = page.outline.text.count(path) < 3 and self._is_in_prose(mention)
            is_ours = (
                is_page and is_once and bool(is_pointer or (role == "listed" and is_described))
            )
        elif path[-1] == "/" and not rest:
            is_ours = role == "demanded" and top != "scripts" and page.kind == "skill"
        elif path[-1] == "/" and page.kind != "skill":
            is_ours = False
        elif mention.base or is_reference:
            is_ours = True
        elif top in BUNDLE_FOLDERS:
            # A reference's code blocks mostly show the user's project; its prose gives orders.
            is_order = page.kind == "skill" or self._is_in_prose(mention)
            is_ours = is_bundled or role == "listed" or (role == "demanded" and is_order)
        elif is_bundled and page.home:
            folder, suffix = posixpath.dirname(join(page.home, path)), posixpath.splitext(path)[1]
            siblings = (f for f in self.bundle.files if posixpath.dirname(f) == folder)
            is_ours = bool(suffix) and any(file.endswith(suffix) for file in siblings)
        else:
            is_ours = role == "listed" and top in _USUAL_FOLDERS and page.kind == "skill"
        return "the skill's folder" if is_ours else None

    def _is_in_prose(self, mention: Mention) -> bool:
        return not self.page.outline.fence_at(mention.offset)

    def _is_found(self, mention: Mention) -> bool:
        page, path = self.page, mention.path
        if mention.base == "plugin":
            return bool(self.around.spelling(join(page.plugin or "", path)))
        # A plugin or a monorepo keeps shared scripts further up.
        places = (join(folder, path) for folder in ancestry(self._folder))
        if any(self.around.spelling(place) for place in places if place[:2] != ".."):
            return True
        if named := re.fullmatch(_IN_NAMED_SKILL, path):
            entries = self.around.ending_in(f"{named[1]}/SKILL.md")
            return any(self.around.spelling(join(e[:-8], named[2])) for e in entries)
        if "/" not in path and self.around.ending_in(f"{path.removesuffix('.md')}/SKILL.md"):
            return True  # Loosely said for another skill.
        others = [] if mention.base and self._is_in_skill else self.around.ending_in(path)
        if others and ("/" not in path or not self._is_in_skill):
            return True
        # It may be another skill's, and the text says whose.
        nearby = page.outline.text[max(0, mention.offset - 400) : mention.offset + 200]
        owners = (other[: -len(path) - 1] for other in others)
        return any(
            posixpath.basename(owner) in nearby or owner.startswith(page.home + "/")
            for owner in owners
        )

    def _broken(self, link: Link, wanted: str) -> Iterator[Finding]:
        page = self.page
        top, slash, _ = _short(page, wanted).partition("/")
        if page.home and not wanted.startswith(page.home + "/"):
            has_folder = bool(self.around.spelling(posixpath.dirname(wanted)))
            is_ours = wanted.endswith("/SKILL.md") or (has_folder and not _is_project_file(wanted))
        elif slash:
            is_ours = top in self._tops or top in BUNDLE_FOLDERS or link.target.startswith("./")
        else:
            is_ours = not _is_project_file(wanted)
        if link.is_example and not (slash and is_ours):
            return
        is_certain = is_ours and page.kind == "skill" and not (link.is_image or link.is_example)
        yield BROKEN_LINK.at(
            page.path,
            None,
            f"the link to {quoted(link.target)} leads nowhere",
            help=self._remedy(_short(page, wanted)),
            severity="error" if is_certain else "warning",
            span=link.span,
        )

    def _from_elsewhere(self, link: Link, found: str) -> Iterator[Finding]:
        """A link that works only from the skill's folder, or from the root."""
        page = self.page
        written = page.outline.text.split("\n")[link.span.line - page.outline.first_line]
        is_plain = written.startswith(link.target, link.span.column - 1)
        is_shipped = found.startswith(page.home + "/") or (not page.home and self._is_in_skill)
        if is_plain and is_shipped and self._is_in_skill and not link.is_example:
            right = posixpath.relpath(found, self._folder or ".")
            span = link.span._replace(end_column=link.span.column + len(link.target))
            yield BROKEN_LINK.at(
                page.path,
                None,
                f"the link to {quoted(link.target)} leads nowhere from this page's folder",
                help=f"Write {quoted(right)}.",
                severity="warning",
                span=link.span,
                fix=replacement(span, right),
            )

    def _check_anchor(self, link: Link, anchors: Sequence[str] | None) -> Iterator[Finding]:
        if anchors is None or re.fullmatch(r"top|L\d+(?:-L?\d+)?", link.anchor):
            return
        wanted = _letters(link.anchor)
        # Whoever reads the text finds a heading by its first words too.
        if wanted and not any(wanted in _letters(anchor) for anchor in anchors):
            from skillguard.text.words import nearest

            close = nearest(slug(link.anchor), anchors[:300], 0.8)
            yield ANCHOR.at(
                self.page.path,
                None,
                f"the link to {quoted(f'{link.target}#{link.anchor}')} finds no such heading",
                help=f"Did you mean {quoted('#' + close)}?" if close else None,
                span=link.span,
                fix=replacement(link.span, f"{link.target}#{close}", safe=False) if close else None,
            )

    def _check_reach(self, link: Link, wanted: str) -> Iterator[Finding]:
        page = self.page
        package = page.home if page.plugin is None else page.plugin
        is_in_project = page.plugin is None and "/." in f"/{page.path}"
        if package and not is_in_project and not f"{wanted}/".startswith(package + "/"):
            what = "skill" if page.plugin is None else "plugin"
            # Where the text names the other skill too, the model can do without the link.
            line = page.outline.text.split("\n")[link.span.line - page.outline.first_line]
            other = posixpath.basename(posixpath.dirname(wanted))
            is_named = wanted.endswith("/SKILL.md") and other in line.replace(link.target, "")
            yield OUTSIDE.at(
                page.path,
                None,
                f"the link to {quoted(link.target)} leads outside the {what}",
                severity="info" if page.plugin is None or is_named else None,
                span=link.span,
            )

    def _wrong_case(self, span: Span, written: str, real: str) -> Finding:
        page = self.page
        right = real[-len(written.lstrip("./")) :]
        start = span._replace(column=span.column + len(written) - len(right))
        exact = start._replace(end_column=start.column + len(right))
        can_fix = written.lower().endswith(right.lower()) and span.end_column == exact.end_column
        return PATH_CASE.at(
            page.path,
            None,
            f"{quoted(written)} is not found on Linux: the file is {quoted(_short(page, real))}",
            severity="error" if page.kind == "skill" else "warning",
            key=written,
            span=span,
            fix=replacement(exact, right) if can_fix else None,
        )

    def _remedy(self, path: str) -> str | None:
        from skillguard.text.words import nearest

        bundled = [_short(self.page, file) for file in self.bundle.files[:200]]
        name = posixpath.basename(path)
        moved = next((file for file in bundled if posixpath.basename(file) == name), None)
        close = moved or nearest(path, bundled, 0.85)
        return f"Did you mean {quoted(close)}? Otherwise add the file." if close else None

    def _span(self, mention: Mention) -> Span:
        return self.page.span(self.page.outline.text, mention.offset, mention.end)


def _short(page: Page, path: str) -> str:
    return path.removeprefix(page.home + "/")


def _letters(anchor: str) -> str:
    return re.sub(r"[\W_]+", "", anchor.lower())


def _is_project_file(path: str) -> bool:
    return path.rpartition("/")[2].partition(".")[0].lower() in _PROJECT_FILES
