"""A parsed file that can point at, and rewrite, any of its values."""

import codecs
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from skillguard.core.document import Address, Document
from skillguard.core.finding import Finding, Rule, Severity, quoted
from skillguard.core.fix import Edit, Fix, Span
from skillguard.core.problems import BadFile
from skillguard.files.documents import parse_document
from skillguard.files.encoding import detect_encoding
from skillguard.files.tree import Tree

_BETWEEN = re.compile(r"[\s,:]*")


class Source(NamedTuple):
    document: Document
    text: str

    @property
    def path(self) -> str:
        return self.document.path

    @property
    def value(self) -> Any:
        return self.document.value

    def at(
        self,
        rule: Rule,
        address: Address,
        message: str,
        *,
        help: str | None = None,
        severity: Severity | None = None,
        fix: Fix | None = None,
    ) -> Finding:
        """At the value, or at its nearest ancestor that exists."""
        if self.path.endswith(".json"):
            start, end = self._locate(address)
        else:
            before = self.text.split("\n")[: self.document.line(*address) - 1]
            start, end = sum(map(len, before)) + len(before), len(self.text)
        length = len(self.text[start:end].partition("\n")[0])
        span = Span.of(self.text, start, start + length)
        return rule.at(self.path, None, message, help=help, severity=severity, span=span, fix=fix)

    def replace(self, address: Address, value: object, title: str, safe: bool = True) -> Fix:
        """For JSON only."""
        start, end = self._locate(address)
        edit = Edit(Span.of(self.text, start, end), json.dumps(value, ensure_ascii=False))
        return Fix(title, (edit,), safe=safe)

    def _locate(self, address: Address) -> tuple[int, int]:
        place = len(self.text) - len(self.text.lstrip()), len(self.text.rstrip())
        for step in address:
            if (inner := _children(self.text, place[0]).get(step)) is None:
                break
            place = inner
        return place


@lru_cache(maxsize=8)
def _children(text: str, start: int) -> dict[str | int, tuple[int, int]]:
    """Where each value of the object or list at `start` begins and ends."""

    def skip(offset: int) -> int:
        return match.end() if (match := _BETWEEN.match(text, offset)) else offset

    found: dict[str | int, tuple[int, int]] = {}
    decode, position = json.JSONDecoder().raw_decode, skip(start + 1)
    while text[start] in "[{" and text[position] not in "]}":
        key, value = len(found), position
        if text[start] == "{":
            key, after = decode(text, position)
            value = skip(after)
        end = decode(text, value)[1]
        found[key] = value, end
        position = skip(end)
    return found


def check_file(
    tree: Tree, path: str, rule: Rule, check: Callable[[Source], Iterator[Finding]]
) -> Iterator[Finding]:
    """A file that cannot be parsed is one finding of `rule`."""
    try:
        text = tree.read_text(path)
        source = Source(parse_document(text, path), text)
    except BadFile as problem:
        dangling = BadFile(path, "this symbolic link leads nowhere", "Replace it with the file.")
        yield unreadable(
            rule, dangling if tree.is_link(path) and not tree.exists(path) else problem
        )
    else:
        yield from check(source)


def check_encoding(tree: Tree, path: str, rule: Rule, allows_bom: bool = True) -> Iterator[Finding]:
    """We read whatever a Windows shell or editor saves, but the clients do not."""
    with suppress(BadFile), tree.open(path) as file:
        start = file.read(4)
        if (encoding := detect_encoding(start)) != "utf-8-sig":
            tree.read_text(path)  # What is not even that has a finding already.
            message = f"the file is {encoding.upper()}, which the client cannot read"
            yield rule.at(path, 1, message, help="Save it as UTF-8.", key="encoding")
        elif start.startswith(codecs.BOM_UTF8) and not allows_bom:
            yield rule.at(
                path,
                1,
                "a byte order mark (BOM) makes Claude Code refuse this file",
                help="Save it as UTF-8 without a BOM, or run `skillguard lint --fix`.",
                key="encoding",
                fix=Fix("Drop the byte order mark", action="drop-bom"),
            )


def unreadable(rule: Rule, problem: BadFile) -> Finding:
    return rule.at(problem.path, problem.line, problem.cause, help=problem.remedy, key="unreadable")


def label(address: Address) -> str:
    """Without positions, so that a finding stays the same when a list grows."""
    keys = ".".join(step for step in address if isinstance(step, str))
    return quoted(keys) if keys else "the file"
