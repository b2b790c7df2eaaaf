"""Other tools' patterns and globs, as patterns of the `regex` package."""

import re

_TOKEN = re.compile(r"\\u\{[0-9a-fA-F]+\}|\\k<\w+>|\\.|\[\^?\]|.", re.S)
_WORD = "A-Za-z0-9_"
# JavaScript's classes are ASCII, and its `$` does not match before a last line break.
_OUTSIDE_A_CLASS = {
    r"\d": "[0-9]",
    r"\D": "[^0-9]",
    r"\w": f"[{_WORD}]",
    r"\W": f"[^{_WORD}]",
    r"\b": r"(?a:\b)",
    r"\B": r"(?a:\B)",
    "[^]": r"[\s\S]",
    "[]": "(?!)",
}
_INSIDE_A_CLASS = {r"\d": "0-9", r"\w": _WORD, "[": r"\["}
_ESCAPED_LETTERS = frozenset("bBdDfnrsStvwWxupPk")
_GLOB = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def from_javascript(pattern: str, flags: str = "") -> str:
    """Raises ValueError for one that is not valid."""
    if unknown := set(flags) - set("dgimsuvy"):
        raise ValueError(f"{min(unknown)} is not a flag of JavaScript")
    outside = _OUTSIDE_A_CLASS if "m" in flags else _OUTSIDE_A_CLASS | {"$": r"\Z"}
    parts, in_class = [], False
    for token in _TOKEN.findall(pattern):
        if in_class:
            parts.append(_INSIDE_A_CLASS.get(token) or _escape(token).replace("[", r"\["))
            in_class = token not in ("]", "[]", "[^]")
        else:
            parts.append(outside.get(token) or _escape(token))
            in_class = token == "["
    inline = "".join(flag for flag in "ims" if flag in flags)
    start = (f"(?{inline})" if inline else "") + (r"\A" if "y" in flags else "")
    return checked(f"{start}(?:{checked(''.join(parts))})")


def checked(pattern: str) -> str:
    import regex

    try:
        regex.compile(pattern)
    except (regex.error, OverflowError, RecursionError) as error:
        raise ValueError(getattr(error, "msg", str(error))) from None
    return pattern


def from_text(text: str) -> str:
    """Plain text, in any letter case."""
    return "(?i)" + re.escape(text)


def glob_matches(glob: str, path: str) -> bool:
    """`*` and `?` stay within a folder, and `**` does not."""
    tokens = re.findall(r"\*\*/|\*\*|.", glob.removeprefix("./"))
    return bool(re.fullmatch("".join(_GLOB.get(t) or re.escape(t) for t in tokens), path))


def _escape(token: str) -> str:
    if token.startswith(r"\u{"):
        return f"\\U{int(token[3:-1], 16):08x}"
    if token.startswith(r"\k<"):
        return f"(?P={token[3:-1]})"
    is_letter = len(token) == 2 and token[0] == "\\" and token[1].isalpha()
    return token[1] if is_letter and token[1] not in _ESCAPED_LETTERS else token
