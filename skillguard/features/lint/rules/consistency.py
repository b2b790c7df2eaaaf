"""What a careless edit or merge leaves in a page: a section twice, a table out of shape."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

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
    text, seen = page.outline.text, set()
    if len(set(titles)) == len(titles):
        return
    starts = [heading.start() for heading in re.finditer(r"\n## ", text)]
    for start, end in pairwise([*starts, len(text)]):
        section = text[start:end].rstrip("-\n ")
        title, _, content = section[4:].partition("\n")
        if section in seen and len(content) > _SHORTEST_COPY and not page.outline.fence_at(start):
            message = f"the section {quoted(title)} repeats an earlier one word for word"
            span = page.span(text, start + 4, start + 4 + len(title))
            yield REPEATED.at(page.path, None, message, span=span)
        seen.add(section)


def _tables(page: Page) -> Iterator[Finding]:
    prose = page.outline.prose
    for rule in islice(re.finditer(r"\|\n(\|(?: ?:?-+:? ?\|)+)(?=\n)", prose), MAX_MATCHES):
        start = line_around(prose, rule.start())[0]
        header = prose[start : rule.start() + 1].replace("\\|", "")
        is_first_row = header.startswith("|") and not prose.endswith("|\n", 0, start)
        if is_first_row and header.count("|") != rule[1].count("|"):
            cells = f"{header.count('|') - 1} cells, and its rule {rule[1].count('|') - 1}"
            yield TABLE.at(page.path, None, f"the header has {cells}", span=page.span_of(rule, 1))
