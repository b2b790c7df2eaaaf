"""Whether each skill will load, and is complete and safe."""

from skillguard.core.feature import Feature

FEATURE = Feature(
    __name__,
    stages=(".review_stage:STAGE", ".stage:STAGE"),
    hooks={
        "all": (".stage:STAGE",),
        "frontmatter": (".stage:FRONTMATTER",),
        "triggers": (".stage:TRIGGERS",),
        "phrases": (".stage:PHRASES",),
        "descriptions": (".stage:DESCRIPTIONS",),
    },
    rules=(".rules",),
    settings={
        "lint": ".settings:LintSettings",
        "router": "skillguard.workspace.router_settings:RouterSettings",
    },
    skill_section=".section:LintOfSkill",
    presenters=(".panel:PRESENTER",),
)
