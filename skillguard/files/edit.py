"""Writes YAML, and changes users' YAML so that every other byte stays as it was.

ruamel.yaml renders what is new and says where things are. Its own round trip would respace a file,
so the text is spliced, and an edit counts only if the file reads back as intended.
"""

import io
import re
import textwrap
import warnings
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from typing import Any

from skillguard.core.problems import BadFile
from skillguard.files.yaml_document import load_yaml

_EMPTY_VALUE = re.compile(r"([ \t]*:)[ \t]*?(?: (?:\[\s*\]|null|~))?([ \t]*(?:#.*)?\n)", re.I)
_DASH = re.compile(r"^ *-(?=\s)", re.MULTILINE)


class Quoted(str):
    """Text that is written between double quotes."""


class Inline(dict[str, Any]):
    """A mapping that is written on one line, as a tuple is."""


def as_yaml(value: Any, flow: bool = False) -> str:
    """One line for each value."""
    from ruamel.yaml import YAML

    yaml = YAML(typ="safe", pure=True)
    yaml.Representer = _representer()
    yaml.default_flow_style, yaml.width = flow, 10**9
    yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.dump(value, stream := io.StringIO())
    return textwrap.dedent(stream.getvalue())


@cache
def _representer() -> Any:
    from ruamel.yaml.representer import SafeRepresenter

    class Representer(SafeRepresenter):
        def ignore_aliases(self, data: Any) -> bool:
            return True

    def text(writer: Any, value: str) -> Any:
        # What YAML 1.1 or 1.2 could take for a number or a flag: a hash such as 12e4, or "no".
        # YAML 1.1 also ends a value between brackets at a question mark.
        is_unclear = re.match(r"[-+.\d]|(?:yes|no|on|off)?$|.*\?", value, re.IGNORECASE)
        needs_quotes = is_unclear or isinstance(value, Quoted) or not value.isprintable()
        value = re.sub(r"[\ud800-\udfff]", "\ufffd", str(value))
        return writer.represent_scalar(tag + "str", value, '"' if needs_quotes else None)

    tag, add = "tag:yaml.org,2002:", Representer.add_representer
    add(str, text)
    add(Quoted, text)
    add(Inline, lambda writer, value: writer.represent_mapping(tag + "map", value, True))
    add(tuple, lambda writer, value: writer.represent_sequence(tag + "seq", value, True))
    return Representer


class ListEditor:
    """The list under a top-level key, or the list that is the whole file. Raises BadFile."""

    def __init__(self, text: str, path: str, key: str) -> None:
        self._text = text if text.endswith("\n") or not text else text + "\n"
        self._path, self._key = path, key
        self._value = {} if (value := load_yaml(text, path).value) is None else value
        self._node = root = _compose(self._text, path)
        self._items, self._after_key, self._margin = self._value, 0, 0
        if isinstance(self._value, dict):
            self._key = next((each for each in self._value if each.lower() == key), key)
            self._items = self._value.get(self._key) or []
            self._node = self._open(root)
        if not isinstance(self._items, list):
            raise self._refusal()

    def rows(self) -> list[range]:
        """The lines of each item from 0, with the comments that are indented inside it."""
        if not self._items:
            return []
        if self._node.flow_style:
            raise self._refusal()
        lines, dash = self._text.split("\n"), " " * self._indent + "-"
        first, limit = self._text.count("\n", 0, self._after_key), self._node.end_mark.line
        starts = [row for row in range(first, limit) if (lines[row] + " ").startswith(dash + " ")]
        if len(starts) != len(self._items):
            raise self._refusal()
        spans = []
        for start, stop in zip(starts, [*starts[1:], limit], strict=True):
            keeps_blanks = any(re.search(r"[|>]\d?\+", line) for line in lines[start:stop])
            while lines[stop - 1][: len(dash)].lstrip().startswith("#") or not (
                keeps_blanks or lines[stop - 1].strip()
            ):
                stop -= 1
            spans.append(range(start, stop))
        return spans

    def appended(self, items: str) -> str:
        """`items` is a block list, as `as_yaml` writes one."""
        return self.edited({len(self._items): items})

    def edited(self, added: Mapping[int, str], dropped: Collection[int] = ()) -> str:
        """With each of `added` put before the item of that index."""
        wanted: list[Any] = []
        for index in range(len(self._items) + 1):
            wanted += load_yaml(added.get(index, ""), self._path).value or []
            wanted += [] if index in dropped else self._items[index : index + 1]
        if self._node is not None and self._node.flow_style:
            text = self._in_flow(wanted[len(self._items) :])
        else:
            text = self._in_block(added, dropped)
        is_mapping = isinstance(self._value, dict)
        whole = {**self._value, self._key: wanted or None} if is_mapping else wanted
        return _checked(text, self._path, whole, self._refusal())

    def _open(self, root: Any) -> Any:
        """The list's node. An empty block list has none, and is left as a bare key."""
        pairs = root.value if root is not None and root.id == "mapping" else []
        key, node = next(((k, v) for k, v in pairs if k.value == self._key), (None, None))
        self._margin = pairs[0][0].start_mark.column if pairs else 0
        if key is None:
            end = root.end_mark.index if pairs else len(self._text)
            opening = f"{self._text[:end]}{' ' * self._margin}{self._key}:\n"
            self._text, self._after_key = opening + self._text[end:], len(opening)
            return None
        self._after_key = key.end_mark.index
        if self._items or (root.flow_style and node is not None and node.id == "sequence"):
            return node
        if not (empty := _EMPTY_VALUE.match(self._text, self._after_key)):
            raise self._refusal()
        opening = self._text[: empty.start()] + empty[1] + empty[2]
        self._text, self._after_key = opening + self._text[empty.end() :], len(opening)
        return None

    @property
    def _indent(self) -> int:
        dash = _DASH.search(self._text, self._after_key) if self._items else None
        return len(dash[0]) - 1 if dash else self._margin + 2

    def _in_block(self, added: Mapping[int, str], dropped: Collection[int]) -> str:
        lines, rows = [line + "\n" for line in self._text.split("\n")[:-1]], self.rows()
        ends = [self._text.count("\n", 0, self._after_key), *(span.stop for span in rows)]
        for index in reversed(range(len(rows) + 1)):
            if index in dropped:
                del lines[rows[index].start : rows[index].stop]
            place = rows[0].start if rows and not index else ends[index]
            lines.insert(place, textwrap.indent(added.get(index, ""), " " * self._indent))
        return "".join(lines)

    def _in_flow(self, items: list[Any]) -> str:
        nodes = self._node.value
        end = nodes[-1].end_mark.index if nodes else self._node.start_mark.index + 1
        new = ",".join("\n    " + as_yaml([item], flow=True).strip()[1:-1] for item in items)
        return self._text[:end] + ("," if nodes and new else "") + new + self._text[end:]

    def _refusal(self) -> BadFile:
        cause = f"its `{self._key}` cannot be added to safely, so it was left as it is"
        return BadFile(self._path, cause, "Write them as a block list, each on its `- ` line.")


