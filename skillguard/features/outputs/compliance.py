"""One skill's requirements, held against its responses."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from skillguard.core.skill import Skill
from skillguard.features.lint.rules.phrases import Phrase, find_generic_phrases, find_stubs
from skillguard.features.lint.settings import LintSettings
from skillguard.features.outputs.model import (
    Check,
    Compliance,
    Marker,
    Requirement,
    RequirementKind,
    Response,
    cannot_tell,
)
from skillguard.features.outputs.obligations import check_obligation
from skillguard.features.outputs.prohibitions import check_prohibition
from skillguard.features.outputs.reading import Reading
from skillguard.features.outputs.sections import check_section
from skillguard.features.outputs.settings import OutputsSettings
from skillguard.subjects.constraints.model import Constraint, Extraction, Unobservable
from skillguard.subjects.constraints.template import template_sections
from skillguard.text.markdown import Outline, scan
from skillguard.text.words import words

_Test = Callable[[Reading], Check]


class Standard:
    """What a skill requires of every response."""

    def __init__(
        self, skill: Skill, extraction: Extraction, settings: OutputsSettings, lint: LintSettings
    ) -> None:
        self._skill = skill
        self._lint = lint
        self._tests = dict([*_sections(skill, settings), *_listed(extraction)])
        self.requirements = list(self._tests)

    def check(self, response: Response) -> Compliance:
        reading = Reading(response)
        if not reading.rows:
            return Compliance(response, not response.incomplete, is_void=bool(response.incomplete))
        return Compliance(
            response,
            False,
            tuple(
                (wanted, self._fairly(wanted, test(reading), response))
                for wanted, test in self._tests.items()
            ),
            _markers(response, find_stubs, self._lint.extra_sentinels),
            _markers(response, find_generic_phrases, self._lint.extra_generic_phrases),
        )

    def _fairly(self, wanted: Requirement, check: Check, response: Response) -> Check:
        if check.status != "violated":
            return check
        if wanted.path == self._skill.path and wanted.line in response.unseen_lines:
            return cannot_tell("it was written after the trace was recorded")
        if response.incomplete and not check.found_at:
            return cannot_tell(response.incomplete)
        return check


def _sections(skill: Skill, settings: OutputsSettings) -> Iterator[tuple[Requirement, _Test]]:
    given = [(title, 1) for title in settings.required_sections]
    optional = [words(title) for title in settings.optional_sections]
    for title, line in given or template_sections(skill.body, skill.body_line):
        if words(title) and words(title) not in optional:
            identifier = "section-" + "-".join(words(title))
            wanted = Requirement(identifier, "section", title, skill.path, line)
            yield wanted, partial(check_section, title)


def _listed(extraction: Extraction) -> Iterator[tuple[Requirement, _Test]]:
    items: list[Constraint | Unobservable] = [*extraction.constraints, *extraction.unobservable]
    order = list(extraction.sources)
    for item in sorted(items, key=lambda i: (i.path != order[0], i.path, i.line)):
        by_author = isinstance(item, Constraint) and item.origin == "author"
        if item.kind not in ("must-do", "must-not") and not (by_author and _is_textual(item)):
            continue
        kind: RequirementKind = "must-not" if item.forbids else "must-do"
        wanted = Requirement(item.id, kind, item.text, item.path, item.line)
        if isinstance(item, Unobservable):
            yield wanted, partial(_unobservable, item.reason)
        else:
            yield wanted, partial(check_prohibition if item.forbids else check_obligation, item)


def _is_textual(item: Constraint | Unobservable) -> bool:
    signals = item.signals if isinstance(item, Constraint) else ()
    return bool(signals) and all(signal.kind in ("phrase", "heading") for signal in signals)


def _unobservable(reason: str, _: Reading) -> Check:
    return cannot_tell(reason)


def _markers(
    response: Response, find: Callable[[Outline, Sequence[str]], list[Phrase]], extra: Sequence[str]
) -> tuple[Marker, ...]:
    return tuple(
        Marker(phrase.text, part.path, part.line_of(phrase.line))
        for part in response.parts
        for phrase in find(scan(part.text), extra)
    )
