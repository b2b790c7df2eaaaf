"""The requirements in a Markdown or plain text document."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from skillguard.features.criteria.read.blocks import BOLD_TITLE_DEPTH, Block, read_blocks
from skillguard.features.criteria.read.identity import hash_of, id_from_wording, with_unique_ids
from skillguard.features.criteria.requirement import Requirement, RequirementType
from skillguard.text.sentences import REQUIREMENT, sentence_spans

_LABEL = re.compile(
    r"(?:\d[\d.]{0,12} +)?\[?("
    r"(?!(?:UTF|ISO|SHA|RFC|AES|CVE|IEEE|TLS|GPT)\b)[A-Z]{1,8}(?:[-_][A-Z]{1,12}){0,3}[-_]\d{1,6}"
    r"(?:[.-]\d{1,4}){0,4}[a-z]?|(?:N?FR|REQ|US|UC|BR|SR|R|F)\d{1,6}(?:\.\d{1,4}){0,4}"
    r"|(?i:(?:conditional )?requirement|(?:user )?story) #?\d{1,6}(?:\.\d{1,4}){0,5}"
    r")\]?(?:[ \t]*[:.)–—-]+\s*|\s+|$)"
)
_STORY = re.compile(r"\bas an? [^.]{2,80}?\b(?:I|we)(?: want| need| can| would like|'d like)", re.I)
_BINDING = re.compile(r"\b(?:(?i:shall|must)|SHOULD|(?:is|are) required to)\b")
_FORMAL = re.compile(r"\b(?:shall|SHALL|MUST|SHOULD|MAY|(?i:given\b.{3,400}?\bthen))\b")
_WISHED = re.compile(
    r"\b(?:should|needs? to|ha(?:s|ve) to|cannot|may not|MAY|(?:may|can) only"
    r"|(?:may|can) \w+ (?:at most|up to|no more than))\b"
)
_SCENARIO = re.compile(r"(?:given|when|if)\b.{3,400}?\bthen\b", re.I)
_ASKS = re.compile(
    r"requirement|feature|acceptance|criteria|stor(?:y|ies)|capabilit|functional|must.have|rules"
    r"|use case|\bscope|\bmvp",
    re.I,
)
_ASKS_NOTHING = re.compile(
    r"out.of.scope|not in scope|non.?goals?|glossary|definitions$|references$"
    r"|open (?:question|issue)"
    r"|contents$|(?:revision|version|document) history|change.?log|licen[cs]e$|won't have"
    r"|future (?:work|enhancement|consideration)"
    r"|milestones$|timeline$|problem statement$|risks(?: and mitigations?| & mitigations?)?$",
    re.I,
)
_BOILERPLATE = re.compile(r"RFC ?2119|BCP ?14|are to be interpreted as", re.I)
_FIELD = re.compile(
    r"(?:priority|status|owner|source|rationale|dependencies|estimate|tags|notes?|version) ?:", re.I
)
_VERSION = re.compile(
    r"^[ \t>*_|-]{0,8}(?:document )?version[ \t*_]{0,4}[:| ][ \t*_\"']{0,6}v?(\d[\w.-]{0,19})",
    re.I | re.M,
)
_FRONTMATTER = re.compile(r"\A---[ \t]*\n.*?\n---[ \t]*$", re.S | re.M)
_HASHTAG = re.compile(r"(?<!\S)#([a-z][\w-]{1,30})")
_TAGS = re.compile(r"^tags ?:((?:.*)(?:\n *- .*)*)", re.I | re.M)
_LIST_TITLE = re.compile(r"(?:acceptance criteria|requirements|business rules) ?:", re.I)
_CONTEXT_LENGTH = 1200
_LEAST_WORDS = 4


class _Section(NamedTuple):
    headings: tuple[str, ...]
    """From the top down, without the title of a document that has other headings."""
    blocks: list[Block]
    label: str = ""
    """Set when a heading names one requirement, such as "FR-3: Export"."""
    line: int = 1


class _Chunk(NamedTuple):
    text: str
    line: int
    confidence: float
    label: str = ""
    type: RequirementType = "requirement"
    details: str = ""
    """More text whose change is a change of this requirement."""


def read_prose(text: str, path: str) -> list[Requirement]:
    version = match[1].rstrip(".") if (match := _VERSION.search(text[:3000])) else ""
    body = _FRONTMATTER.sub(lambda found: "\n" * found[0].count("\n"), text)
    is_markdown = path.lower().endswith((".md", ".markdown", ".mdx"))
    shared = _tags_in(front[0]) if (front := _FRONTMATTER.match(text)) else []
    found = []
    for section in _sections(read_blocks(body, is_markdown)):
        if any(map(_ASKS_NOTHING.search, section.headings)):
            continue
        context = "\n".join(_flat(block.text) for block in section.blocks)[:_CONTEXT_LENGTH]
        tags = shared + [tag for block in section.blocks for tag in _tags_in(block.text)]
        found += [
            Requirement(
                id=chunk.label or id_from_wording(chunk.text),
                document=path,
                path=path,
                line=chunk.line,
                text=chunk.text,
                hash=hash_of(chunk.text + chunk.details),
                type=chunk.type,
                confidence=chunk.confidence,
                version=version,
                heading=_topic(section.headings),
                context="" if context == chunk.text else context,
                labels=tuple(dict.fromkeys([*_HASHTAG.findall(chunk.text), *tags])),
            )
            for chunk in _chunks(section)
        ]
    return with_unique_ids(found)


def _tags_in(text: str) -> list[str]:
    """Those of a `tags:` line, written as a list of either YAML style or with commas."""
    written = match[1] if (match := _TAGS.search(text)) else ""
    return [tag for part in re.split(r"[,\n]", written) if (tag := part.strip(" \t-[]\"'`#"))]


def _sections(blocks: Sequence[Block]) -> list[_Section]:
    """A labelled heading keeps its plain subheadings, such as "Acceptance criteria"."""
    sections = [_Section((), [])]
    trail: list[Block] = []
    labelled_depth = 0
    for block in _without_title(blocks):
        if block.kind != "heading":
            sections[-1].blocks.append(block)
            continue
        label, _ = _split_label(block.text)
        if label and block.depth == BOLD_TITLE_DEPTH:
            block = block._replace(depth=block.depth - 1)
        is_inside = 0 < labelled_depth < block.depth
        if is_inside and not label and not _ASKS_NOTHING.search(block.text):
            continue
        trail = [*(above for above in trail if above.depth < block.depth), block]
        labelled_depth = block.depth if label else 0
        sections.append(_Section(tuple(one.text for one in trail), [], label, block.line))
    return sections


def _without_title(blocks: Sequence[Block]) -> Sequence[Block]:
    """That a document is called "Requirements" does not make its every list one of them."""
    first, *rest = [one for one in blocks if one.kind == "heading"] or [Block("heading", "", 1)]
    is_title = any(one.depth < BOLD_TITLE_DEPTH for one in rest) and not _LABEL.match(first.text)
    if is_title and first.depth == 1 and all(one.depth > 1 for one in rest):
        return [block for block in blocks if block is not first]
    return blocks


def _chunks(section: _Section) -> list[_Chunk]:
    asks = not section.label and any(map(_ASKS.search, section.headings))
    announced = set() if section.label else _announced(section.blocks)
    chunks = [
        chunk
        for block in _joined(list(_folded(section.blocks)) if asks else section.blocks)
        for chunk in _in_block(block, asks or block.line in announced)
        if len(chunk.text.split()) >= (2 if chunk.label else _LEAST_WORDS)
    ]
    if not section.label:
        return chunks
    body = [_flat(block.text) for block in section.blocks if not _FIELD.match(block.text)]
    firm = [
        one for one in chunks if one.label or one.type == "user_story" or _FORMAL.search(one.text)
    ]
    if [one.type for one in firm] == ["user_story"]:
        firm = [firm[0]._replace(details=" ".join(body))]
    if firm := firm or (chunks if len(section.blocks) == 1 else []):
        return [chunk._replace(label=chunk.label or section.label, confidence=1) for chunk in firm]
    title = _split_label(section.headings[-1])[1]
    text = ": ".join(filter(None, (title, " ".join(body))))
    return [_Chunk(text, section.line, 0.8, section.label)] if text else []


def _announced(blocks: Sequence[Block]) -> set[int]:
    """The lines of the items that follow a line such as "Acceptance criteria:"."""
    lines, is_open = set(), False
    for block in blocks:
        if block.kind != "item":
            is_open = _LIST_TITLE.fullmatch(block.text.rpartition("\n")[2]) is not None
        elif is_open:
            lines.add(block.line)
    return lines


def _folded(blocks: Sequence[Block]) -> Iterator[Block]:
    """A listed feature takes in its details, unless one of them is a requirement itself."""
    starts = [index for index, block in enumerate(blocks) if block.depth < 2 or index == 0]
    for start, end in zip(starts, [*starts[1:], len(blocks)], strict=False):
        head, *details = family = blocks[start:end]
        texts = [_flat(block.text) for block in family]
        if details and not any(_BINDING.search(text) or _LABEL.match(text) for text in texts):
            yield head._replace(text=f"{texts[0].rstrip(':')}: {'; '.join(texts[1:])}")
        else:
            yield from family


def _joined(blocks: Sequence[Block]) -> Iterator[Block]:
    """A lead-in such as "The system must:" is completed by each item of its list."""
    lead: Block | None = None
    for index, block in enumerate(blocks):
        if lead and block.kind == "item" and block.depth > lead.depth:
            is_whole = _BINDING.search(block.text) or _LABEL.match(block.text)
            yield block if is_whole else block._replace(text=f"{lead.text} {block.text}")
            continue
        following = blocks[index + 1] if index + 1 < len(blocks) else block
        opens_a_list = following.kind == "item" and following.depth > block.depth
        demands = _BINDING.search(block.text) or _WISHED.search(block.text)
        lead = None
        if opens_a_list and demands and block.text.endswith(":"):
            lead = block._replace(text=_flat(block.text).rstrip(":"))
        else:
            yield block


def _in_block(block: Block, asks: bool) -> Iterator[_Chunk]:
    if _FIELD.match(block.text):
        return
    if block.kind == "row":
        yield from _in_row(block)
        return
    for offset, written in _statements(block.text):
        label, text = _split_label(written)
        line = block.line + offset
        if label or block.kind == "item" or _STORY.search(text):
            yield from _classified(_flat(text), line, label, asks and block.depth == 1)
            continue
        for start, stop in sentence_spans(text, REQUIREMENT):
            first = line + text.count("\n", 0, start)
            yield from _classified(_flat(text[start:stop]), first, "", False)


def _in_row(block: Block) -> Iterator[_Chunk]:
    first, *others = block.text.split("\n")
    label, rest = _split_label(first)
    cells = list(filter(None, (rest, *others)))
    stated = (cell for cell in cells if _STORY.search(cell) or _BINDING.search(cell))
    yield from _classified(next(stated, ": ".join(cells)), block.line, label, False)


def _statements(text: str) -> Iterator[tuple[int, str]]:
    """People put one labelled requirement or story on each line, with no blank line between."""
    lines = text.split("\n")
    starts = [
        index
        for index, line in enumerate(lines)
        if index == 0 or _LABEL.match(line) or _STORY.match(line)
    ]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        yield start, "\n".join(lines[start:end])


def _classified(text: str, line: int, label: str, is_listed: bool) -> Iterator[_Chunk]:
    if text.endswith("?") or _BOILERPLATE.search(text):
        return
    if _STORY.search(text):
        yield _Chunk(text, line, 1.0 if label else 0.9, label, "user_story")
    elif label:
        yield _Chunk(text, line, 1.0, label)
    elif _BINDING.search(text) or _SCENARIO.match(text):
        yield _Chunk(text, line, 0.9)
    elif _WISHED.search(text):
        yield _Chunk(text, line, 0.7)
    elif is_listed and not text.endswith(":"):
        yield _Chunk(text, line, 0.6, type="prd")


def _split_label(text: str) -> tuple[str, str]:
    match = _LABEL.match(text)
    return (re.sub("[ #]+", "-", match[1]), text[match.end() :]) if match else ("", text)


def _topic(headings: Sequence[str]) -> str:
    """The nearest heading that says more than a label."""
    titles = (_split_label(heading)[1].lstrip("0123456789. ") for heading in reversed(headings))
    return next((title for title in titles if title and not title.startswith("Condition ")), "")


def _flat(text: str) -> str:
    return " ".join(text.split())