def switched_off(text: str, path: str, flag: str, lines: Collection[int]) -> str:
    """Without the key `flag` at the top, and in the entries of lists that start on `lines`."""
    root = _compose(text, path)
    marks = {
        key.start_mark.index: value.end_mark.index
        for entry in _mappings(root, depth=2)
        if entry is root
        or any(entry.start_mark.line < n <= entry.value[-1][0].start_mark.line + 1 for n in lines)
        for key, value in entry.value
        if str(key.value).lower() == flag and value.id == "scalar" and value.value
    }
    edited = text
    for start, stop in sorted(marks.items(), reverse=True):
        row_start, row_end = text.rfind("\n", 0, start) + 1, (text + "\n").index("\n", stop) + 1
        before, rest = text[row_start:start], text[stop:row_end]
        if before.strip() or rest.strip()[:1] not in ("", "#") or text[start] == '"':
            edited = f"{edited[:start]}{text[start:stop].partition(':')[0]}: false{edited[stop:]}"
        else:
            comment = before + rest.lstrip() if rest.strip() else ""
            edited = edited[:row_start] + comment + edited[row_end:]
    refusal = BadFile(path, f"its `{flag}` marks cannot be removed safely", "Remove them by hand.")
    return _checked(edited, path, load_yaml(text, path).value, refusal, flag)


def _mappings(node: Any, depth: int) -> Iterator[Any]:
    if node is not None and node.id != "scalar":
        if node.id == "mapping" and node.value:
            yield node
        for child in node.value if depth else ():
            yield from _mappings(child[1] if isinstance(child, tuple) else child, depth - 1)


def _compose(text: str, path: str) -> Any:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    try:
        with warnings.catch_warnings(action="ignore"):  # Such as of an anchor that is used again.
            return YAML(typ="safe", pure=True).compose(text)
    except YAMLError:
        raise BadFile(
            path, "skillguard cannot edit this kind of file", "Edit it by hand."
        ) from None


def _checked(text: str, path: str, wanted: Any, refusal: BadFile, ignored: str = "") -> str:
    try:
        if _without(load_yaml(text, path).value, ignored) == _without(wanted, ignored):
            return text
    except BadFile:
        pass
    raise refusal


def _without(value: Any, key: str) -> Any:
    if isinstance(value, dict):
        return {name: _without(item, key) for name, item in value.items() if name.lower() != key}
    return [_without(item, key) for item in value] if isinstance(value, list) else value
