"""Adds drafts to the text of a query file, and accepts them. Every other byte stays as it was."""

import json
import re
from collections.abc import Collection, Iterator, Sequence

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from skillguard.core.problems import BadFile
from skillguard.features.triggers.drafting.suggest import Draft
from skillguard.subjects.queries.model import FORMAT_VERSION

_NEW_FILE = f"""\
# What users might ask, and whether this skill should fire for it.
# An entry marked as a draft counts in no gate. Correct or delete it, then run:
#   skillguard triggers --accept
version: {FORMAT_VERSION}
queries:
"""


def with_drafts(text: str | None, path: str, drafts: Sequence[Draft]) -> str:
    """`text` is None for a file that does not exist yet."""
    text = text or ""
    if text and not text.endswith("\n"):
        text += "\n"
    root = _compose(text, path)
    if root is None:
        return text + _NEW_FILE + _block(drafts, 2)
    queries = _field(root, "queries") if isinstance(root, MappingNode) else root
    if isinstance(queries, SequenceNode) and queries.flow_style and (queries.value or _flows(root)):
        end = queries.value[-1].end_mark.index if queries.value else queries.start_mark.index + 1
        entries = ",".join(f"\n    {_flow(draft)}" for draft in drafts)
        return text[:end] + ("," if queries.value else "") + entries + text[end:]
    if isinstance(queries, SequenceNode) and queries.value:
        end = _next_line(text, _end_of(queries))
        first = text.rfind("-", 0, queries.value[0].start_mark.index)
        return text[:end] + _block(drafts, first - text.rfind("\n", 0, first) - 1) + text[end:]
    is_empty = queries is None or queries.tag.endswith((":null", ":seq"))
    if _flows(root) or not isinstance(root, MappingNode) or not is_empty:
        raise BadFile(path, "it has no `queries` list to add drafts to", "Add an empty one.")
    indent = root.start_mark.column
    if queries is None:
        end = _next_line(text, _end_of(root))
        return f"{text[:end]}{' ' * indent}queries:\n{_block(drafts, indent + 2)}{text[end:]}"
    start, stop = queries.start_mark.index, queries.end_mark.index  # An empty list, or null.
    end = text.index("\n", stop) + 1
    return text[:start].rstrip(" ") + text[stop:end] + _block(drafts, indent + 2) + text[end:]


def accepted(text: str, path: str, lines: Collection[int]) -> str:
    """Without the file's own draft mark, nor those of the entries that start on `lines`."""
    root = _compose(text, path)
    marks = {
        key.start_mark.index: value.end_mark.index
        for entry in _mappings(root, depth=2)
        if entry is root or any(line - 1 in _rows(entry) for line in lines)
        for key, value in entry.value
        if str(key.value).lower() == "draft" and isinstance(value, ScalarNode)
    }
    pieces, position = [], 0
    for start, stop in sorted(marks.items()):
        row_start, row_end = text.rfind("\n", 0, start) + 1, _next_line(text, stop)
        before, rest = text[row_start:start], text[stop:row_end]
        if before.strip() or rest.strip()[:1] not in ("", "#") or text[start] == '"':
            key = text[start:stop].partition(":")[0]
            pieces += [text[position:start], f"{key}: false"]
            position = stop
        else:
            pieces += [text[position:row_start], before + rest.lstrip() if rest.strip() else ""]
            position = row_end
    return "".join(pieces) + text[position:]


def _compose(text: str, path: str) -> Node | None:
    try:
        root: Node | None = yaml.compose(text, Loader=yaml.SafeLoader)
    except yaml.YAMLError:
        raise BadFile(
            path, "skillguard cannot edit this kind of file", "Change its drafts by hand."
        ) from None
    return root


def _flows(node: Node) -> bool:
    return bool(getattr(node, "flow_style", False))


def _field(mapping: MappingNode, name: str) -> Node | None:
    return next((value for key, value in mapping.value if str(key.value).lower() == name), None)


def _mappings(node: Node | None, depth: int) -> Iterator[MappingNode]:
    if isinstance(node, MappingNode):
        yield node
    if depth and isinstance(node, MappingNode | SequenceNode):
        for child in node.value:
            yield from _mappings(child[1] if isinstance(child, tuple) else child, depth - 1)


def _rows(entry: MappingNode) -> range:
    last = entry.value[-1][0] if entry.value else entry
    return range(entry.start_mark.line, last.start_mark.line + 1)


def _end_of(node: Node) -> int:
    """A block collection's own end mark lies past the comments that follow it."""
    end = 0
    while isinstance(node, MappingNode | SequenceNode) and not node.flow_style:
        last = node.value[-1]
        key, node = last if isinstance(last, tuple) else (last, last)
        end = max(end, key.start_mark.index + 1)  # An alias has the marks of its anchor.
    return max(end, int(node.end_mark.index))


def _next_line(text: str, index: int) -> int:
    found = text.find("\n", max(index - 1, 0))
    return len(text) if found < 0 else found + 1


def _fields(draft: Draft) -> dict[str, str]:
    fields = {
        "query": _string(draft.text),
        "should_trigger": json.dumps(draft.expected),
        "category": "edge_case" if draft.edge else "",
        "tags": f"[{', '.join(draft.tags)}]" if draft.tags else "",
        "note": _string(draft.note) if draft.note else "",
        "draft": "true",
    }
    return {key: value for key, value in fields.items() if value}


def _block(drafts: Sequence[Draft], indent: int) -> str:
    return "".join(
        f"{' ' * indent}{'  ' if position else '- '}{key}: {value}\n"
        for draft in drafts
        for position, (key, value) in enumerate(_fields(draft).items())
    )


def _flow(draft: Draft) -> str:
    return "{" + ", ".join(f"{key}: {value}" for key, value in _fields(draft).items()) + "}"


def _string(text: str) -> str:
    text = re.sub(r"[\ud800-\udfff]", "\ufffd", text)
    return yaml.safe_dump(text, default_style='"', allow_unicode=True, width=1 << 30).strip()
