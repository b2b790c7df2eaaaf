"""Shows a report on GitHub: job summary, comment, annotations and outputs."""

from dataclasses import dataclass

from skillguard.engine.report_shape import FindingEntry, Report
from skillguard.engine.verdict import blocks
from skillguard.github.context import Context
from skillguard.github.notice import provenance
from skillguard.github.runner import MAX_SUMMARY_BYTES, Runner
from skillguard.github.sticky import MAX_COMMENT_BYTES, post_comment
from skillguard.report.markdown import render_markdown

_SHORT_COMMENT_BYTES = 4_000


@dataclass(frozen=True)
class Publisher:
    context: Context
    runner: Runner
    prefix: str = ""
    """The checked root's folder in the repository: GitHub knows no other paths."""
    template: str | None = None
    note: str = ""
    """Trusted Markdown for the footer."""

    def markdown(self, report: Report, limit: int = MAX_COMMENT_BYTES) -> str:
        text = render_markdown(
            report,
            template=self.template,
            link_base=self.context.link_base(self.prefix),
            limit=limit,
            footer=" · ".join(filter(None, [provenance(self.context), self.note])) or None,
        )
        # A file name that is not UTF-8 leaves lone surrogates, which GitHub refuses.
        return text.encode(errors="replace").decode()

    def summarise(self, report: Report) -> None:
        self.runner.add_summary(self.markdown(report, MAX_SUMMARY_BYTES - 1024))

    def comment(self, report: Report, comment_id: str) -> str | None:
        bodies = [self.markdown(report), self.markdown(report, _SHORT_COMMENT_BYTES)]
        return post_comment(self.context, self.runner, comment_id, bodies)

    def annotate(self, report: Report) -> None:
        """The most urgent first, as only ten of each level show. Old debt is left alone."""
        priority = {(s["rule"], s["severity"]): s["priority"] for s in report["remediation"]}
        for finding in sorted(
            _current(report, "error") + _current(report, "warning"),
            key=lambda finding: priority[finding["rule"], finding["severity"]],
        ):
            self.runner.annotate(
                finding["severity"],
                f"{finding['message']}\n{finding['help']}",
                title=f"skillguard: {finding['rule']}",
                file=self.prefix + finding["path"],
                line=finding["line"],
            )


def outputs_of(report: Report) -> dict[str, object]:
    return {
        "verdict": report["verdict"],
        "errors": sum(map(blocks, report["findings"])),
        "warnings": len(_current(report, "warning")),
        "existing": sum(
            not f.get("new", True) and f["severity"] != "info" for f in report["findings"]
        ),
        "skills": len(report["skills"]),
        "base": report["base"]["commit"] if "base" in report else "",
    }


def _current(report: Report, severity: str) -> list[FindingEntry]:
    return [f for f in report["findings"] if f["severity"] == severity and f.get("new", True)]
