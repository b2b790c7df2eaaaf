"""A run, shortened to fit in the report, for reading the two arms side by side."""

import json

from skillguard.core.finding import shortened
from skillguard.features.tasks.section import Sample, StepEntry
from skillguard.subjects.tasks.run import Run
from skillguard.subjects.traces.model import Event

CHARACTERS_PER_SKILL = 120_000
CHARACTERS_PER_RUN = 12_000
FEWEST_CHARACTERS = 1_500
"""With less room than this, only the weakest run of an arm is worth showing."""
_SHORTEST_STEP = 100
_MOST_FILES = 8


def sample_of(run: Run, characters: int) -> Sample:
    """The transcript, the answer and the files get a third of `characters` each."""
    third = max(min(characters, CHARACTERS_PER_RUN) // 3, _SHORTEST_STEP)
    steps = [step for event in run.events if (step := _step(event))]
    kept = steps[: third // _SHORTEST_STEP]
    files = [file for file in run.files if file.state != "prepared"]
    shown = files[: min(_MOST_FILES, third // _SHORTEST_STEP)]
    cuts = [len(kept) < len(steps), len(shown) < len(files)]

    def cut(text: str, parts: int = 1) -> str:
        cuts.append(len(text) > third // parts)
        return shortened(text, third // parts)

    return {
        "transcript": [{**step, "text": cut(step["text"], len(kept))} for step in kept],
        "answer": cut(run.answer),
        "files": [
            {"path": path, "state": state, "size": size, "text": text and cut(text, len(shown))}
            for path, state, size, text in shown
        ],
        "shortened": any(cuts),
    }


def size_of(sample: Sample) -> int:
    texts = [step["text"] for step in sample["transcript"]] + [f["text"] for f in sample["files"]]
    return len(sample["answer"]) + sum(len(text or "") for text in texts)


def said_by(event: Event) -> str:
    if event.kind == "call":
        return event.command or json.dumps(event.arguments, ensure_ascii=False)
    return event.skill if event.kind == "load" else event.text


def _step(event: Event) -> StepEntry | None:
    kind = event.kind
    if event.final or kind not in ("assistant", "call", "result", "load"):
        return None
    failed = event.status in ("error", "rejected")
    return {"kind": kind, "tool": event.tool, "text": said_by(event), "failed": failed}
