"""How the model gets from SKILL.md to each of the skill's other pages."""

import posixpath
import re
from collections import deque
from collections.abc import Iterator, Mapping
from itertools import islice

from skillguard.core.document import Document
from skillguard.core.finding import Finding, Rule, quoted
from skillguard.core.limits import MAX_MATCHES
from skillguard.core.skill import ancestry, folder_prefix
from skillguard.features.lint.rules.page import Bundle, Page
from skillguard.features.lint.rules.references import join, links, mentions
from skillguard.text.markdown import scan

TOO_DEEP = Rule(
    "reference-too-deep",
    "info",
    "files",
    "A file can be reached only through other references",
    "Models often read only part of a file that a reference refers to.",
    "Link to it from SKILL.md as well.",
    bad="SKILL.md -> references/api.md -> references/errors.md",
    good="SKILL.md -> references/api.md\nSKILL.md -> references/errors.md",
)
UNUSED = Rule(
    "reference-unused",
    "info",
    "files",
    "Nothing points at a reference file",
    "The model opens only what it is told about. It warns when the change drops the last pointer.",
    "Say in SKILL.md when to read the file, or delete it.",
    bad="Fill each field.",
    good="For the limits, read [this page](references/limits.md).",
    minutes=2,
)

_FOR_PEOPLE = ("readme", "changelog", "license", "contributing", "notice")


def follow_references(
    entry: Page, bundle: Bundle, max_depth: int
) -> tuple[list[Page], list[Finding]]:
    """The skill's other pages that a model may read, and the faults in the way to them."""
    prefix = folder_prefix(entry.path)
    pages = {
        path: entry._replace(
            path=path, kind="reference", outline=scan(text), frontmatter=Document(path, {}, {})
        )
        for path, text in bundle.texts.items()
        if path.lower().endswith(".md")
    }
    reached, too_deep = _walk(entry, pages, max_depth)
    findings = []
    for path, depth, source, line in too_deep[:1]:
        others = f", as are {len(too_deep) - 1} more" if len(too_deep) > 1 else ""
        short = quoted(path.removeprefix(prefix))
        message = f"{short} is {depth} links away from SKILL.md{others}"
        findings.append(TOO_DEEP.at(source, line, message, key="", magnitude=len(too_deep)))
    rest = [path for path in pages if path not in reached]
    folders = (prefix + "references/", prefix + "reference/")
    findings += _unused(entry, bundle, [p for p in rest if p.startswith(folders)])
    # A skill at the root shares its folder with the whole repository.
    browsed = [
        path
        for path in rest
        if not posixpath.basename(path).lower().startswith(_FOR_PEOPLE)
        and (prefix or path.startswith(folders))
        and "/." not in f"/{path.removeprefix(prefix)}"  # Listings leave out hidden folders.
    ]
    return [pages[path] for path in (*reached, *browsed)], findings


def _walk(
    entry: Page, pages: Mapping[str, Page], max_depth: int
) -> tuple[dict[str, None], list[tuple[str, int, str, int]]]:
    """The pages reached, and for each that is too deep: its depth, and what led to it."""
    reached: dict[str, None] = {}
    too_deep = []
    unread = deque([(entry, 1)] if pages else [])
    while unread:
        page, depth = unread.popleft()
        for path, line in _pointers(page, pages):
            if path not in reached:
                reached[path] = None
                unread.append((pages[path], depth + 1))
                if depth > max_depth and posixpath.basename(path) not in entry.outline.text:
                    too_deep.append((path, depth, page.path, line))
    return reached, too_deep


def _pointers(page: Page, pages: Mapping[str, Page]) -> Iterator[tuple[str, int]]:
    for link in islice(links(page), MAX_MATCHES):
        places = (join(at, link.target) for at in (posixpath.dirname(page.path), page.home, ""))
        if path := next(filter(pages.__contains__, places), None):
            yield path, link.span.line
    if page.kind == "skill":
        for mention in islice(mentions(page.outline.text, everywhere=False), 10 * MAX_MATCHES):
            if (path := join(page.home, mention.path)) in pages:
                yield path, 1


def _unused(entry: Page, bundle: Bundle, unreached: list[str]) -> Iterator[Finding]:
    texts = {entry.path: entry.outline.text, **bundle.texts}
    for path in unreached[:200]:
        short = path.removeprefix(folder_prefix(entry.path))
        stem = posixpath.basename(path)[:-3]
        # "Look in references/" and "references/<language>.md" point at all that is there.
        folders = "|".join(map(re.escape, ancestry(short)[1:-1]))
        if not (
            stem.lower() in _FOR_PEOPLE
            or re.search(rf"(?:{folders})/(?![\w-]+[./]\w)", entry.outline.text)
            or any(f"{stem}.md" in text for other, text in texts.items() if other != path)
            or f"`{stem}`" in entry.outline.text
        ):
            yield UNUSED.at(path, 1, f"nothing in the skill points at {quoted(short)}", key="")
