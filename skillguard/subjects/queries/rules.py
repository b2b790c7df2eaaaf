"""Faults in a skill's labelled queries."""

from collections.abc import Iterator

from skillguard.core.finding import Finding, Rule, quoted
from skillguard.core.skill import Skill
from skillguard.subjects.queries.model import Query, QueryFile, QuerySet
from skillguard.text.words import plural, words

_ONE_QUERY = "queries:\n  - query: Merge these two PDFs\n    should_trigger: true"

QUERY_SET_EMPTY = Rule(
    "query-set-empty",
    "error",
    "triggers",
    "A query file holds no queries",
    "An empty set passes every gate while testing nothing.",
    "Add labelled queries (`skillguard triggers --suggest` drafts some), or delete the file.",
    bad="queries: []",
    good=_ONE_QUERY,
    minutes=20,
)
QUERY_UNLABELLED = Rule(
    "query-unlabelled",
    "error",
    "triggers",
    "A query does not say whether the skill should fire",
    "With no label it can be counted neither right nor wrong.",
    "Give the entry a `query`, and `should_trigger: true` or `false`.",
    bad="queries:\n  - query: Merge these two PDFs",
    good=_ONE_QUERY,
    minutes=1,
)
QUERY_CONFLICT = Rule(
    "query-conflict",
    "error",
    "triggers",
    "One query has both labels",
    "No router can satisfy both, so one of them always counts as a failure.",
    "Decide which label is right, and delete the other entry.",
    bad=f"{_ONE_QUERY}\n  - query: merge these two PDFs\n    should_trigger: false",
    good=_ONE_QUERY,
    minutes=2,
)
QUERY_DUPLICATE = Rule(
    "query-duplicate",
    "warning",
    "triggers",
    "A query is listed twice",
    "Repeats make a set look larger than it is. Only the first one is counted.",
    "Delete the repeat, or reword it as another user would.",
    bad=f"{_ONE_QUERY}\n  - query: merge these two PDFs\n    should_trigger: true",
    good=_ONE_QUERY,
    minutes=1,
)
QUERY_PLACEHOLDER = Rule(
    "query-placeholder",
    "warning",
    "triggers",
    "A query is a placeholder, such as `test` or `hello`",
    "No user asks this, so it pads the figures without testing the skill.",
    "Replace it with a real request, or mark it `category: edge_case`.",
    bad="queries:\n  - query: test\n    should_trigger: false",
    good="queries:\n  - query: Convert this scan to a Word file\n    should_trigger: false",
    minutes=2,
)
QUERY_CUT = Rule(
    "query-cut",
    "warning",
    "triggers",
    "YAML reads the end of a query as a comment",
    "Outside quotes, a space and `#` start a comment, so only the words before it are tested.",
    "Put the query in quotes. If a comment is meant, put a space after its `#`.",
    bad="queries:\n  - query: Merge the PDFs on ticket #81 for me\n    should_trigger: true",
    good='queries:\n  - query: "Merge the PDFs on ticket #81 for me"\n    should_trigger: true',
    minutes=1,
)
QUERY_SET_SMALL = Rule(
    "query-set-small",
    "info",
    "triggers",
    "A skill has too few queries for its figures to mean much",
    "With 10 of 10 positives firing, true recall may still be as low as 0.72.",
    "Add queries; 100 is the recommendation. `skillguard triggers --suggest` drafts some.",
    bad="evals/triggers.yaml with 12 queries",
    good="evals/triggers.yaml with 100 queries, about half of them near misses",
    minutes=30,
    blocks_when_strict=True,
)
QUERY_SET_ONE_SIDED = Rule(
    "query-set-one-sided",
    "warning",
    "triggers",
    "All of a skill's queries have the same label",
    "A skill that always fires passes a set of positives; one that never fires, of negatives.",
    "Add queries with the other label. Near misses make the best negatives.",
    bad=_ONE_QUERY,
    good=f"{_ONE_QUERY}\n  - query: Merge these two branches\n    should_trigger: false",
    minutes=15,
    blocks_when_strict=True,
)
QUERY_FILE_ORPHANED = Rule(
    "query-file-orphaned",
    "warning",
    "triggers",
    "A file of labelled queries belongs to no skill",
    "Its queries are not being run, usually because the skill was renamed or removed.",
    "Move it into the skill's `evals/` folder, name the skill in a `skill` key, or delete it.",
    bad="evals/triggers/pdf.json\nskills/pdf-forms/SKILL.md",
    good="evals/triggers/pdf-forms.json\nskills/pdf-forms/SKILL.md",
    minutes=2,
)
QUERY_FORMAT_UNKNOWN = Rule(
    "query-format-unknown",
    "warning",
    "triggers",
    "A trigger test has labels of a kind that skillguard does not read",
    "The file may serve another runner, but none of its queries is being run here.",
    "Add `should_trigger: true` or `false` to each entry.",
    bad='[{"query": "Merge these two PDFs", "kind": "positive"}]',
    good='[{"query": "Merge these two PDFs", "kind": "positive", "should_trigger": true}]',
)
QUERIES_PASTED = Rule(
    "queries-pasted",
    "warning",
    "triggers",
    "Test queries are copied into the skill's frontmatter",
    "A skill that quotes its own test passes it, whatever it does for other wordings.",
    "Describe the kind of request in the skill, and keep the test's wording out of it.",
    bad='description: Use for "put these two scanned contracts into one file for me".',
    good="description: Merges and splits PDFs. Use when asked to combine documents.",
    minutes=10,
)

