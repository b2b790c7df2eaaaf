"""What a real client can show to be wrong."""

from skillguard.core.finding import Rule

_GROUP = "clients"

SKILL_NOT_LOADED = Rule(
    "skill-not-loaded",
    "error",
    _GROUP,
    "A real client does not list the skill, and the skill did not ask for that",
    "The model never hears of the skill, so it cannot choose it. Most clients say nothing.",
    "Correct what the client complains of; `skillguard lint --profile CLIENT` knows more causes.",
    bad="name: pdf-forms",
    good="name: pdf-forms\ndescription: Fills in PDF forms. Use when asked to complete one.",
)
PLUGIN_NOT_INSTALLED = Rule(
    "plugin-not-installed",
    "error",
    _GROUP,
    "A real client refuses to install the plugin",
    "Nobody who uses that client gets any of its skills, commands or servers.",
    "Correct the manifest or the marketplace as the client says.",
    bad='{"name": "office", "skills": "skills"}',
    good='{"name": "office", "skills": "./skills"}',
)
DESCRIPTION_ALTERED = Rule(
    "description-altered",
    "warning",
    _GROUP,
    "A real client shows its model less than the description, or something else",
    "The model chooses by what it is shown. Words that were cut cannot make the skill fire.",
    "Shorten the description, or rewrite it at the point where the client's text stops.",
    bad='description: "Fills in PDF forms --- use when asked to complete one."',
    good='description: "Fills in PDF forms. Use when asked to complete one."',
)
LISTING_OVERFLOW = Rule(
    "listing-overflow",
    "warning",
    _GROUP,
    "A real client has no room for some descriptions, and lists those skills by name alone",
    "Past its budget a client drops whole descriptions, and those skills rarely fire. "
    "Codex leaves out whole skills, which is an error.",
    "Shorten the longest descriptions, or split the skills into plugins that are installed apart.",
    bad="100 skills with descriptions of 500 characters",
    good="10 skills with descriptions of 500 characters",
    minutes=30,
)
MANUAL_SKILL_LISTED = Rule(
    "manual-skill-listed",
    "warning",
    _GROUP,
    "A real client offers its model a skill that only a person should start",
    "Such skills deploy, delete or publish. A switch that the client ignores protects nothing.",
    "For Codex, set `policy.allow_implicit_invocation: false` in the skill's agents/openai.yaml. "
    "Gemini CLI and opencode have no switch in the skill.",
    bad='description: "Deploys --- with care."\ndisable-model-invocation: true',
    good='description: "Deploys, with care."\ndisable-model-invocation: true',
)
