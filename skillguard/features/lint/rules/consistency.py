"""What a careless edit or merge leaves in a page: a section twice, a table out of shape."""

import re
from collections.abc import Iterator
from itertools import islice

from skillguard.core.finding import Finding, Rule, quoted
from skillguard.core.limits import MAX_MATCHES
from skillguard.features.lint.rules.page import Page
from skillguard.text.markdown import line_around

REPEATED = Rule(
    "section-repeated",
    "warning",
    "body",
    "A section stands twice in a page",
    "It was pasted or merged twice. It costs context, and the copies drift apart.",
    "Delete one of them.",
    bad="## Saving\n\nFlatten the form, then write it beside the original.\n\n" * 2,
    good="## Saving\n\nFlatten the form, then write it beside the original.",
    minutes=2,
)
TABLE = Rule(
    "table-malformed",
    "warning",
    "body",
    "A table's rule has another number of columns than its header",
    "It is then no table, and a column has usually been added or lost in part of it.",
    "Give the header and the rule the same number of cells.",
    bad="| Field | Type | Limit |\n|---|---|\n| date | text | 10 |",
    good="| Field | Type | Limit |\n|---|---|---|\n| date | text | 10 |",
    minutes=1,
)

_SHORTEST_COPY = 50


def check_consistency(page: Page) -> Iterator[Finding]:
    yield from _repeats(page)
    yield from _tables(page)


def _repeats(page: Page) -> Iterator[Finding]:
    titles = re.findall(r"\n## .*", page.outline.prose)
    if len(set(titles)) == len(titles):
        return
    text, seen = page.outline.text, set()
    for section in re.finditer(r"(?m)^(## .*)((?:\n(?!##? ).*)*)", text):
        words = " ".join(section[0].split()).rstrip("- ")
        is_long = len(section[2].strip()) >= _SHORTEST_COPY
        if words in seen and is_long and not page.outline.fence_at(section.start()):
            message = f"the section {quoted(section[1][3:])} repeats an earlier one word for word"
            yield REPEATED.at(page.path, None, message, span=page.span_of(section, 1))
        seen.add(words)


def _tables(page: Page) -> Iterator[Finding]:
    prose = page.outline.prose
    for rule in islice(re.finditer(r"\|\n(\|(?: ?:?-+:? ?\|)+)(?=\n)", prose), MAX_MATCHES):
        start = line_around(prose, rule.start())[0]
        header = prose[start : rule.start() + 1].replace("\\|", "")
        is_first_row = header.startswith("|") and not prose.endswith("|\n", 0, start)
        if is_first_row and header.count("|") != rule[1].count("|"):
            cells = f"{header.count('|') - 1} cells, and its rule {rule[1].count('|') - 1}"
            yield TABLE.at(page.path, None, f"the header has {cells}", span=page.span_of(rule, 1))
