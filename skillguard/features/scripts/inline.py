"""Faults in a documented command that no reading of its placeholders would mend."""

import re
import sys
from collections.abc import Iterator
from itertools import islice

from skillguard.core.finding import Finding, quoted
from skillguard.core.fix import Edit, Fix, Span
from skillguard.core.limits import MAX_MATCHES
from skillguard.features.scripts import rules
from skillguard.features.scripts.calls import SHELL_FENCES
from skillguard.text.counter_examples import is_counter_example
from skillguard.text.markdown import Outline

_PYTHON = r"""python[\d.]* -c (?:"([^"\\`]{1,5000})"|'([^']{1,5000})')(?![^\s);|&])"""
_DOUBLED_QUOTE = r'(?m)^[^"\'\\#\n]*+(?:"[^"\\\n]*+"[^"\'\\#\n]*+)*+(?<=[^"]")"$'


def check_inline(page: str, outline: Outline) -> Iterator[Finding]:
    for fence in islice(outline.fences, MAX_MATCHES):
        if fence.info in SHELL_FENCES:
            start = outline.text.find("\n", fence.start) + 1
            found = [
                *_missing_imports(page, outline.text, start, fence.end),
                *_doubled_quote(page, outline.text, start, fence.end),
            ]
            if found and not is_counter_example(outline, start):
                yield from found


def _missing_imports(page: str, text: str, start: int, end: int) -> Iterator[Finding]:
    """Only the standard library's names count: any other may stand for the reader's own."""
    for match in islice(re.compile(_PYTHON).finditer(text, start, end), MAX_MATCHES):
        from textwrap import dedent

        from skillguard.features.scripts.read.python import read_python

        code = dedent(match[1] or match[2])
        for mark in read_python(code).marks:
            is_module = mark.text in sys.stdlib_module_names and f"{mark.text}." in code
            if mark.kind == "undefined-name" and is_module:
                message = f"this `python -c` uses {quoted(mark.text)}, but never imports it"
                yield rules.UNDEFINED_NAME.at(
                    page, None, message, span=Span.of(text, *match.span())
                )


def _doubled_quote(page: str, text: str, start: int, end: int) -> Iterator[Finding]:
    code = text[start:end]
    match = code.count('"') % 2 and "<<" not in code and re.search(_DOUBLED_QUOTE, code)
    # After an odd number of quotes, the line closes a longer string.
    if match and code.count('"', 0, match.start()) % 2 == 0:
        span = Span.of(text, start + match.end() - 1, start + match.end())
        message = "the command ends in one quote too many, so the shell waits for more"
        fix = Fix("Delete it", (Edit(span, ""),), safe=False)
        yield rules.SYNTAX.at(page, None, message, severity="warning", span=span, fix=fix)
