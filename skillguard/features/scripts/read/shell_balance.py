"""Finds a quote or block that a shell script leaves open, as a second opinion to the grammar."""

import re
from typing import NamedTuple

_TOKEN = re.compile(
    r"""(?sx) [ \t]+ | \\. | \n | ;;&? | ;& | <<< | \$?\(\( | [$<>]?\( | \$\{ | \$'(?:[^'\\]|\\.)*+'
    | '[^']*' | `(?:[^`\\]|\\.)*+` | [^\s\\'"`$;&|()<>]+ | \$\#
    | <<-?[ \t]*(?P<marker>(?:'[^'\n]*'|"[^"\n]*"|[^\s;&|()<>'"])+) | ."""
)
_IN_QUOTES = re.compile(r"""(?s)\\.|\$\(\(?|\$\{|`(?:[^`\\]|\\.)*+`|[^"\\$`]+|.""")
_IN_EXPANSION = re.compile(r"""(?s)\\.|\$\(\(?|\$\{|'[^'\n]*'|[^"'\\$(){}]+|.""")
_BLOCKS = {"if": "fi", "case": "esac", "do": "done", "{": "}"}
_CLOSERS = {**_BLOCKS, '"': '"', "${": "}", "((": ")", "$((": ")"}
_BEFORE_A_COMMAND = ("then", "else", "elif", "while", "until", "!", "time", "if", "do", "{")


class Imbalance(NamedTuple):
    offset: int
    token: str
    is_open: bool
    """False for a closing word that closes nothing."""


def imbalance(text: str) -> Imbalance | None:
    stack: list[Imbalance] = []
    markers: list[str] = []
    position, starts_command = 0, True
    while position < len(text):
        top = stack[-1].token if stack else ""
        is_expansion = top in ("${", "((", "$((")
        pattern = _IN_QUOTES if top == '"' else _IN_EXPANSION if is_expansion else _TOKEN
        match = pattern.match(text, position)
        assert match is not None
        start, position, token = position, match.end(), match[0]
        opened = Imbalance(start, token, True)
        if token == '"':
            stack.pop() if top == '"' else stack.append(opened)
            starts_command = False
        elif token in ("${", "$(", "$((") or (
            pattern is _TOKEN and token in ("(", "((", "<(", ">(")
        ):
            stack += [opened] * (2 if token.endswith("((") else 1)
            starts_command = True
        elif pattern is not _TOKEN:
            if is_expansion and token == _CLOSERS[top]:
                stack.pop()
                starts_command = top == "(("
            elif token == "(" and top.endswith("(("):
                stack.append(stack[-1])
        elif token in ("'", "`"):
            return opened
        elif token[0] == "#" and (not start or text[start - 1] in " \t\n;&|("):
            position = _line_end(text, start)
        elif match["marker"]:
            markers.append(re.sub(r"""['"\\]""", "", match["marker"]))
        elif token == "\n":
            for marker in markers:
                end = re.compile(rf"(?m)^\t*{re.escape(marker)}(?=$|\))").search(text, position)
                position = end.end() if end else len(text)
            markers, starts_command = [], True
        elif token == ")":
            if top.endswith("("):
                stack.pop()
            elif top != "case":
                return stack[-1] if stack else opened._replace(is_open=False)
            starts_command = True
        elif token[0] in ";&|":
            starts_command = True
        elif token.strip(" \t") and token != "\\\n":
            is_pattern = top == "case" and text[position : position + 1] in (")", "|")
            is_word = text[position : position + 1] in " \t\n;&|()<>"
            before = text[max(0, start - 80) : start]
            is_function = token == "{" and re.search(r"function \S+\s*$", before)
            if (starts_command or is_function) and is_word and (token == "esac" or not is_pattern):
                if token in _BLOCKS:
                    stack.append(opened)
                elif token in _BLOCKS.values():
                    if _CLOSERS.get(top) != token:
                        return stack[-1] if stack else opened._replace(is_open=False)
                    stack.pop()
                starts_command = token in _BEFORE_A_COMMAND or token in _BLOCKS.values()
            else:
                starts_command = token == "]]"
    return stack[-1] if stack else None


def _line_end(text: str, offset: int) -> int:
    end = text.find("\n", offset)
    return len(text) if end < 0 else end
