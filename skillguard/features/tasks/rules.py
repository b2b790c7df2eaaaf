"""What task files and their recorded runs can show to be wrong."""

from skillguard.core.finding import Rule

_READ_THE_RUNS = "See why each check failed with `skillguard check --verbose`"

TASK_INVALID = Rule(
    "task-invalid",
    "warning",
    "tasks",
    "A task or one of its checks cannot work as written",
    "It is left out or can never pass, so the skill is tested less than its file suggests.",
    "Correct it as the message says.",
    bad='{"evals": [{"prompt": "Fill in the form", "files": ["missing.pdf"]}]}',
    good='{"evals": [{"prompt": "Fill in the form", "files": ["form.pdf"]}]}',
)
TASK_KEY_IGNORED = Rule(
    "task-key-ignored",
    "info",
    "tasks",
    "A task file has a key or a grader that skillguard does not apply",
    "Whatever it demands is not part of the figures. A grader that is left out is a warning.",
    "State the demand as an assertion, or keep it for the tool that reads it.",
    bad='{"evals": [{"prompt": "Fill in the form", "banned_words": ["TODO"]}]}',
    good='{"evals": [{"prompt": "Fill in the form", "must_not_contain": ["TODO"]}]}',
    minutes=2,
)
TASK_RUNS_STALE = Rule(
    "task-runs-stale",
    "warning",
    "tasks",
    "The skill, a prompt or an input changed after the task's runs were recorded",
    "Those runs say nothing about today's skill, so they are not counted.",
    "Run `skillguard test`, which repeats only what is stale, and commit the recordings.",
    bad="SKILL.md edited after the last `skillguard test`",
    good="`skillguard test` run after the last edit",
    minutes=10,
    blocks_when_strict=True,
)
TASK_FIRING_WRONG = Rule(
    "task-firing-wrong",
    "warning",
    "tasks",
    "In most runs of a task the agent did not load the skill, or loaded it where it should not",
    "A skill that is not loaded cannot help, whatever its instructions say.",
    "Say in the description when to use the skill, in the words of such a request. "
    'If the task is meant not to load it, add `"should_trigger": false`.',
    bad="3 runs of a task, none of which loads the skill",
    good="3 runs of a task, all of which load it",
    minutes=15,
)
TASK_SCORE_LOW = Rule(
    "task-score-low",
    "error",
    "tasks",
    "Recorded runs miss `min_fired`, `min_passed` or `min_lift`",
    "The skill does less than this repository demands, or no current run shows that it does.",
    f"{_READ_THE_RUNS}, improve the skill, and record again.",
    bad="min_passed = 0.8, and the runs pass half of their checks",
    good="min_passed = 0.8, and the runs pass all of them",
    minutes=30,
)
TASK_PASSES_FELL = Rule(
    "task-passes-fell",
    "error",
    "tasks",
    "Tasks pass fewer checks than with the skill of the base revision",
    "It blocks when chance would rarely make so many tasks fall. Short of that, a check that "
    "passed in every run and now fails in every run is a warning.",
    f"{_READ_THE_RUNS}, and restore what the agent relied on.",
    bad="6 tasks that passed at the base all fail now",
    good="6 tasks that pass as before",
    minutes=30,
)
SKILL_HURTS = Rule(
    "skill-hurts",
    "warning",
    "tasks",
    "The agent passes fewer checks with the skill than without it",
    "The whole 95% interval of the lift lies below zero.",
    f"{_READ_THE_RUNS}, and cut the instructions that mislead the agent.",
    bad="6 tasks pass without the skill, and fail with it",
    good="6 tasks fail without the skill, and pass with it",
    minutes=30,
)
CHECK_SHOWS_NOTHING = Rule(
    "check-shows-nothing",
    "info",
    "tasks",
    "A check passes in every run, or fails in every run, with the skill and without it",
    "One that always passes raises the score and shows nothing. One that never does may be wrong.",
    "Replace it with a check of something that only the skill teaches.",
    bad="The answer is not empty",
    good="The answer uses the house format",
)
TASK_FLAKY = Rule(
    "task-flaky",
    "info",
    "tasks",
    "Runs of one task with the skill disagree",
    "The instruction or the check can be read in two ways, and the figures move by chance.",
    "Compare a run that passed with one that failed, and make the wording exact.",
    bad="A check that passes in 1 run of 3",
    good="A check that passes in 3 runs of 3",
    minutes=15,
)
