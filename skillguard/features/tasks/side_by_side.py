"""A task's runs with and without the skill, next to each other on the page."""

from collections.abc import Iterator, Sequence

from skillguard.core.blocks import (
    Block,
    Bullets,
    Code,
    Columns,
    Fold,
    Inline,
    Line,
    Paragraph,
    Place,
    Status,
    Strong,
    Verbatim,
)
from skillguard.core.finding import shortened
from skillguard.features.tasks.section import (
    CaseEntry,
    RunEntry,
    Sample,
    Side,
    StepEntry,
    TasksSection,
)
from skillguard.features.tasks.wording import dollars, duration, tokens
from skillguard.text.numbers import percent
from skillguard.text.words import plural

_ARMS: dict[Side, str] = {
    "with": "With the skill",
    "without": "Without it",
    "base": "With the base's skill",
}
_MARKS = {True: Status("pass"), False: Status("fail"), None: Status("unknown")}


def task_folds(section: TasksSection) -> list[Block]:
    """The task that the skill does worst is first, and unfolded."""
    cases = [case for case in section["cases"] if case["runs"]]
    cases.sort(key=lambda case: (case["with"] or 0, case["lift"] or 0))
    return [_task(case, section, unfolded=case is cases[0]) for case in cases]


def _task(case: CaseEntry, section: TasksSection, unfolded: bool) -> Fold:
    arms = {side: [run for run in case["runs"] if run["arm"] == side] for side in _ARMS}
    columns = [(_ARMS[side], list(_runs(case, runs))) for side, runs in arms.items() if runs]
    other = "at the base" if section["baseline"] == "base" else "without"
    name = (
        f"{case['id']}: {shortened(case['prompt'], 70)}" if case["id"].isdecimal() else case["id"]
    )
    figures = f" {percent(case['with'])} of checks pass"
    if case["without"] is not None:
        figures += f", {percent(case['without'])} {other}"
    prompt = Verbatim(["Prompt, from ", Place(case["path"], case["line"])], case["prompt"])
    return Fold([Code(name), ":", figures], [prompt, Columns(columns)], unfolded)


def _runs(case: CaseEntry, runs: Sequence[RunEntry]) -> Iterator[Block]:
    """The weakest is first, and unfolded."""
    numbered = sorted(enumerate(runs, 1), key=lambda item: item[1]["score"] or 0)
    for number, run in numbered:
        passed = f"{run['passed'].count(True)} of {plural(len(run['passed']), 'check')}"
        mark = Status(
            "fail" if False in run["passed"] else "unknown" if None in run["passed"] else "pass",
            passed,
        )
        summary: Line = [Strong(f"Run {number}"), " ", mark, f" in {run['agent']}"]
        yield Fold(summary, list(_run(case, run)), unfolded=number == numbered[0][0])


def _run(case: CaseEntry, run: RunEntry) -> Iterator[Block]:
    facts = (
        "" if run["arm"] == "without" else "skill loaded" if run["fired"] else "skill not loaded",
        plural(run["turns"], "turn"),
        "" if run["tokens"] is None else f"{tokens(run['tokens'])} tokens",
        duration(run["seconds"]),
        "" if run["cost"] is None else dollars(run["cost"]),
        run["limit"] and f"stopped at the limit on {run['limit']}",
    )
    yield Paragraph(" · ".join(filter(None, facts)))
    yield Bullets([_check(case, run, at) for at in range(len(case["checks"]))], "bare")
    sample = run.get("sample")
    if sample:
        yield from _sample(sample)
    lead = "Shortened here; the whole run is in " if sample else "Its transcript and files are in "
    is_whole = sample and not sample["shortened"]
    recording = Place(run["path"], run["line"], f"{run['path'].rpartition('/')[2]}:{run['line']}")
    yield Paragraph(["Recorded in " if is_whole else lead, recording, "."])


def _check(case: CaseEntry, run: RunEntry, at: int) -> Line:
    line: list[Inline] = [_MARKS[run["passed"][at]], " ", case["checks"][at]["name"]]
    if "results" in run:
        result = run["results"][at]
        line += [": ", result["reason"]] if result["reason"] and not result["passed"] else []
        line += [" (cited: ", Code(result["quote"]), ")"] if result["quote"] else []
    return line


def _sample(sample: Sample) -> Iterator[Block]:
    if sample["answer"]:
        yield Verbatim("Answer", sample["answer"])
    if steps := sample["transcript"]:
        yield Fold(f"Transcript ({plural(len(steps), 'step')})", list(map(_step, steps)))
    if files := sample["files"]:
        shown = [
            Verbatim(
                [Code(file["path"]), f" {file['state']}, {plural(file['size'], 'byte')}"],
                file["text"] or "",
            )
            for file in files
        ]
        yield Fold(f"Files ({len(files)})", shown)


def _step(step: StepEntry) -> Block:
    labels: dict[str, list[Inline]] = {
        "assistant": ["The agent says"],
        "call": ["It calls ", Code(step["tool"])],
        "result": ["Result"],
        "load": ["It loads the skill"],
    }
    failed: list[Inline] = [" ", Status("fail", "failed")] if step["failed"] else []
    return Verbatim([*labels[step["kind"]], *failed], step["text"])
