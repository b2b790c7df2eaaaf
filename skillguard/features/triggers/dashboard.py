"""One skill's trigger figures, its wrong answers, and what is to blame for them."""

from collections.abc import Iterator

from skillguard.core.blocks import (
    Block,
    Brief,
    Bullets,
    Code,
    Figure,
    Inline,
    Line,
    Panel,
    Paragraph,
    Place,
    SkillName,
    Status,
    Table,
    moved,
)
from skillguard.core.finding import quoted
from skillguard.features.triggers.section import Figures, QueryEntry, TriggersSection
from skillguard.text.numbers import decimal, percent
from skillguard.text.words import plural

TITLES = {"precision": "Precision", "recall": "Recall", "fpr": "FPR"}
_ALL_TITLES = {**TITLES, "tnr": "True-negative rate", "f1": "F1"}


def dashboard(section: TriggersSection) -> Panel:
    counts = {key: section[key] for key in ("tp", "fp", "fn", "tn")}
    blocks = [
        Paragraph([_provenance(section), _sources(section)]),
        Table(["Metric", "Value", "95% interval", "Gate"], list(_metric_rows(section))),
        Table(
            ["", "Fired", "Did not fire"],
            [
                ["Should fire", str(section["tp"]), str(section["fn"])],
                ["Should not", str(section["fp"]), str(section["tn"])],
            ],
        ),
        Figure("confusion_matrix", counts),
        *_wrong_answers(section),
        *_blame(section),
        *_edits(section),
        *_weak_tags(section),
    ]
    return Panel("Triggers", blocks)


def shown(metric: str, figures: Figures, *limits: float) -> str:
    values = {
        "precision": figures["precision"],
        "recall": figures["recall"],
        "f1": figures["f1"],
        "tnr": figures["tnr"],
        "fpr": figures["fpr"],
    }
    return _number(metric, values[metric], *limits)


def metric_cell(section: TriggersSection, metric: str) -> Line:
    """Base to head, marked where a gate applies. To miss an advisory one is a warning."""
    gate = next((gate for gate in section.get("gates", ()) if gate["metric"] == metric), None)
    limits = [gate["limit"]] if gate else []
    base = shown(metric, section["base"], *limits) if "base" in section else None
    text = moved(base, shown(metric, section, *limits))
    if gate and gate["enforced"]:
        return Status("pass" if gate["passed"] else "fail", text)
    return Status("warn", text) if gate and not gate["passed"] else text


def query_code(text: str) -> Line:
    return Brief(Code(quoted(text, 100)[1:-1]), Code(text)) if text.strip() else "(blank)"


def _sources(section: TriggersSection) -> Brief:
    places: list[Inline] = [part for at in section.get("sources", ()) for part in (", ", Place(at))]
    return Brief("", [" The queries are in ", *places[1:], "."] if places else "")


def _number(metric: str, value: float | None, *limits: float) -> str:
    return percent(value, *limits) if metric in ("fpr", "tnr") else decimal(value, *limits)


def _provenance(section: TriggersSection) -> str:
    count = plural(len(section["queries"]), "query", "queries")
    text = f"{count}, {section['evidence']} by the {section['router']} router"
    if "models" in section:
        text += f" from {', '.join(map(quoted, section['models']))}"
    if "stale" in section:
        text += f", since {section['stale']} have no current recorded answer"
    if drafts := section.get("drafts"):
        text += f"; {plural(drafts, 'draft')} not counted"
    if section["evidence"] == "estimated":
        text += ". An estimate counts shared words; a real model may choose otherwise"
    return text + "."


def _metric_rows(section: TriggersSection) -> Iterator[list[Line]]:
    gates = {gate["metric"]: gate for gate in section.get("gates", ())}
    for metric, title in _ALL_TITLES.items():
        ends = section.get("intervals", {}).get(metric, ())
        limit = ""
        if gate := gates.get(metric):
            limit = f"{'≤' if metric == 'fpr' else '≥'} {_number(metric, gate['limit'])}"
            limit += "" if gate["enforced"] else " (advisory)"
        interval = " to ".join(_number(metric, end) for end in ends)
        yield [title, metric_cell(section, metric), interval, limit]


def _wrong_answers(section: TriggersSection) -> Iterator[Block]:
    if section.get("manual_only"):
        yield Paragraph(["No model may choose it: it has ", Code("disable-model-invocation"), "."])
        return
    wrong = [query for query in section["queries"] if query["fired"] != query["expected"]]
    wrong.sort(key=lambda query: -abs(query["score"] - query["expected"]))
    rows: list[list[Line]] = [
        [
            "missed" if query["expected"] else "false firing",
            _why(query),
            query_code(query["query"]),
        ]
        for query in wrong
    ]
    if rows:
        yield Table(["Wrong", "Why", "Query"], rows, limit=10)


def _why(query: QueryEntry) -> Line:
    if "suppressed_by" in query:
        return f"suppressed by {quoted(query['suppressed_by'])}"
    if "taken_by" in query:
        return ["taken by ", SkillName(query["taken_by"])]
    if query["fired"] and "because" in query:
        return ", ".join(map(quoted, query["because"]))
    return f"score {decimal(query['score'], 0.5)}" if query["score"] else "no match"


def _blame(section: TriggersSection) -> Iterator[Block]:
    blame = section.get("blame", [])
    for kind, headers in (
        ("trigger", ["Trigger", "True hits", "False hits"]),
        ("anti-trigger", ["Anti-trigger", "Positives suppressed", "Negatives suppressed"]),
        ("word", ["Word of the description", "In positives", "In false firings"]),
    ):
        rows: list[list[Line]] = [
            [Code(entry["term"]), str(entry["positives"]), str(entry["negatives"])]
            for entry in blame
            if entry["kind"] == kind
        ]
        if rows:
            yield Table(headers, rows)
    missing = [
        f"{quoted(entry['term'])} ({entry['positives']})"
        for entry in blame
        if entry["kind"] == "missing-word"
    ]
    if missing:
        yield Paragraph(f"Only in positives, and not shown to the model: {', '.join(missing)}.")


def _edits(section: TriggersSection) -> Iterator[Block]:
    items: list[Line] = []
    for edit in section.get("edits", ()):
        effects = ", ".join(
            f"{title if title.isupper() else title.lower()} "
            + moved(shown(metric, section), shown(metric, edit["figures"]))
            for metric, title in TITLES.items()
        )
        verdict = Status("pass", "passes the gates") if edit["passes"] else ""
        items.append([f"{edit['edit']}: {effects}", " " * edit["passes"], verdict])
    if items:
        yield Paragraph("Edits tried against these queries:")
        yield Bullets(items)


def _weak_tags(section: TriggersSection) -> Iterator[Block]:
    rows: list[list[Line]] = [
        [Code(tag), str(part["fn"]), str(part["fp"]), str(part["tp"] + part["tn"])]
        for tag, part in section.get("tags", {}).items()
        if part["fn"] or part["fp"]
    ]
    if rows:
        yield Table(["Tag", "Missed", "False firings", "Right"], rows, limit=8)
