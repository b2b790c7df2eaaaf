"""Which stages `lint` and each hook run."""

from importlib import import_module

from skillguard.pipeline.stages import Stage
from skillguard.pipeline.stages.skills import SkillsStage

# By hook: the groups of skill rules (None for all of them), and the other stages.
HOOKS: dict[str, tuple[tuple[str, ...] | None, tuple[str, ...]]] = {
    "all": (None, ("queries", "tools", "errors", "criteria_lint")),
    "frontmatter": (("frontmatter",), ()),
    "triggers": (("triggers",), ("queries",)),
    "phrases": (("phrases",), ()),
    "descriptions": (("descriptions",), ("tools",)),
    "errors": ((), ("errors",)),
    "criteria": ((), ("criteria_lint",)),
}


def static_stages(hook: str = "all") -> list[Stage]:
    groups, others = HOOKS[hook]
    stages: list[Stage] = [] if groups == () else [SkillsStage(groups)]
    return stages + [import_module(f"skillguard.pipeline.stages.{name}").STAGE for name in others]
