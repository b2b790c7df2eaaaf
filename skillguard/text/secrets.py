"""Credentials that their own shape gives away."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# Each pattern follows a literal, so that a substring test rules most texts out.
_SHAPES = (
    ("AWS access key", "AKIA", r"[A-Z2-7]{16}\b"),
    ("GitHub token", "gh", r"[opsu]_[A-Za-z0-9]{36,255}"),
    ("GitHub token", "github_pat_", r"\w{60,255}"),
    ("GitLab token", "glpat-", r"[\w-]{20,255}"),
    ("Slack token", "xox", r"[abprs]-\d{8,14}-[\w-]{16,255}"),
    ("Stripe key", "sk_live_", r"[A-Za-z0-9]{20,255}"),
    ("Google API key", "AIza", r"[\w-]{35}"),
    ("Hugging Face token", "hf_", r"[A-Za-z0-9]{34}\b"),
    ("npm token", "npm_", r"[A-Za-z0-9]{36}\b"),
    ("model API key", "sk-", r"(?:(?:ant|proj|svcacct|or)-[\w-]{40,255}|[A-Za-z0-9]{32,255})"),
    (
        "private key",
        "-----BEGIN ",
        r"[A-Z ]{0,20}PRIVATE KEY-----(?:\s|\\n){1,20}[A-Za-z0-9+/=]{40}[\w+/=\s\\]{0,8000}",
    ),
)
_WORD_MARKS = b"".join(b"w" if bytes([n]).isalnum() or n in b"_-" else b" " for n in range(256))
_SHORTEST_TOKEN = b"w" * 20
_PLACEHOLDER_WORDS = ("example", "xxxx", "your", "123456", "fake", "dummy", "redacted")


class Secret(NamedTuple):
    kind: str
    start: int
    end: int


def find_secrets(text: str, utf8: bytes | None = None) -> Iterator[Secret]:
    """Credentials in `text`, leaving out those that are plainly made up."""
    words = _long_words(utf8 or text.encode(errors="replace"))
    for kind, prefix, rest in _SHAPES:
        if prefix not in (text if prefix.endswith(" ") else words):
            continue
        for match in re.finditer(re.escape(prefix) + rest, text):
            inside_word = match.start() > 0 and text[match.start() - 1].isalnum()
            after_escape = text[max(match.start() - 2, 0) : match.start()] in ("\\n", "\\t")
            if (after_escape or not inside_word) and not _is_placeholder(match[0]):
                yield Secret(kind, match.start(), match.end())


def _long_words(data: bytes) -> str:
    """Every token is among these. Searching them, not the text, for each prefix is far quicker."""
    marked = data.translate(_WORD_MARKS) + b" "
    words, end = [], 0
    while (start := marked.find(_SHORTEST_TOKEN, end)) >= 0:
        end = marked.find(b" ", start)
        words.append(data[start:end])
    return b" ".join(words).decode()


def _is_placeholder(token: str) -> bool:
    lowered = token.lower()
    is_alphabet = "abcdef" in "".join(filter(str.isalpha, lowered))
    return is_alphabet or len(set(token)) < 10 or any(w in lowered for w in _PLACEHOLDER_WORDS)
