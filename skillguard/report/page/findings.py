"""Findings on the page: what to fix first, those of one skill or tool, and all by rule."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from skillguard.core.blocks import Code, Inline, Place, Status
from skillguard.core.finding import SEVERITIES
from skillguard.engine.report_shape import FindingEntry, RemediationStep, Report
from skillguard.report.page.packing import Need, Packer
from skillguard.report.page.writer import PageWriter, escape, fold, link, long_list
from skillguard.report.summary import by_edit, effort, is_new, severity_mark
from skillguard.text.words import plural

_NOUNS = {"error": "error", "warning": "warning", "info": "note"}
_STEPS_SHOWN = 3
_ERRORS_NAMED = 3


def worst_first(findings: Iterable[FindingEntry]) -> list[FindingEntry]:
    return sorted(
        findings,
        key=lambda f: (not is_new(f), SEVERITIES.index(f["severity"]), -f.get("extent", 0)),
    )


def counts(findings: Sequence[FindingEntry]) -> list[Inline]:
    new = Counter(finding["severity"] for finding in findings if is_new(finding))
    marks = [
        severity_mark(severity)._replace(text=plural(new[severity], _NOUNS[severity]))
        for severity in SEVERITIES
        if new[severity]
    ]
    if older := len(findings) - new.total():
        marks.append(Status("unknown", f"{older:,} older"))
    spaced: list[Inline] = [part for mark in marks for part in (" ", mark)]
    return spaced[1:]


def findings_list(findings: Sequence[FindingEntry], writer: PageWriter, folder: str) -> str:
    items = [
        f"{_said(finding, writer)}<p>{writer.line(finding['help'])}</p>"
        f"<small>{_place(finding, writer, folder)} · {_rule(finding['rule'], writer)}</small>"
        for finding in worst_first(findings)
    ]
    return long_list("ul", "findings", items, "finding")


def _said(finding: FindingEntry, writer: PageWriter) -> str:
    age = "" if is_new(finding) else " (older)"
    mark = writer.line(severity_mark(finding["severity"]))
    return f"{mark} {writer.message(finding['message'])}{age}"


def _place(finding: FindingEntry, writer: PageWriter, folder: str = "") -> str:
    path, line = finding["path"], finding["line"]
    return writer.line(Place(path, line, f"{path.removeprefix(folder)}:{line}"))


def _where(finding: FindingEntry, writer: PageWriter) -> str:
    skill = finding.get("skill", "")
    if skill not in writer.links.skills:
        return _place(finding, writer)
    name = writer.line(Place(skill, None, writer.links.names[skill]))
    return f"{name} · {_place(finding, writer)}"


def _rule(rule: str, writer: PageWriter) -> str:
    return link(f"#{writer.links.rules[rule]}", escape(rule))


class Findings:
    def __init__(self, report: Report, writer: PageWriter) -> None:
        self._report, self._writer = report, writer
        self._by_rule: defaultdict[str, list[FindingEntry]] = defaultdict(list)
        for finding in worst_first(report["findings"]):
            self._by_rule[finding["rule"]].append(finding)

    def steps(self) -> str:
        """Every step that blocks is in view. The others give way to the rest of the page."""
        edits = by_edit(self._report["remediation"])
        items = [self._step(*same_edit) for same_edit in edits]
        shown = max(_STEPS_SHOWN, sum(edit[0]["severity"] == "error" for edit in edits))
        steps = f'<ol class="steps">{"".join(items[:shown])}</ol>'
        if later := items[shown:]:
            listed = f'<ol class="steps" start="{shown + 1}">{"".join(later)}</ol>'
            steps += fold(f"{len(later)} more worth fixing", listed)
        return steps

    def _step(self, step: RemediationStep, *also: RemediationStep) -> str:
        writer = self._writer
        alike = [
            finding
            for finding in self._by_rule[step["rule"]]
            if is_new(finding) and finding["severity"] == step["severity"]
        ]
        place = step["path"], step["line"], step["message"]
        alike.sort(
            key=lambda finding: (finding["path"], finding["line"], finding["message"]) != place
        )
        first, others = alike[0], alike[1:]
        problems = "; ".join(each["message"] for each in (step, *also))
        notes = [
            _where(first, writer),
            *(_rule(each["rule"], writer) for each in (step, *also)),
            f"about {effort(step['minutes'])}",
        ]
        named = others[:_ERRORS_NAMED] if step["severity"] == "error" else []
        more = [
            f"<li>{writer.message(each['message'])} <small>{_where(each, writer)}</small></li>"
            for each in named
        ]
        if unnamed := len(others) - len(named):
            rule = f"#{writer.links.rules[step['rule']]}"
            more.append(f"<li>{link(rule, f'{unnamed:,} more like it')}</li>")
        listed = f"<ul>{''.join(more)}</ul>" if more else ""
        return (
            f'<li class="{step["severity"]}">'
            f"<p>{writer.line(severity_mark(step['severity']))} {writer.message(problems)}</p>"
            f"<p><strong>Fix:</strong> {writer.line(step['help'])}</p>"
            f"<small>{' · '.join(notes)}</small>{listed}</li>\n"
        )

    def rules(self, packer: Packer) -> Iterator[str]:
        writer = self._writer
        for rule, findings in sorted(self._by_rule.items(), key=lambda item: _rank(item[1])):
            about = self._report["rules"][rule]
            items = [
                _said(each, writer)
                + f"<p>{writer.line(each['help'])}</p>" * (each["help"] != about["help"])
                + f"<small>{_where(each, writer)}</small>"
                for each in findings
            ]
            in_skills = all(each.get("skill") in writer.links.skills for each in findings)
            need = Need.SAID_ELSEWHERE if in_skills else Need.OVERVIEW
            yield fold(
                f"{writer.line(Code(rule))} {writer.line(about['summary'])} "
                f"{writer.line(counts(findings))}",
                f"<p>{writer.line(about['why'])} <strong>Fix:</strong> {writer.line(about['help'])}"
                f"</p>{packer.slot(long_list('ul', 'findings', items, 'finding'), need)}",
                attributes=f' class="rule" id="{writer.links.rules[rule]}"',
            )


def _rank(findings: Sequence[FindingEntry]) -> tuple[bool, int, int]:
    return not is_new(findings[0]), SEVERITIES.index(findings[0]["severity"]), -len(findings)
