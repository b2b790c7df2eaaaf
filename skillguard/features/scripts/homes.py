"""Paths into one person's home folder."""

import re
from collections.abc import Iterator
from itertools import islice

from skillguard.core.finding import Finding, quoted
from skillguard.core.fix import Span
from skillguard.core.limits import MAX_MATCHES
from skillguard.text.markdown import line_around

_HOME = r"(?:/Users/|/home/|:\\+Users\\+)([A-Za-z][\w.-]+)[/\\]+[\w.][\w./\\-]*"
# Stand-ins for the reader, and the accounts that images and hosted agents come with.
_NOBODY = (
    r"(?i).*(?:user|name|you|example|runner|agent|app|dev|test|admin).*|me|my.*|x+|foo|bar|someone"
    r"|alice|bob|(?:john|jane|j)[._]?(?:doe|smith)?|shared|public|default|ubuntu|node|claude|vscode"
    r"|linuxbrew|jovyan|coder?|deploy|git|pi|site|sandbox|oai|vagrant|jenkins|circleci|www|nonroot"
)
_IS_EXAMPLE = r"(?i)e\.g\.|example|such as|\blike\b|instead|\bnot\b|n't|never|hard-?cod|❌|\bbad\b"


def check_homes(path: str, text: str) -> Iterator[Finding]:
    """One finding for each person."""
    seen = set()
    for match in islice(re.finditer(_HOME, text), MAX_MATCHES):
        start = match.start() - (match[0][0] == ":")
        is_inner = re.match(r"[\w.})\]*>/~-]", text[max(0, start - 1) : start])
        if is_inner or match[1] in seen or re.fullmatch(_NOBODY, match[1]):
            continue
        if _is_used(path, text, start):
            from skillguard.features.scripts.rules import HOME_PATH

            seen.add(match[1])
            message = (
                f"{quoted(text[start : match.end()].rstrip('.'))} is in one person's home folder"
            )
            span = Span.of(text, start, match.end())
            yield HOME_PATH.at(path, None, message, key=match[1], span=span)


def _is_used(path: str, text: str, offset: int) -> bool:
    first, last = line_around(text, offset)
    before = text[max(first, offset - 300) : offset]
    if re.search(_IS_EXAMPLE, before + text[offset : min(last, offset + 300)]):
        return False
    if not path.lower().endswith(".md"):
        return before.startswith("#!") or not re.match(r"\s*(?:#|//|\*)", before)
    from skillguard.features.scripts.calls import SHELL_FENCES
    from skillguard.text.counter_examples import is_counter_example
    from skillguard.text.markdown import scan

    outline = scan(text)
    fence = outline.fence_at(offset)
    # Other code blocks mostly show output, or the user's own files.
    is_shown = fence and (fence.info not in SHELL_FENCES or "#" in before)
    return not is_shown and not is_counter_example(outline, offset)
