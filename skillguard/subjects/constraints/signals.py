"""Finds the exact things that an instruction names, and looks for them in a response."""

import re
from collections.abc import Iterator
from functools import lru_cache

from skillguard.core.finding import quoted
from skillguard.core.problems import CannotRun
from skillguard.subjects.constraints.bare_code import with_backticks
from skillguard.subjects.constraints.grammar import masked
from skillguard.subjects.constraints.model import Signal, SignalKind
from skillguard.subjects.constraints.vocabulary import PROGRAMS
from skillguard.text.words import word_set, words

SHELL_LANGUAGES = frozenset({"bash", "sh", "shell", "zsh", "console", "powershell", "pwsh", "cmd"})
PLACEHOLDER = re.compile(r"<[^<>]{1,80}>|\[[^\[\]]{1,80}\]|\{[^{}]{1,80}\}|\.\.\.|…")
_LONGEST_TEXT = 1200
_PATTERN_SECONDS = 2.0
_LITERAL = re.compile(r'`([^`]{1,400})`|"([^"]{2,400})"')
_PATH = re.compile(r"[\w.~/<{$*@-][\w./<>{}$*@-]*\.[A-Za-z][A-Za-z0-9]{0,6}")
_FILE_TYPES = re.compile(
    r"\.(?:md|txt|jsonl?|ya?ml|toml|csv|tsv|xml|html|cfg|ini|env|lock|log|sql|pdf|docx|xlsx|pptx|"
    r"png|svg|py|sh|ps1|[cm]?js|tsx?|rb|go|rs|java|cs|csproj)$"
)
_SCRIPT = re.compile(r"\.(?:py|sh|ps1|[cm]?js|ts|rb)$")
_PROGRAM = re.compile(r"[a-z./$~{<][\w./$~{}<>-]*")
_NAMED_TOOL = re.compile(
    r"\b(?:the|use|call|invoke|with|via|using) `?([A-Za-z][\w:.-]+)`? (tool|skill|subagent|"
    r"agent)\b",
    re.I,
)
_PLUGIN_SKILL = re.compile(r"\b(?:use|invoke) `?([a-z-]{3,40}:[a-z]+-[a-z-]{1,60})\b")
_CUE_WORDS: dict[SignalKind, str] = {
    "phrase": "say saying tell announce print reply respond phrase message line words word",
    "read": "read reading open load consult inspect review see check parse follow refer",
    "write": "write writing save create generate update edit append modify overwrite output",
    "command": "run running execute rerun launch",
    "tool": "call calling invoke dispatch",
}
_CUES = {word: kind for kind, cues in _CUE_WORDS.items() for word in cues.split()}
_ALTERNATIVE = re.compile(
    r"\b(?:instead of|rather than|in place of|not|never|don't|without)\b", re.I
)
_EXAMPLES = re.compile(r"\b(?:e\.g\.|such as|for example|for instance|like)[ ,]", re.I)
_REMEDY = re.compile(
    r"; | [—–-] |—|: |\b(?:instead|use|prefer|in place of|in|from|with|for|to|on)\b"
)
_DISOWNS = re.compile(
    r"# ?(?:[❌✗🚫]|(?:bad|wrong|incorrect|never|avoid|don'?t|do not|not this)\b)", re.I
)
_NOT_COMMANDS = word_set("""
if then else elif fi for do done while case esac cd echo export set source import from const let
var def class return new await async function public private type using exit
""")


def signals_in(behaviour: str, forbids: bool) -> tuple[Signal, ...]:
    text = _operative_part(with_backticks(behaviour[:_LONGEST_TEXT]), forbids)
    found = [
        Signal("tool", match[1])
        for match in _NAMED_TOOL.finditer(text)
        if _is_identifier(match[1]) or (match[2] == "tool" and match[1].istitle())
    ]
    found += [Signal("tool", name) for name in _PLUGIN_SKILL.findall(text)]
    for match in _LITERAL.finditer(text):
        before = words(masked(text)[: match.start()])
        kind = _code_kind(match[1], before) if match[1] else _quote_kind(match[2], before, forbids)
        if forbids and match[1]:
            kind = kind or _forbidden_kind(match[1], before)
        if kind:
            found.append(Signal(kind, (match[1] or match[2]).strip()))
    return tuple(dict.fromkeys(found))


def _operative_part(behaviour: str, forbids: bool) -> str:
    """Leaves out what is named only as an example, a contrast or the thing to do instead."""
    shape = masked(behaviour)
    if not forbids:
        stops = (_ALTERNATIVE.search(shape), _EXAMPLES.search(behaviour))
        return behaviour[: min((stop.start() for stop in stops if stop), default=len(shape))]
    stop = _REMEDY.search(shape, len(shape.partition(" ")[0]))
    if stop and "`" not in behaviour[: stop.start()] and stop[0] in ("with", "to", "in", "on"):
        stop = _REMEDY.search(shape, stop.end())
    return behaviour[: stop.start()] if stop else behaviour


def _cue(before: list[str]) -> SignalKind | None:
    clause = " ".join(before).rpartition(" then ")[2].split()
    kinds = [_CUES[word] for word in clause if word in _CUES]
    if "tell" in before or "announce" in before:
        return "phrase"
    return kinds[-1] if kinds else None


