"""Blocks of JSON, YAML and TOML that are meant to be copied, and do not parse."""

import json
import re
from collections.abc import Iterator
from itertools import islice

from skillguard.core.finding import Finding, Rule
from skillguard.core.fix import Span
from skillguard.core.limits import MAX_MATCHES
from skillguard.features.lint.rules.page import Page
from skillguard.text.counter_examples import is_labelled_bad
from skillguard.text.markdown import Fence

INVALID = Rule(
    "data-block-invalid",
    "warning",
    "body",
    "A block of JSON, YAML or TOML does not parse",
    "The model copies it, fault included. Sketches are left alone: fragments, comments, `...`, "
    "placeholders, templates, and blocks shown as wrong.",
    "Correct the block, or mark it as `text` if it is only a sketch.",
    bad='```json\n{\n  "flatten": true\n  "font": "Helvetica"\n}\n```',
    good='```json\n{\n  "flatten": true,\n  "font": "Helvetica"\n}\n```',
    minutes=2,
)

_LONGEST = 50_000
_STRING = r'"(?:[^"\\\n]|\\.)*+"'
# Outside its strings: a comment, a gap, a placeholder, a type, a range, or a line of a diff.
_JSON_SKETCH = (
    r"[/#…<>|$%*→]|\.\.|\{\{|\": *\[? *(?!true|false|null)[A-Za-z_]|\d-\d|\d[a-df-z+]|\n[-+] "
    r"|[\[{,] *[A-Za-z_][\w .-]*[\]},(]|\n *\w+: "
)
_SKETCH = (
    r"(?m)\{\{|\{%|<%|\.\.\.|…|^ *(?:- )?[<\[{$@]\S*[a-zA-Z ]+[>\]}]$|<[\w -]+>|[❌✗]"
    r"|(?i:# *(?:bad|wrong|invalid|incorrect|broken|error))"
)
# Frontmatter is shown with the Markdown after it, and a setting beside the command for it.
_NOT_ONLY_YAML = r"(?m)!`|^(?:---|argument-hint:|[^\s#:]++(?!:)(?<!^-))"

_Fault = tuple[int, str]
"""The line within the block, from 1, and the parser's words."""


def check_data_blocks(page: Page) -> Iterator[Finding]:
    for fence in islice(page.outline.fences, MAX_MATCHES):
        language = fence.info.partition(" ")[0].lower()
        find_fault = _PARSERS.get(language)
        if not find_fault or not fence.closed or fence.inner_opening or len(fence.code) > _LONGEST:
            continue
        try:
            fault = find_fault(_unindented(page, fence))
        except RecursionError:
            continue
        if fault and not is_labelled_bad(page.outline, fence.start):
            line = fence.line + min(fault[0], fence.code.count("\n"))
            message = f"this {language.upper().replace('YML', 'YAML')} does not parse: {fault[1]}"
            # A template's blanks are filled in before anything parses it.
            has_blanks = "template" in page.path.removeprefix(page.home).lower()
            yield INVALID.at(
                page.path,
                line,
                message,
                severity="info" if has_blanks and page.kind == "reference" else None,
                key=language,
                span=Span(line, 1, line + 1, 1),
            )


def _unindented(page: Page, fence: Fence) -> str:
    text = page.outline.text
    if text[fence.start] in "`~":
        return fence.code
    depth = text.index("```" if "```" in text[fence.start : fence.start + 99] else "~", fence.start)
    return re.sub(rf"(?m)^[ \t>]{{0,{depth - fence.start}}}", "", fence.code)


def _json_fault(code: str) -> _Fault | None:
    if not code.lstrip().startswith(("{", "[")):
        return None
    try:
        # What follows the first value is another example, or a remark.
        json.JSONDecoder(strict=False).raw_decode(code, len(code) - len(code.lstrip()))
    except json.JSONDecodeError as error:
        is_sketch = re.search(_JSON_SKETCH, re.sub(_STRING, '""', code)) or re.search(
            r'"\.\.\.', code
        )
        # One that just stops is the opening that an answer must have.
        if not is_sketch and error.pos < len(code.rstrip()) - 1:
            return error.lineno, error.msg.lower().removesuffix(" at").removesuffix(" starting")
    except ValueError:  # A number with thousands of digits.
        pass
    return None


def _yaml_fault(code: str) -> _Fault | None:
    from skillguard.files.yaml_document import syntax_fault

    fault = syntax_fault(code)
    is_excused = fault and (re.search(_SKETCH, code) or re.search(_NOT_ONLY_YAML, code))
    return None if is_excused else fault


def _toml_fault(code: str) -> _Fault | None:
    import tomllib

    try:
        tomllib.loads(code)
    except ValueError as error:
        cause, _, place = str(error).partition(" (at ")
        line = re.search(r"\d+", place)
        # Alternatives are shown side by side, so a repeated key is no fault.
        if not cause.startswith("Cannot") and not re.search(
            r'(?m)\.\.\.|…|<[\w -]+>|\{\{|[❌✗]|^[+"]', code
        ):
            return int(line[0]) if line else 1, cause.lower()
    return None


_PARSERS = {"json": _json_fault, "yaml": _yaml_fault, "yml": _yaml_fault, "toml": _toml_fault}
