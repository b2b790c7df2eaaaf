"""A tool in the head against the same tool in the base."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

from skillguard.core.finding import Finding, Rule, quoted
from skillguard.features.tools.model import Assessment
from skillguard.features.tools.rules.description import GOOD_DESCRIPTION, remedy
from skillguard.features.tools.settings import ToolSettings
from skillguard.subjects.tools.model import Tool

REGRESSION = Rule(
    "tool-description-regressed",
    "error",
    "tools",
    "A change takes a component of a tool's description from a pass into a smell",
    "The model no longer has what it used to choose and call the tool by. This blocks on the "
    "scores of recorded judges. An estimate cannot tell a loss from a correction, so it warns, "
    "unless `gate-estimates` is set under [tools].",
    "Restore what was removed, or say it in other words.",
    bad="Gets an order.",
    good=GOOD_DESCRIPTION,
    blocks_when_strict=True,
)


def pair_tools(
    head: Sequence[Tool], base: Sequence[Tool], head_path: Callable[[str], str]
) -> dict[int, int]:
    """Each head tool's place in `base`. It keeps its identity through a move or a new name."""
    identities: tuple[Callable[[Tool, str], Hashable], ...] = (
        lambda tool, path: (path, tool.name, tool.description),
        lambda tool, path: (path, tool.name),
        lambda tool, _: (tool.name, tool.description),
        lambda tool, path: (path.rpartition("/")[0], tool.name),
        lambda tool, _: tool.name,
        lambda tool, path: tool.description and (path, tool.description),
    )
    pairs: dict[int, int] = {}
    for identity in identities:
        taken = set(pairs.values())
        waiting: defaultdict[Hashable, list[int]] = defaultdict(list)
        for index in reversed(range(len(base))):
            if index not in taken:
                waiting[identity(base[index], head_path(base[index].path))].append(index)
        for index, tool in enumerate(head):
            key = identity(tool, tool.path)
            if index not in pairs and key and waiting[key]:
                pairs[index] = waiting[key].pop()
    return pairs


def comparable(head: Assessment, base: Assessment) -> tuple[Assessment, Assessment]:
    """A jury's scores are compared only with the same judges' scores."""
    if head.jury and base.jury and head.jury.judges == base.jury.judges:
        return head, base
    return head._replace(jury=None), base._replace(jury=None)


def regression(head: Assessment, base: Assessment, settings: ToolSettings) -> Finding | None:
    min_score = settings.min_score
    head, base = comparable(head, base)
    dropped = [name for name in head.smells(min_score) if base.scores.get(name, 0) >= min_score]
    # A score can also move with the tool's name or neighbours, which is no fault of its wording.
    if not dropped or _wording(head) == _wording(base):
        return None
    moves = ", ".join(f"{name} {base.scores[name]} → {head.scores[name]}" for name in dropped)
    lost = [
        words
        for name in dropped
        for words in base.earned_by.get(name, ())
        if name != "parameters" and words.rstrip("…") not in " ".join(head.tool.description.split())
    ]
    tool = head.tool
    return REGRESSION.at(
        tool.path,
        tool.line,
        f"{quoted(tool.name)} drops into a smell: {moves}"
        + (f"; it no longer says {quoted(lost[0])}" if lost else ""),
        help=remedy(head, dropped),
        severity="error" if head.jury or settings.gate_estimates else "warning",
        key=tool.name,
    )


def _wording(assessment: Assessment) -> tuple[object, ...]:
    tool = assessment.tool
    return tool.description, tool.input_schema
