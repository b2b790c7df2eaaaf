"""What a judge is asked about a run. An answer counts only if its evidence is in the run."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from skillguard.core.finding import shortened
from skillguard.features.tasks.graders import texts_in
from skillguard.features.tasks.samples import said_by
from skillguard.features.tasks.views import View
from skillguard.subjects.constraints.model import Constraint
from skillguard.subjects.tasks.run import Conduct, Ruling, Run
from skillguard.subjects.tasks.task import Focus, Statement, Task
from skillguard.text.templating import render_template

_PART_CHARACTERS = 40_000
_LONGEST_QUOTE = 300
_LABELS = {"assistant": "agent says", "call": "agent calls", "result": "result", "load": "loads"}


def exhibit(focus: Focus, view: View) -> str:
    """The part of a run that its judge reads."""
    run = view.run
    if focus.part not in ("all", "trace"):
        return _middle_cut(
            "\n".join(text or "" for text in texts_in(focus, view)), _PART_CHARACTERS
        )
    files = [
        f"--- file {file.path} ({file.state}, {file.size:,} bytes) ---\n"
        + ("(not shown)" if file.text is None else file.text)
        for file in run.files
        if file.state != "prepared"
    ]
    parts = (
        "\n".join(f"{number}. {text}" for number, text in _steps(run, with_answer=False).items()),
        "\n".join(files),
        run.answer and f"--- final answer ---\n{run.answer}",
    )
    return "\n\n".join(_middle_cut(part, _PART_CHARACTERS) for part in parts if part)


def about_statements(task: Task, statements: Sequence[Statement], shown: str) -> str:
    return render_template(
        "prompts/task_judge.j2",
        request=task.prompt,
        statements=[statement.text for statement in statements],
        reference=_middle_cut(statements[0].reference, _PART_CHARACTERS),
        run=_inert(shown),
    )


def rulings_in(reply: Mapping[str, Any], count: int, shown: str) -> dict[int, Ruling]:
    """By each statement's position. What is missing cannot be quoted, so a failure needs none."""
    found, letters = {}, _letters(shown)
    for item in _items(reply):
        number, passed = str(item.get("id")), item.get("passed")
        if number.isdecimal() and 0 < int(number) <= count and isinstance(passed, bool):
            quote = _checked_quote(item, letters)
            if quote or not passed:
                reason = shortened(" ".join(str(item.get("reason") or "").split()), _LONGEST_QUOTE)
                found[int(number) - 1] = Ruling(passed, reason or "a judge decided so", quote)
    return found


def about_instructions(task: Task, constraints: Sequence[Constraint], run: Run) -> str:
    steps = "\n".join(f"{number}. {text}" for number, text in _steps(run).items())
    return render_template(
        "prompts/task_conduct.j2",
        request=task.prompt,
        constraints=constraints,
        run=_inert(_middle_cut(steps, 2 * _PART_CHARACTERS)),
    )


def conduct_in(
    reply: Mapping[str, Any], constraints: Sequence[Constraint], run: Run
) -> dict[str, Conduct]:
    """By constraint. One that is not listed, or has no evidence, is uncovered.

    A reply none of whose verdicts stands shows a poor judge, and nothing about the run.
    """
    if not isinstance(verdicts := reply.get("verdicts"), list):
        return {}
    found = {constraint.id: Conduct("uncovered") for constraint in constraints}
    is_usable = not verdicts
    acts = {
        number: _letters(text)
        for number, text in _steps(run).items()
        if run.events[number - 1].kind in ("call", "assistant")
    }
    for item in _items(reply):
        identifier, said = str(item.get("id")), item.get("verdict")
        status: Any = said.strip().lower() if isinstance(said, str) else None
        step = next((n for n, letters in acts.items() if _checked_quote(item, letters)), 0)
        if identifier in found and status in ("covered", "violated") and step:
            found[identifier], is_usable = Conduct(status, step), True
        elif identifier in found and status:
            is_usable |= status not in ("covered", "violated")
    return found if is_usable else {}


def _steps(run: Run, with_answer: bool = True) -> dict[int, str]:
    return {
        number: f"{_LABELS[event.kind]} {event.tool}".strip()
        + f"{'' if event.status == 'ok' else f' ({event.status})'}: {said_by(event)}"
        for number, event in enumerate(run.events, 1)
        if event.kind in _LABELS and (with_answer or not (event.final and event.text == run.answer))
    }


def _items(reply: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    items = reply.get("verdicts")
    return (item for item in (items if isinstance(items, list) else ()) if isinstance(item, dict))


def _checked_quote(item: Mapping[str, Any], letters: str) -> str:
    """Models drop Markdown and shorten with an ellipsis when they quote."""
    quote = item.get("quote")
    pieces = [_letters(p) for p in re.split(r"…|\.{3}", quote)] if isinstance(quote, str) else []
    is_there = any(pieces) and all(piece in letters for piece in pieces)
    is_telling = len("".join(pieces)) >= min(3, len(letters))
    return shortened(str(quote), _LONGEST_QUOTE) if is_there and is_telling else ""


def _letters(text: str) -> str:
    return re.sub(r"\\[nt]|[\W_]", "", text.casefold())


def _inert(text: str) -> str:
    return re.sub(r"<(/?run)>", r"[\1]", text, flags=re.I)


def _middle_cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit // 2]}\n[…]\n{text[-limit // 2 :]}"
