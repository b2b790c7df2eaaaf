"""The requirements in a Markdown or plain text document."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from skillguard.model.requirement import Requirement, RequirementType
from skillguard.read.criteria.blocks import Block, read_blocks
from skillguard.read.criteria.identity import hash_of, id_from_wording, with_unique_ids

_LABEL = re.compile(
    r"(?:\d[\d.]{0,12} +)?\[?("
    r"(?!(?:UTF|ISO|SHA|RFC|AES|CVE|IEEE|TLS|GPT)\b)[A-Z]{1,8}(?:[-_][A-Z]{1,12}){0,3}[-_]\d{1,6}"
    r"(?:[.-]\d{1,4}){0,4}[a-z]?|(?:N?FR|REQ|US|UC|BR|SR|R|F)\d{1,6}(?:\.\d{1,4}){0,4}"
    r"|(?i:(?:conditional )?requirement|(?:user )?story) #?\d{1,6}(?:\.\d{1,4}){0,5}"
    r")\]?(?:[ \t]*[:.)–—-]+\s*|\s+|$)"
)
_STORY = re.compile(r"\bas an? [^.]{2,80}?\b(?:I|we)(?: want| need| can| would like|'d like)", re.I)
_BINDING = re.compile(r"\b(?:(?i:shall|must)|SHOULD|(?:is|are) required to)\b")
_WISHED = re.compile(r"\b(?:should|needs? to|ha(?:s|ve) to|cannot|may not|MAY)\b")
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
    r"|future (?:work|enhancement|consideration)",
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
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!\bvs\.)\s+(?=[A-Z\"`])")
_HASHTAG = re.compile(r"(?<!\S)#([a-z][\w-]{1,30})")
_CONTEXT_LENGTH = 1200
_LEAST_WORDS = 4


class _Section(NamedTuple):
    headings: tuple[str, ...]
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


def read_prose(text: str, path: str) -> list[Requirement]:
    version = match[1].rstrip(".") if (match := _VERSION.search(text[:3000])) else ""
    body = _FRONTMATTER.sub(lambda found: "\n" * found[0].count("\n"), text)
    is_markdown = path.lower().endswith((".md", ".markdown", ".mdx"))
    found = []
    for section in _sections(read_blocks(body, is_markdown)):
        if any(map(_ASKS_NOTHING.search, section.headings)):
            continue
        context = "\n".join(_flat(block.text) for block in section.blocks)[:_CONTEXT_LENGTH]
        found += [
            Requirement(
                id=chunk.label or id_from_wording(chunk.text),
                document=path,
                path=path,
                line=chunk.line,
                text=chunk.text,
                hash=hash_of(chunk.text),
                type=chunk.type,
                confidence=chunk.confidence,
                version=version,
                heading=_topic(section.headings),
                context="" if context == chunk.text else context,
                labels=tuple(_HASHTAG.findall(chunk.text)),
            )
            for chunk in _chunks(section)
        ]
    return with_unique_ids(found)


def _sections(blocks: Sequence[Block]) -> list[_Section]:
    """A labelled heading keeps its plain subheadings, such as "Acceptance criteria"."""
    sections = [_Section((), [])]
    trail: list[Block] = []
    labelled_depth = 0
    for block in blocks:
        if block.kind != "heading":
            sections[-1].blocks.append(block)
            continue
        label, _ = _split_label(block.text)
        is_inside = 0 < labelled_depth < block.depth
        if is_inside and not label and not _ASKS_NOTHING.search(block.text):
            continue
        trail = [*(above for above in trail if above.depth < block.depth), block]
        labelled_depth = block.depth if label else 0
        sections.append(_Section(tuple(one.text for one in trail), [], label, block.line))
    return sections


def _chunks(section: _Section) -> list[_Chunk]:
    asks = not section.label and any(map(_ASKS.search, section.headings[-2:]))
    chunks = [
        chunk
        for block in _joined(section.blocks)
        for chunk in _in_block(block, asks)
        if len(chunk.text.split()) >= (2 if chunk.label else _LEAST_WORDS)
    ]
    if not section.label:
        return chunks
    if chunks:
        firm = [chunk for chunk in chunks if chunk.confidence > 0.7 or chunk.label] or chunks
        return [chunk._replace(label=chunk.label or section.label, confidence=1) for chunk in firm]
    title = _split_label(section.headings[-1])[1]
    body = [_flat(block.text) for block in section.blocks if not _FIELD.match(block.text)]
    text = ": ".join(filter(None, (title, " ".join(body)[:_CONTEXT_LENGTH])))
    return [_Chunk(text, section.line, 0.8, section.label)] if text else []


def _joined(blocks: Sequence[Block]) -> Iterator[Block]:
    """ "The system must:" is completed by each item of the list that follows."""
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
    if _BOILERPLATE.search(block.text) or _FIELD.match(block.text):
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
        for sentence in _SENTENCE_END.split(text):
            start = line + text.count("\n", 0, text.find(sentence))
            yield from _classified(_flat(sentence), start, "", False)


def _in_row(block: Block) -> Iterator[_Chunk]:
    cells = block.text.splitlines()
    label, rest = _split_label(cells[0]) if cells else ("", "")
    if cells := [rest, *cells[1:]] if label else cells:
        text = next(filter(_BINDING.search, cells), max(cells, key=len))
        yield from _classified(text, block.line, label, False)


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
    if text.endswith("?"):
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
