"""The tables of the scenarios' figures and comparisons."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from skillguard.core.blocks import Block, Code, Figure, Line, Paragraph, Status, Table
from skillguard.text.numbers import decimal, percent, wilson_interval
from skillguard.text.words import plural

if TYPE_CHECKING:
    from skillguard.features.evals.section import (
        EvalsSection,
        JuryEntry,
        ShareEntry,
        SignificanceEntry,
        SpreadEntry,
    )

_METRICS = {
    "success": "Scenarios that succeed",
    "evaluator_score": "Evaluator score",
    "steps": "Steps",
}
_TESTS = {"mcnemar": "McNemar", "wilcoxon": "Wilcoxon"}
_DIFFERENCES: dict[str, Line] = {
    "better": Status("pass", "better"),
    "worse": Status("fail", "worse"),
    "same": "no significant change",
    "too-few": Status("unknown", "too few cases to tell"),
    "not-computed": Status("unknown", "needs the stats extra"),
}


def tally(share: ShareEntry) -> str:
    return f"{share['part']}/{share['whole']}"


def figure_blocks(section: EvalsSection) -> Iterator[Block]:
    rows = [row for row in _figure_rows(section) if row[1]]
    if rows:
        yield Table(("Figure", "Value", "Evidence"), rows)
    if len(section["depth"]) > 1:
        points = [
            {
                "turn": each["turn"],
                "rate": each["success"]["rate"],
                "interval": wilson_interval(each["success"]["part"], each["success"]["whole"]),
                "label": tally(each["success"]),
            }
            for each in section["depth"]
        ]
        yield Figure("depth", {"points": points})
    if section["jury"]:
        yield Paragraph(_jury_line(section["jury"]))


def _figure_rows(section: EvalsSection) -> Iterator[tuple[str, str, str]]:
    evidence = section["evidence"]
    yield "Success rate (SR)", _spread(section["success_rate"], percent), evidence
    yield "Evaluator score (AE)", _spread(section["evaluator_score"], decimal), evidence
    yield "Steps (AS)", _spread(section["steps"], "{:.1f}".format), "replayed"
    if accuracy := section["accuracy"]:
        yield (
            "Answers that address the query",
            _share(accuracy["eligibility"]),
            accuracy["evidence"],
        )
        yield "Faithfulness", _share(accuracy["faithfulness"]), accuracy["evidence"]
        yield "Completeness", _share(accuracy["completeness"]), accuracy["evidence"]
    if section["reliability"] is not None:
        names, arguments = tally(section["name_recall"]), tally(section["argument_recall"])
        value = f"{decimal(section['reliability'])} (names {names}, arguments {arguments})"
        yield "Reliability", value, "replayed"
    yield "References resolved (CRR)", _share(section["coreference"]), "replayed"
    yield "Workflows completed (WCR)", _share(section["workflows"]), "replayed"
    yield "Graceful under tool failure", _share(section["graceful_degradation"]), "estimated"
    if len(depths := section["depth"]) > 1:
        shown = depths if len(depths) <= 4 else [depths[0], depths[len(depths) // 2], depths[-1]]
        value = ", ".join(f"{percent(e['success']['rate'])} at turn {e['turn']}" for e in shown)
        yield "Success by depth (DASR)", value, evidence


def _spread(spread: SpreadEntry | None, show: Callable[[float], str]) -> str:
    if spread is None:
        return ""
    return f"{show(spread['median'])} (IQR {show(spread['q1'])} to {show(spread['q3'])})"


def _share(share: ShareEntry) -> str:
    return f"{percent(share['rate'])} ({tally(share)})" if share["whole"] else ""


def _jury_line(jury: JuryEntry) -> Line:
    names = [span for judge in jury["judges"] for span in (", ", Code(judge))][1:]
    notes = " (scripted)." if jury["scripted"] else "."
    if jury["scripted"] and set(jury["judges"]) == {"scripted"}:
        names, notes = ["a script in place of a model"], "."
    if jury["agreement"]["whole"]:
        notes += f" Pairs of judges agree on {_share(jury['agreement'])} of their votes."
    if unusable := jury["unusable_replies"]:
        notes += f" Not counted: {plural(unusable, 'unusable reply', 'unusable replies')}."
    return ["Judged by ", *names, notes]


def comparison_blocks(section: EvalsSection) -> Iterator[Block]:
    for comparison in section["comparisons"]:
        pairs = plural(comparison["pairs"], "scenario")
        if comparison["against"] == "base":
            yield Paragraph(f"Base → head, over {pairs}:")
        else:
            yield Paragraph(["Without → with ", Code(comparison["skill"]), f", over {pairs}:"])
        headers = ("Figure", "Change", "Effect size", "Test", "Reading")
        yield Table(headers, list(map(_test_row, comparison["tests"])))


def _test_row(test: SignificanceEntry) -> list[Line]:
    show = percent if test["metric"] == "success" else decimal
    return [
        _METRICS[test["metric"]],
        f"{show(test['before'])} → {show(test['after'])}",
        "" if test["effect"] is None else f"{test['effect']:+.2f}",
        _TESTS[test["test"]] + ("" if test["p"] is None else f", p = {test['p']:.2g}"),
        _DIFFERENCES[test["difference"]],
    ]
