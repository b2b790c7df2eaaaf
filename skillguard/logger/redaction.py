"""Masks credentials in events: by their shape, by their label, and by the environment."""

import os
import re
from collections.abc import Callable, Mapping
from typing import Any

from skillguard.clients.redaction import redact
from skillguard.subjects.traces.model import Event

MASK = "[redacted]"
_LABELS = (
    r"passw(?:or)?d|passphrase|secret|token|credentials?|(?:api|access|private|secret)[_-]?key"
)
_SECRET_NAME = re.compile(rf"(?:{_LABELS}|authorization|cookie)$", re.I)
_SHORTEST_FROM_ENVIRONMENT = 8
# Each has words that rule most texts out, and a pattern whose last group is the secret.
_LABELLED = (
    (
        ("passw", "passphrase", "secret", "token", "credential", "key"),
        rf"""(?:(?:{_LABELS})\\?["']?[ \t]{{0,8}}[=:][ \t]{{0,8}}"""
        rf"""|--(?:\w{{1,20}}-)?(?:{_LABELS}) )"""
        r"""(?:\\?"([^"\\\n$<{]{4,500})\\?"|'([^'\n$<{]{4,500})'"""
        r"""|(?![$<{\[(-])(?=[\w+/.~!@#%^*-]{0,200}[\d!@#%^*])"""
        r"""([\w+/=.~!@#%^*-]{6,2000}+)(?![(\[]))""",
    ),
    (("passw", "secret"), r"(?-i:(?:PASSWORD|PASSWD|SECRET)=)(?![$<{\[\"'\\])([^\s\"';&]{1,500})"),
    (("bearer ", "basic "), r"(?:bearer|authorization\W{1,4}basic) ([\w+/=.~-]{12,4000})"),
    (("cookie:",), r"cookie: ([^\n\"'=]{1,100}=[^\n\"']{1,4000})"),
    (("://",), r"://[^\s/:@]{0,100}:(?![$<{\[])([^\s/@]{1,200})@"),
    (("curl ",), r" (?:-u|--user) [\"']?[^\s:]{1,100}:(?![$<{\[])([^\s\"']{1,200})"),
    # A lint passes over tokens that look made up. A log cannot afford to.
    (
        ("ghp_", "gho_", "ghs_", "ghu_", "ghr_", "github_pat_", "glpat-", "xox", "sk-", "k_live_"),
        r"(?:(?<![\w-])|(?<=\\n))((?:gh[posur]_|github_pat_|glpat-|xox[a-z]-|[sr]k_live_"
        r"|sk-(?=ant-|proj-|[a-z-]{0,255}\d))[\w-]{16,255})",
    ),
    (("akia", "asia", "aiza"), r"\b(?-i:(A[KS]IA[A-Z0-9]{16}\b|AIza[\w-]{30,60}))"),
    (("private key-",), r"PRIVATE KEY-----(?:\s|\\n)([\w+/=\s\\]{8,8000}+)(?=-----END)"),
    (("eyj",), r"\b(eyJ[\w-]{8,2000}+\.eyJ[\w-]{8,8000}+\.[\w-]{0,2000})"),
)


class Redactor:
    def __init__(self) -> None:
        values = (
            value.strip()
            for name, value in os.environ.items()
            if _SECRET_NAME.search(name) and not os.path.isabs(value)
        )
        long_enough = {value for value in values if len(value) >= _SHORTEST_FROM_ENVIRONMENT}
        self._from_environment = sorted(long_enough, key=lambda value: (-len(value), value))

    def text(self, text: str) -> str:
        for value in self._from_environment:
            text = text.replace(value, MASK)
        text = redact(text)
        lowered = text.lower()
        for hints, pattern in _LABELLED:
            if any(hint in lowered for hint in hints):
                text = re.sub(pattern, _masked, text, flags=re.I)
        return text

    def event(self, event: Event) -> Event:
        return event._replace(
            text=self.text(event.text),
            command=self.text(event.command),
            paths=tuple(map(self.text, event.paths)),
            arguments=with_strings(event.arguments, self.text),
        )


def with_strings(value: Any, change: Callable[[str], str]) -> Any:
    """`value` with every string changed, and whatever lies under a secret's name masked."""
    if isinstance(value, Mapping):
        return {
            change(str(key)): MASK
            if item and isinstance(item, str) and _SECRET_NAME.search(str(key))
            else with_strings(item, change)
            for key, item in value.items()
        }
    if isinstance(value, list | tuple):
        return [with_strings(item, change) for item in value]
    return value if value is None or isinstance(value, int | float) else change(str(value))


def _masked(match: re.Match[str]) -> str:
    start, end = match.span(match.lastindex or 0)
    return match.string[match.start() : start] + MASK + match.string[end : match.end()]
