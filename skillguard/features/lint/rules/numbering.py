"""Steps whose numbers skip or repeat, and pointers to a step that is not there."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from skillguard.core.finding import Finding, Rule, quoted
from skillguard.core.fix import Span
from skillguard.core.limits import MAX_MATCHES
from skillguard.features.lint.rules.page import Page
from skillguard.text.markdown import line_around

NUMBERING = Rule(
    "step-numbering",
    "warning",
    "body",
    "Step numbers skip or repeat",
    "The model reads the numbers as written. It looks for the missing step, or cannot tell which "
    "of two is meant. Starting again from 1, and one number throughout, are left alone.",
    "Renumber the steps, and whatever points at them.",
    bad="## Step 1: List the fields\n\n## Step 2: Fill them\n\n## Step 4: Save",
    good="## Step 1: List the fields\n\n## Step 2: Fill them\n\n## Step 3: Save",
    minutes=2,
)
MISSING_STEP = Rule(
    "step-missing",
    "warning",
    "body",
    "The text points at a numbered step that the page does not have",
    "The step was removed or renumbered, and the model is sent to nothing.",
    "Correct the number, or remove the pointer.",
    bad="## Step 1: List the fields\n\nWith none, skip to Step 3.\n\n## Step 2: Save",
    good="## Step 1: List the fields\n\nWith none, skip to Step 2.\n\n## Step 2: Save",
    minutes=2,
)

_LABELS = "Step|Phase|Stage|Part|Check|Pass|Gate|Rule|Pattern|Example|Task|Section|STEP|PHASE"
# Group 4 holds what makes it a step between steps, or several: "2b", "2.5", "2-4".
_NUMBERED = (
    rf"[^\w\n]{{0,6}}(?:({_LABELS}) (\d{{1,2}})|(\d{{1,2}})(?=[.)a-z]))"
    r"(\.\d+|[a-zA-Z]\b|[-–&+/]\d| (?:[-–&+]|and|to) \d+\b)?(?!\w)"
)
_BOLD_STEP = r"\n\*\*(?:Step|Phase) \d[^\n]*"
_ITEM = r"\n(\d{1,2})\. "
_ELSEWHERE = r"(?i)\.md\b|\bskill|\bagent|\bcommand|\bworkflow|e\.g\.|example|[`\w]'s |`/|\bof `"


class _Step(NamedTuple):
    label: str
    number: int
    is_irregular: bool
    title: str
    line: int


def check_numbering(page: Page) -> Iterator[Finding]:
    if any(fence.inner_opening or not fence.closed for fence in page.outline.fences):
        return  # Steps are lost in a code block, which is reported.
    runs = _runs(page)
    for run in runs:
        yield from islice(_slips(page, run), 1)
    yield from islice(_list_slips(page), MAX_MATCHES)
    if page.kind != "reference":  # A reference speaks of its skill's steps.
        steps = [step for run in runs for step in run]
        for label in sorted({step.label for step in steps} - {"", "Example", "Task", "Part"}):
            numbers = {step.number for step in steps if step.label == label}
            if len(numbers) > 1 and min(numbers) <= 1:
                yield from _dangling(page, label, numbers)


def _runs(page: Page) -> list[list[_Step]]:
    """The numbered headings, by those of one level and label under the same heading."""
    outline = page.outline
    titles = [(heading.line, heading.level, heading.text) for heading in outline.headings]
    if bold := list(re.finditer(_BOLD_STEP, outline.prose)):
        titles += [(outline.line_at(m.string, m.start() + 1), 7, m[0][1:]) for m in bold]
        titles.sort()
    runs: list[list[_Step]] = []
    current: dict[tuple[int, str], list[_Step]] = {}
    numbered = re.compile(_NUMBERED).match
    for line, level, title in titles:
        if current:
            current = {key: run for key, run in current.items() if key[0] <= level}
        if match := numbered(title):
            label = (match[1] or "").title()
            if (level, label) not in current:
                runs.append(current.setdefault((level, label), []))
            step = _Step(label, int(match[2] or match[3]), bool(match[4]), title, line)
            current[level, label].append(step)
    return runs


def _slips(page: Page, run: list[_Step]) -> Iterator[Finding]:
    if len({step.number for step in run}) < 2:
        return
    for before, step in pairwise(run):
        is_repeat = step.number == before.number and not (step.is_irregular or before.is_irregular)
        is_skip = step.number - before.number in (2, 3) and not before.is_irregular
        is_skip = is_skip and step.label not in ("Pattern", "Rule")  # Their numbers are names.
        if is_repeat and not re.search(
            r"(?i)\(|\b(?:alt|cont|option|or\b)|^\w+ \d+ \w", step.title
        ):
            message = f"{quoted(step.title, 50)} has the same number as the one before"
        elif is_skip and not _is_elsewhere(page, step):
            message = f"the numbers go from {before.number} to {quoted(step.title, 50)}"
        else:
            continue
        span = Span(step.line, 1, step.line + 1, 1)
        yield NUMBERING.at(page.path, None, message, key=f"{step.label} {is_repeat}", span=span)


def _is_elsewhere(page: Page, step: _Step) -> bool:
    """Whether the number before it stands at another level, or out of order."""
    wanted = rf"(?mi)^(?:#+|\*\*)[^\w\n]*{step.label}s? ?(?:\d+\W+)?{step.number - 1}(?!\d)"
    return bool(step.label and re.search(wanted, page.outline.text))


def _list_slips(page: Page) -> Iterator[Finding]:
    prose = page.outline.prose
    if "\n2. " not in prose:
        return
    for before, item in pairwise(re.finditer(_ITEM, prose)):
        last, number = int(before[1]), int(item[1])
        if number > 1 and number - last in (0, 2):
            between = prose[before.end() : item.start()]
            # Text at the margin ends a list, and an item may be indented by mistake.
            if not re.search(rf"\n\S|\s{last + 1}[a-z]?\. ", between):
                message = f"the list goes from {last} to {number}"
                yield NUMBERING.at(page.path, None, message, key="", span=page.span_of(item, 1))


def _dangling(page: Page, label: str, numbers: set[int]) -> Iterator[Finding]:
    text = page.outline.text
    pointers = re.finditer(rf"{label}(?:s (\d\d?(?:(?:,| and|, and) \d\d?)+)| (\d\d?))\b", text)
    for pointer in islice(pointers, MAX_MATCHES):
        for number in map(int, re.findall(r"\d+", pointer[1] or pointer[2])):
            if number in numbers or not 0 < number <= max(numbers) + 3:
                continue
            numbers.add(number)
            start, end = line_around(text, pointer.start())
            defined = rf"(?mi)^[^\w\n]*(?:\d+\.\W+)?{label} {number}\b|^#+ .*{label} {number}\b"
            if label == "Step":
                defined += rf"|^[#* ]*{number}\. "
            if not re.search(defined, text) and not re.search(_ELSEWHERE, text[start:end]):
                message = f"this page has no {label} {number}"
                yield MISSING_STEP.at(page.path, None, message, span=page.span_of(pointer))
