"""Steps whose numbers skip or repeat, and pointers to a step that is not there."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from skillguard.core.finding import Finding, Rule, quoted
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
_NUMBERED = (
    r"\n(?:(#{1,6}) [^\w\n]{0,6}+|\*\*(?=Step|Phase))"
    rf"(?P<title>(?:(?P<label>{_LABELS}) |(?=\d\d?(?:[.)a-z]|[A-Z][.):])))(?P<number>\d\d?)"
    # A step between steps, or several: "2b", "2.5", "2-4".
    r"(?P<irregular>\.\d+|[a-zA-Z]\b|[-–&+/]\d| (?:[-–&+]|and|to) \d+\b)?(?!\w).*)"
)
_ITEM = r"\n(\d{1,2})\. "
_ELSEWHERE = r"(?i)\.md\b|\bskill|\bagent|\bcommand|\bworkflow|e\.g\.|example|[`\w]'s |`/|\bof `"


def check_numbering(page: Page) -> Iterator[Finding]:
    latest: dict[tuple[str | None, str | None], re.Match[str]] = {}
    numbers: dict[str | None, set[int]] = {}
    slips = []
    for step in islice(re.finditer(_NUMBERED, "\n" + page.outline.prose), MAX_MATCHES):
        series, number = (step[1], step["label"]), int(step["number"])
        numbers.setdefault(series[1], set()).add(number)
        before, latest[series] = latest.get(series), step
        if before and number - int(before["number"]) in (0, 2, 3):
            slips.append((before, step))
    for before, step in slips:
        if len(numbers[step["label"]]) > 1 and (message := _slip(page, before, step)):
            span = page.span(page.outline.prose, step.start("title") - 1, step.end() - 1)
            yield NUMBERING.at(page.path, None, message, key=step["label"] or "heading", span=span)
    yield from islice(_list_slips(page), MAX_MATCHES)
    if page.kind != "reference":  # A reference speaks of its skill's steps.
        for label in ("Step", "Phase", "Stage", "Check", "Pass", "Gate", "Section"):
            if len(used := numbers.get(label, set())) > 1 and min(used) <= 1:
                yield from _dangling(page, label, used)


def _slip(page: Page, before: re.Match[str], step: re.Match[str]) -> str | None:
    level = len(step[1] or "#######")
    has_new_parent = level > 1 and re.search(
        rf"\n#{{1,{level - 1}}} ", step.string[before.end() : step.start()]
    )
    if has_new_parent or before["irregular"]:
        return None
    title = quoted(step["title"].replace("*", ""), 50)
    if step["number"] == before["number"]:
        is_variant = re.search(
            r"(?i)\((?!\d)|\b(?:alt|cont|option|or\b)|^\w+ \d+ \w", step["title"]
        )
        is_meant = step["irregular"] or is_variant
        return None if is_meant else f"{title} has the same number as the one before"
    # The numbers of patterns and rules are names, which stay when one is dropped.
    if step["label"] in ("Pattern", "Rule") or _is_elsewhere(page, step):
        return None
    return f"the numbers go from {before['number']} to {title}"


def _is_elsewhere(page: Page, step: re.Match[str]) -> bool:
    """Whether the number before it stands at another level, or is lost in a code block."""
    outline = page.outline
    if any(fence.inner_opening or not fence.closed for fence in outline.fences):
        return True
    wanted = rf"(?mi)^(?:#+|\*\*)[^\w\n]*{step['label']}s? ?(?:\d+\W+)?{int(step['number']) - 1}\b"
    return bool(step["label"] and re.search(wanted, outline.text))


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
