"""Replaces personal details in a trace with stand-ins that keep their shape."""

import re
from collections.abc import Iterable

from skillguard.logger.redaction import Redactor

_HOME = re.compile(r"((?:/home/|/Users/|\\{1,2}Users\\{1,2}))([\w.-]{1,64})")
_ADDRESS = r"[\w.+-]{1,64}+@(?:[A-Za-z0-9-]{1,63}+\.){1,6}[A-Za-z]{2,24}\b"
_EMAIL = re.compile(rf"(?:(?<![\w.+-])|(?<=\\n)){_ADDRESS}")
_SIGNED = re.compile(
    r"(?:[Aa]uthor:|[Cc]ommit(?:ter)?:|-[Bb]y:|From:|\d\t) {0,8}"
    rf"([^\W\d][\w .'’-]{{1,60}}?) <{_ADDRESS}>"
)
_IP_ADDRESS = re.compile(r"(?<![\w.=-])(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)\.){3}\d{1,3}(?![\w-]|\.\d)")
_PHONE = re.compile(r"(?<![\w+])\+[1-9]\d{0,2}(?:[ -]\(?\d{2,4}\)?){3,4}(?![\w:-])")
_NOT_PEOPLE = frozenset(
    {"user", "users", "root", "admin", "agent", "runner", "ubuntu", "node", "shared", "linuxbrew"}
    | {"claude", "codex", "test", "build", "work", "home", "index", "public", "vscode", "docker"}
)
_MAX_NAMES = 200


class Anonymiser:
    """Show it the whole trace with `learn` first: a name is replaced wherever it occurs."""

    def __init__(self, also_remove: Iterable[str] = ()) -> None:
        self._redactor = Redactor()
        self._names = {name.lower(): "[removed]" for name in also_remove if name.strip()}
        self._pattern: re.Pattern[str] | None = None
        self.emails: dict[str, str] = {}

    @property
    def name_count(self) -> int:
        return len(self._names)

    def learn(self, text: str) -> None:
        found = [(match[2], "user") for match in _HOME.finditer(text)]
        if "@" in text:
            found += [(name, "[name]") for name in _SIGNED.findall(text)]
        for name, stand_in in found:
            usable = len(name) > 3 and name.lower() not in _NOT_PEOPLE and "." not in name[-5:]
            if usable and len(self._names) < _MAX_NAMES:
                self._names.setdefault(name.lower(), stand_in)

    def text(self, text: str) -> str:
        text = _HOME.sub(r"\1user", self._redactor.text(text))
        if "@" in text:
            text = _EMAIL.sub(self._email, text)
        text = _IP_ADDRESS.sub(_address, _PHONE.sub("[phone]", text))
        if self._names and self._pattern is None:
            names = "|".join(map(re.escape, sorted(self._names, key=len, reverse=True)))
            self._pattern = re.compile(rf"(?<![^\W_])(?:{names})(?![^\W_])", re.I)
        if self._pattern:
            text = self._pattern.sub(lambda name: self._names.get(name[0].lower(), "[name]"), text)
        return text

    def _email(self, match: re.Match[str]) -> str:
        address = match[0].lower()
        if address.startswith("git@") or address.endswith(("@example.com", ".png", ".jpg")):
            return match[0]
        return self.emails.setdefault(address, f"person{len(self.emails) + 1}@example.com")


def _address(match: re.Match[str]) -> str:
    return match[0] if match[0].startswith(("127.", "0.")) else "192.0.2.1"
