"""What a shell script prints as it fails. Lines are enough: the messages are quoted strings."""

import re

from skillguard.features.errors.read.flow import Exit
from skillguard.features.errors.read.wording import (
    Wording,
    environment_variable,
    filled,
    joined,
    printed_error,
    written,
)

_STEP = re.compile(
    r"""(?:^|[;{)&|]|\bthen|\belse)[ \t]{0,40}(?:>&2 )?(?:
        (?P<verb>echo|printf|die|fail|fatal|abort|err|error|log_error|print_error)
        (?:[ ]-[neE]{1,3}|[ ]>&2)?[ ]+(?P<string>"(?:[^"\\]|\\.)*+"|'[^']*+')(?P<rest>[^;|}]{0,200})
      | (?P<exit>(?:exit|return)[ ]+[1-9]))""",
    re.VERBOSE,
)
_VARIABLE = re.compile(r"(?<!\\)\$(?:\{(\w+)([^}]{0,80})\}|(\w+|[*@])|\([^()]{0,200}\))")
_HEREDOC = re.compile(r"(?<!<)<<-? ?['\"]?([A-Za-z_]\w*)")
_COLOURS = frozenset({"RED", "GREEN", "YELLOW", "BLUE", "CYAN", "BOLD", "NC", "RESET"})
_STOPPERS = ("die", "fail", "fatal", "abort")


def shell_exits(text: str) -> list[Exit]:
    exits: list[Exit] = []
    printed: list[tuple[int, Wording]] = []

    def close(fails: bool) -> None:
        if error := printed_error(printed, fails):
            exits.append(Exit("print", *error))
        printed.clear()

    terminator = None
    for number, raw in enumerate(text.split("\n"), 1):
        line = raw.strip()[:2000]
        if terminator or line in ("", "echo") or line[0] == "#":
            terminator = None if line == terminator else terminator
            continue
        if "<<" in line and (heredoc := _HEREDOC.search(line)):
            terminator = heredoc[1]
        steps = list(_STEP.finditer(line))
        if not steps or steps[0].start() > 0:
            close(fails=False)
        for step in steps:
            to_file = ">" in (step["rest"] or "").replace(">&2", "").replace("> /dev/stderr", "")
            if step["string"] and not to_file:
                printed.append((number, _wording(step["string"])))
            if step["exit"] or step["verb"] in _STOPPERS:
                close(fails=True)
    close(fails=False)
    return exits


def _wording(string: str) -> Wording:
    text = string[1:-1].replace("\\n", "\n").replace('\\"', '"').replace("%s", "{value}")
    if string[0] == "'":
        return written(text)
    parts, end = [], 0
    for match in _VARIABLE.finditer(text):
        parts.append(written(text[end : match.start()]))
        name, end = match[1] or match[3] or "value", match.end()
        if name in ("*", "@"):
            parts.append(filled("message"))
        elif name not in _COLOURS:
            whole = name.isupper() and not match[2]
            parts.append(environment_variable(name) if whole else filled(name))
    return joined([*parts, written(text[end:])])
