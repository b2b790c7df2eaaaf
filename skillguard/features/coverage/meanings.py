"""The words that describe an action, so that prose can be compared with tool calls."""

import re
from functools import cache

from skillguard.features.coverage.shell import Run
from skillguard.subjects.traces.model import Event
from skillguard.text.words import stems

_LOOKS = "read inspect check review examine look explore verify confirm gather identify"
_CHANGES = "write add implement apply make use file"
_SAYS = "tell say state report respond reply explain mention note describe present show user"
# Choices leave no event of their own; what is produced shows that they were made.
_DECIDES = "choose decide select pick determine draft compose design extract prefer leave keep"
_BY_TOOL = {
    "read": f"{_LOOKS} open load file code codebase",
    "search": f"{_LOOKS} search find locate grep list scan file codebase",
    "write": f"{_CHANGES} {_DECIDES} create save generate produce output record build document",
    "edit": f"{_CHANGES} edit update fix change modify replace refactor code adjust",
    "shell": "run execute command use",
    "web": "fetch search web research look documentation",
    "agent": "dispatch delegate launch spawn subagent agent request task",
    "skill": "invoke load use skill",
    "ask": "ask question clarify confirm user approval option choice offer",
    "plan": "todo task checklist track create mark",
    "other": "call use tool",
}
_BY_COMMAND = (
    (r"test|jest|rspec|assert", "test verify verification check validate regression confirm"),
    (r"lint|ruff|mypy|tsc|clippy|\bvet\b|check", "lint linter check verify verification"),
    (r"build|compile|^make\b", "build compile verify"),
    (r"install|^(?:uv|yarn|pnpm|cargo) (?:add|sync)", "install dependency package setup set"),
    (r"venv|^conda", "environment setup set create"),
    (r"^(?:cat|head|tail|sed|nl|less) ", _BY_TOOL["read"]),
    (r"^(?:ls|find|grep|rg|which|tree|wc)\b", f"{_BY_TOOL['search']} exist available ensure"),
    (r"^git (?:diff|status|log|show)", f"{_LOOKS} change commit history"),
    (r"^git add", "stage"),
    (r"^gh pr", "pull request pr github"),
    (r"^(?:rm|rmdir) ", "delete remove clean file directory folder"),
    (r"^mkdir ", "create directory folder"),
    (r"^(?:curl|wget) ", "fetch download request"),
)
_BY_FORM = (
    (r"\?\W{0,3}$", _BY_TOOL["ask"]),
    (r"^\|[ :-]{3}", "table"),
    (r"^ {0,8}[-*] ", "list bullet"),
    (r"^#{1,6} ", "section heading markdown"),
    (r"^```", "code block snippet example"),
    (r"`\w", "backticks"),
    (r"https?://", "link url cite"),
    (r"[ (]#\d", "pull request issue number cite"),
    (r"\w\.\w{1,4}:\d", "file line number cite location reference"),
)
_PATTERNS = [(re.compile(pattern), meaning) for pattern, meaning in _BY_COMMAND]
_ANSWER = f"""{_SAYS} {_DECIDES} summarize summarise summary output response answer return
provide give restate acknowledge acknowledgment evaluate assess understand
propose recommend offer suggest"""


@cache
def terms(text: str) -> frozenset[str]:
    return frozenset(stems(text))


def meaning_of_call(call: Event, runs: list[Run]) -> frozenset[str]:
    found = terms(_BY_TOOL[call.tool_kind or "other"])
    for run in runs:
        line = " ".join((run.program, *run.arguments[:3]))[:200]
        found = found.union(*(terms(meaning) for test, meaning in _PATTERNS if test.search(line)))
        if any(name not in ("1", "2", "/dev/null") for name in run.writes):
            found |= terms(_BY_TOOL["write"])
    return found


def subject_of(runs: list[Run]) -> frozenset[str]:
    """What a command's result is about, as in "if the tests fail"."""
    lines = [" ".join((run.program, *run.arguments[:3]))[:200] for run in runs]
    named = (words.split()[0] for test, words in _PATTERNS[:4] if any(map(test.search, lines)))
    script = "script" if any("." in run.program for run in runs) else ""
    return terms(" ".join(("command", script, *named)))


def meaning_of_speech(text: str, final: bool) -> frozenset[str]:
    forms = (terms(meaning) for pattern, meaning in _BY_FORM if re.search(pattern, text, re.M))
    return terms(_ANSWER if final else _SAYS).union(*forms)


def meaning_of_result() -> frozenset[str]:
    return terms("output result return report")


def needs_a_call(verb: str) -> bool:
    """Saying so is no evidence of these."""
    deeds = "run execute rerun install commit push test read open save delete dispatch invoke call"
    return verb in terms(deeds)
