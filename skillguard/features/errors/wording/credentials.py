"""Where a message holds a secret."""

import re

from skillguard.text.secrets import find_secrets

SECRET_ENDINGS = ("_KEY", "APIKEY", "TOKEN", "SECRET", "PASSWORD", "PASSWD")
"""Of the name of an environment variable."""
_SIGNS = ("bearer ", "password=", "api_key=", "apikey=", "access_token=", "secret=")
_CREDENTIALS = (
    r"://[^\s:/@]{1,80}:([^\s/@]{3,200})@|\bBearer ([\w.~+/=-]{20,2000})"
    r"|(?i:(?:password|api_?key|access_token|secret)=)([\w.~+/%-]{8,500})"
)
_STAND_INS = ("pass", "pwd", "secret", "***", "xxx", "your", "redacted", "token", "key", "example")


def secret_spans(text: str) -> list[tuple[int, int]]:
    spans = [(secret.start, secret.end) for secret in find_secrets(text)]
    lowered = text.lower()
    if ("://" in text and "@" in text) or any(sign in lowered for sign in _SIGNS):
        for match in re.finditer(_CREDENTIALS, text):
            start, end = match.span(match.lastindex or 0)
            value = text[start:end].lower()
            made_up = value[0] in "<{[$" or any(word in value for word in _STAND_INS)
            plain_word = match.lastindex != 1 and not any(map(str.isdigit, value))
            if not (made_up or plain_word or any(a < end and start < b for a, b in spans)):
                spans.append((start, end))
    return spans
