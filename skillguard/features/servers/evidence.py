"""A server's cases as the engine's inventory sees them."""

from collections.abc import Iterable, Iterator, Sequence

from skillguard.clients.mcp.failures import INTERNAL_ERROR
from skillguard.core.finding import Grade
from skillguard.core.measurement import Evidence
from skillguard.features.servers.model import Case, Suite
from skillguard.subjects.checks.demands import demands_of, worded
from skillguard.text.digest import digest


def case_evidence(suites: Sequence[Suite], grade: Grade) -> list[Evidence]:
    probes = [
        Evidence("probe", suite.path, name, grade, line=line, demands=("that bad calls fail",))
        for suite in suites
        for name, line in suite.probe.items()
    ]
    return probes + [
        Evidence(
            "server case",
            suite.path,
            case.name,
            grade,
            line=case.line,
            digest=digest(case.tool, worded(dict(case.arguments))),
            demands=tuple(_demands(case)),
            excuses=tuple(_excuses(case)),
        )
        for suite in suites
        for case in suite.cases
    ]


def files_used(suites: Iterable[Suite]) -> Iterator[str]:
    for suite in suites:
        goldens = (case.golden for case in suite.cases)
        yield from filter(None, (suite.path, suite.snapshot, *suite.files.values(), *goldens))


def _demands(case: Case) -> Iterator[str]:
    yield f"that {worded(case.tool)} {'refuses' if case.error else 'succeeds'}"
    yield from (f"the argument {worded({name: value})}" for name, value in case.arguments.items())
    if case.error not in (None, "any"):
        yield f"a refusal as {case.error}"
    yield from demands_of("that the text", case.text)
    if case.structured is not None:
        yield f"the content {worded(case.structured)}"
    if case.golden:
        yield "its golden file"
    if case.code is not None:
        yield f"the error code {case.code}"
    for number, reply in enumerate(case.replies, 1):
        yield f"a request for {reply.answer.kind}, as question {number}"
        yield from demands_of(f"that question {number}", reply.question)


def _excuses(case: Case) -> Iterator[str]:
    yield from (f"the mask {worded(mask)}" for mask in (*case.masks.fields, *case.masks.patterns))
    if case.code == INTERNAL_ERROR:
        yield "an internal error in place of a refusal"