_PLACEHOLDERS = frozenset(
    {"test", "testing", "hello", "hi", "hey", "hello world", "foo", "bar", "baz", "foo bar"}
    | {"asdf", "todo", "tbd", "xxx", "example", "sample", "query", "placeholder", "lorem ipsum"}
    | {"test query", "example query", "sample query", "your query here", "this is a test"}
)
# Descriptions rightly list short phrases that users say, and tests rightly try them.
_PASTED_WORDS = 4
_PASTED_SENTENCE_WORDS = 8


def check_query_file(file: QueryFile) -> Iterator[Finding]:
    if file.foreign:
        yield QUERY_FORMAT_UNKNOWN.at(file.path, 1, "no entry has a label that skillguard reads")
        return
    for line, fault in file.unlabelled:
        yield QUERY_UNLABELLED.at(file.path, line, fault)
    for line, read, rest in file.cut:
        message = (
            f"the query is read as {quoted(read)}, since YAML takes {quoted(rest)} for a comment"
        )
        yield QUERY_CUT.at(file.path, line, message)
    if not file.queries and not file.unlabelled:
        yield QUERY_SET_EMPTY.at(file.path, 1, "the query set is empty")


def check_repeat(query: Query, first: Query) -> Finding:
    place = f"line {first.line}" if first.path == query.path else f"{first.path}:{first.line}"
    if query.expected == first.expected:
        rule, fault = QUERY_DUPLICATE, f"is a duplicate of {place}"
    else:
        rule, fault = QUERY_CONFLICT, f"has both labels: {place} says the opposite"
    return rule.at(query.path, query.line, f"{quoted(query.text)} {fault}", key=query.key)


def check_query_set(skill: Skill, queries: QuerySet, minimum: int) -> Iterator[Finding]:
    if not (count := len(queries.queries)):
        return
    path = queries.queries[0].path
    for query in queries.queries:
        if query.category != "edge_case" and _is_placeholder(query.text):
            message = f"{quoted(query.text)} is a placeholder"
            yield QUERY_PLACEHOLDER.at(query.path, query.line, message)
    if count < minimum:
        message = f"{quoted(skill.name)} has {plural(count, 'query', 'queries')}, under {minimum}"
        yield QUERY_SET_SMALL.at(path, 1, message, key="", magnitude=minimum - count)
    if len(queries.positives) in (0, count):
        lacking = "negative" if queries.positives else "positive"
        message = f"{quoted(skill.name)} has no {lacking} queries"
        yield QUERY_SET_ONE_SIDED.at(path, 1, message, key=lacking)
    yield from _check_pasted(skill, queries)


def _is_placeholder(text: str) -> bool:
    return len(text) < 30 and " ".join(words(text)).rstrip(" 0123456789") in _PLACEHOLDERS


def _check_pasted(skill: Skill, queries: QuerySet) -> Iterator[Finding]:
    frontmatter = f" {' '.join(words(' '.join(_texts(skill.fields))))} "
    pasted = {
        query.text: len(found)
        for query in queries.positives
        if len(found := words(query.text)) >= _PASTED_WORDS
        and f" {' '.join(found)} " in frontmatter
    }
    if len(pasted) > 1 or any(length >= _PASTED_SENTENCE_WORDS for length in pasted.values()):
        yield QUERIES_PASTED.at(
            skill.path,
            skill.frontmatter.line("description"),
            f"the frontmatter has {len(pasted)} of the {len(queries.positives)} positive test "
            f"queries copied word for word, such as {quoted(max(pasted, key=len))}",
            key="",
            magnitude=len(pasted),
        )


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