def _code_kind(code: str, before: list[str]) -> SignalKind | None:
    cue, code = _cue(before), code.strip()
    if re.fullmatch(r"--?[A-Za-z][\w-]*(?:[ =]\S.*)?", code):
        return "flag"
    if _PATH.fullmatch(code) and (_FILE_TYPES.search(code) or "/" in code):
        if _SCRIPT.search(code) and (cue == "command" or (cue is None and "scripts/" in code)):
            return "command"
        if cue is None and before[:1] in (["add"], ["store"], ["put"], ["record"], ["log"]):
            return "write"
        return cue if cue in ("read", "write") else None
    if cue == "phrase" and words(code):
        return "phrase"
    if is_command(code) or (cue == "command" and _PROGRAM.fullmatch(code.partition(" ")[0])):
        return "command"
    if code.startswith("mcp_") or (cue == "tool" and _is_identifier(code)):
        return "tool"
    return "heading" if re.match(r"#{1,6} \w", code) else None


def _forbidden_kind(code: str, before: list[str]) -> SignalKind | None:
    """A whole program or folder is too broad to be demanded, but can be ruled out."""
    if code in PROGRAMS and before == ["use"]:
        return "command"
    return "write" if re.fullmatch(r"[\w./-]*\w/", code) and _cue(before) == "write" else None


def _quote_kind(quote: str, before: list[str], forbids: bool) -> SignalKind | None:
    speaks = _cue(before) == "phrase" or before[:1] in (["write"], ["begin"], ["end"], ["start"])
    uses = forbids and (not before or before[0] in ("use", "using", "include", "expressing", "add"))
    return "phrase" if (speaks or uses) and words(PLACEHOLDER.sub("", quote)) else None


def _is_identifier(name: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z][\w:-]*", name) and re.search(r"[_:-]|[a-z][A-Z]", name))


def is_command(code: str) -> bool:
    program, _, rest = code.partition(" ")
    if not _PROGRAM.fullmatch(program) or program in _NOT_COMMANDS or rest[:1] in tuple("=:{(|"):
        return False
    if not rest:
        return program in ("pytest", "jest", "vitest", "tsc", "mypy", "tox")
    known = program.rpartition("/")[2] in PROGRAMS or bool(_SCRIPT.search(program))
    return known or " -" in code or bool(re.fullmatch(r"[a-z-]+ [a-z-]+(?: <.+>)?", code))


def fence_commands(language: str, code: str) -> Iterator[str]:
    """The commands of a shell block, with continued lines joined."""
    mislabelled = re.match(r"(?:python3?|node|uv|npx) [\w./-]+", code)
    if language and language not in SHELL_LANGUAGES and not mislabelled:
        return
    lines = [line.strip() for line in code.replace("\\\n", " ").split("\n")]
    if any(line.startswith("$ ") for line in lines):
        lines = [line[2:] for line in lines if line.startswith("$ ")]
    for line in _without_counter_examples(lines):
        line = re.sub(
            r'^(?:\w+="?\$\(|cd \S+ && )', "", " ".join(line[:_LONGEST_TEXT].split())
        ).partition(" # ")[0]
        program = line.partition(" ")[0].strip("\"'")
        if is_command(line) or (
            language and _PROGRAM.fullmatch(program) and program not in _NOT_COMMANDS
        ):
            yield line[:-1] if line.count(")") > line.count("(") and line[-1] == ")" else line
        if "<<" in line:
            return


def _without_counter_examples(lines: list[str]) -> Iterator[str]:
    """A comment such as "# Wrong" disowns its own line, or those down to the next comment."""
    disowned = False
    for line in lines:
        if line.startswith("#"):
            disowned = bool(_DISOWNS.match(line))
        elif not disowned and not _DISOWNS.search(line[:_LONGEST_TEXT]):
            yield line


def find_in_text(signal: Signal, text: str) -> bool:
    """Whether a response holds a phrase, heading or pattern. Other signals need a trace."""
    if signal.kind == "pattern":
        return pattern_found(signal.value, text)
    if signal.kind == "heading":
        title = words(PLACEHOLDER.sub("", signal.value))
        lines = re.findall(r"(?m)^[ \t]*(?:#|(?:\d+[.)] |[-*] )?\*\*|[\w ]{1,60}:[ \t]*$).*", text)
        return bool(title) and any(_holds(words(line), title) for line in lines)
    if signal.kind == "phrase":
        patterns = _phrase_patterns(signal.value)
        return bool(patterns) and all(pattern.search(text) for pattern in patterns)
    return False


@lru_cache(maxsize=4096)
def _phrase_patterns(phrase: str) -> list[re.Pattern[str]]:
    """Letter case, emphasis and line breaks may differ; "a-b" is still not "a b"."""
    patterns = []
    for part in PLACEHOLDER.split(phrase):
        pieces = [r"[\W_]{1,3}".join(re.findall(r"[^\W_]+", word)) for word in part.split()]
        if body := r"[^\w\s]{0,6}\s[\W_]{0,20}".join(filter(None, pieces)):
            # "Done!" is an exclamation, and "done" only a word.
            end = r"[*_]{0,3}!" if len(pieces) == 1 and part.endswith("!") else r"(?![a-z0-9])"
            patterns.append(re.compile(f"(?<![a-z0-9]){body}{end}", re.I))
    return patterns


def pattern_found(pattern: str, text: str) -> bool:
    import regex

    try:
        return bool(regex.search(pattern, text, regex.MULTILINE, timeout=_PATTERN_SECONDS))
    except TimeoutError:
        raise CannotRun(
            f"the pattern {quoted(pattern)} took over {_PATTERN_SECONDS:.0f} seconds to match",
            "Simplify it in evals/constraints.yaml: a repeat inside a repeat is the usual cause.",
        ) from None


def _holds(text: list[str], run: list[str]) -> bool:
    return f" {' '.join(run)} " in f" {' '.join(text)} "
