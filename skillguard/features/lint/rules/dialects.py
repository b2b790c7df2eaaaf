"""What each client reads, and what it refuses."""

from collections.abc import Mapping
from typing import NamedTuple

from skillguard.core.finding import Severity
from skillguard.core.skill import Skill

SPEC_FIELDS = frozenset(
    {"name", "description", "license", "compatibility", "metadata", "allowed-tools"}
)
_COPILOT_FIELDS = SPEC_FIELDS | {
    "argument-hint",
    "user-invocable",
    "disable-model-invocation",
    "context",
}
CLAUDE_CODE_FIELDS = _COPILOT_FIELDS | {
    "when_to_use",
    "arguments",
    "disallowed-tools",
    "model",
    "effort",
    "agent",
    "background",
    "hooks",
    "paths",
    "shell",
}
_ROUTER_FIELDS = SPEC_FIELDS | {
    "archetypes",
    "anti_triggers",
    "response_profile",
    "maturity",
    "completeness",
    "exampleCount",
    "content-types",
}


class Dialect(NamedTuple):
    client: str
    fields: frozenset[str]
    refuses: frozenset[str]
    """The faults that stop a skill loading in this client. Elsewhere they only warn."""
    ignores_unknown_fields: bool = True

    def severity(self, fault: str) -> Severity:
        return "error" if fault in self.refuses else "warning"


_REQUIRED = frozenset({"no-name", "no-description"})
_NOT_SCALAR = frozenset({"name-type", "description-type"})
_NOT_TEXT = _NOT_SCALAR | {"numeric-name", "numeric-description"}
_SPEC = (
    (_REQUIRED | _NOT_TEXT)
    | {"name-format", "name-mismatch", "metadata-type"}
    | {"long-name", "long-description", "long-compatibility"}
)
# tests/features/loading/test_profiles.py holds these four, and Claude Code's, to the real clients.
_CODEX = _NOT_SCALAR | {"no-description", "long-name", "metadata-type", "bom"}
_GEMINI = _REQUIRED | {"duplicate-name"}
_OPENCODE = _GEMINI | _NOT_TEXT
_COPILOT = (
    (_OPENCODE - {"no-name"})
    | {"name-characters", "long-name", "long-description", "argument-hint-type"}
    | {"allowed-tools-type", "disable-model-invocation-type", "user-invocable-type"}
)

DIALECTS: Mapping[str, Dialect] = {
    "spec": Dialect("the specification", SPEC_FIELDS, _SPEC | {"bom"}, False),
    "claude-code": Dialect("Claude Code", CLAUDE_CODE_FIELDS, frozenset({"description-type"})),
    "claude-ai": Dialect(
        "claude.ai",
        SPEC_FIELDS,
        _SPEC | {"unknown-field", "tag", "reserved-name", "non-ascii-name"},
        False,
    ),
    "codex": Dialect("Codex", SPEC_FIELDS, _CODEX),
    "copilot": Dialect("Copilot", _COPILOT_FIELDS, _COPILOT),
    "cursor": Dialect(
        "Cursor",
        SPEC_FIELDS | {"disable-model-invocation", "paths", "icon", "color"},
        _REQUIRED | _NOT_TEXT,
    ),
    "gemini": Dialect("Gemini CLI", SPEC_FIELDS, _GEMINI),
    "opencode": Dialect("opencode", SPEC_FIELDS, _OPENCODE),
    "router": Dialect("the router", _ROUTER_FIELDS, _SPEC),
}


def dialect_of(skill: Skill) -> Dialect:
    return DIALECTS[skill.profile]
