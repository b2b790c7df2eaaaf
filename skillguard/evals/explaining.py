"""Follows a broken link on to the description or error message that may lie behind it."""

from collections.abc import Iterator

from skillguard.model.error_message import ErrorMessage
from skillguard.model.finding import Finding
from skillguard.model.grade import Mark
from skillguard.model.run import Call, Run
from skillguard.model.settings import Settings

_MOST_EXPLANATIONS = 3


class Explainer:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def explain(self, run: Run, mark: Mark) -> list[str]:
        findings = [*self._errors(run, mark)]
        texts = (f"{finding.message} ({finding.rule.id})" for finding in findings)
        return list(dict.fromkeys(texts))[:_MOST_EXPLANATIONS]

    def _errors(self, run: Run, mark: Mark) -> Iterator[Finding]:
        """A model that met a poor error message had little to recover with."""
        from skillguard.rules.errors import error_findings, judge

        failed = [call for call in run.calls if call.is_error and not call.injected]
        messages = [
            ErrorMessage(call.result, "", 1, "live", tool=call.tool, sent=_sent(call))
            for call in failed
            if call.malformed is None and (call.tool in mark.tools or not mark.tools)
        ]
        yield from error_findings(judge(messages), self._settings)


def _sent(call: Call) -> tuple[str, ...]:
    return (*call.arguments, *map(str, call.arguments.values()))
