"""The rules that keep a GO from resting on less than it seems to."""

from skillguard.core.finding import Rule

EVIDENCE_LOST = Rule(
    "evidence-lost",
    "warning",
    "gate",
    "Something that was tested on the base no longer is",
    "When a test is deleted, or its recording is deleted or goes stale, its failures go with it. "
    "The base's settings decide the level, which follows a `gate-weakened` of `error`.",
    "Restore it or record it again, or have a reviewer agree that it is not needed.",
    bad="git rm skills/pdf/evals/outputs/march.md",
    good="git mv skills/pdf/evals/outputs/march.md skills/pdf/evals/outputs/2026-03.md",
    minutes=10,
    blocks_when_strict=True,
)
SKILL_TURNED_OFF = Rule(
    "skill-turned-off",
    "warning",
    "gate",
    "A change stops a skill from firing by itself",
    "`disable-model-invocation`, or for Codex `allow_implicit_invocation: false`, hides the skill "
    "from the model, so it runs only when a user types its name. No change to routing is larger.",
    "Remove that switch, or tell the skill's users to call it by name.",
    bad="disable-model-invocation: true",
    good="disable-model-invocation: false",
    minutes=2,
)
SKILL_GUTTED = Rule(
    "skill-gutted",
    "warning",
    "gate",
    "A change takes most of a skill's instructions out of the model's reach",
    "The skill still fires, and then has little to say. A file that nothing points to is not read.",
    "Restore the text or the links. Delete the files that are no longer wanted.",
    bad="For rye, follow the table of ratios.",
    good="For rye, follow the table in [rye](references/rye.md).",
)
NOTHING_CHECKED = Rule(
    "nothing-checked",
    "error",
    "gate",
    "Under --strict, the run found nothing to check",
    "A wrong path, a wide `exclude` or a submodule would otherwise pass as a clean repository.",
    "Give the folder that holds the skills or tools, and check that `exclude` does not hide them.",
    bad="docs",
    good="skills",
    minutes=2,
)

SHALLOW_CLONE = Rule(
    "shallow-clone",
    "warning",
    "gate",
    "A shallow clone hides where the branch began",
    "The change is compared with the base's newest commit, so it is blamed for what the base has "
    "mended since, and excused for what the base has broken.",
    "Run `git fetch --unshallow` first, or give --base the id of the commit to compare with.",
    bad="git clone --depth 1 --no-single-branch",
    good="git clone",
    minutes=2,
    blocks_when_strict=True,
)
