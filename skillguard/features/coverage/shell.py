"""What a shell command line ran, as opposed to what it merely mentioned."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from skillguard.subjects.constraints.signals import PLACEHOLDER
from skillguard.text.words import word_set

_HEREDOC = re.compile(r"(?<!<)<<-?\s*['\"]?(\w+)['\"]?")
_TOKEN = re.compile(
    r"""(?P<comment>(?<!\S)\#[^\n]*)|(?P<redirect>[\d&]?>>?&?)|(?P<gap>\$\(|[;&|\n()`])|"""
    r"""(?P<word>(?:"(?:[^"\\]|\\.)*+"|'[^']*+'|\\.|\$(?!\()|[^\s;&|()`>"'\\$])++)""",
    re.S,
)
_QUOTED_SUBSTITUTION = re.compile(r"\$\(([^()]{1,500})\)")
_WRAPPERS = word_set("""
sudo time env nohup exec xargs timeout nice npx bunx uvx if then else do while until ! { export
""")
_RUNNERS = word_set("uv poetry pipenv pdm hatch bundle pnpm")
_INTERPRETERS = word_set("python node bash sh zsh ruby pwsh tsx deno bun")
_SCRIPT = re.compile(r"\.(?:py|sh|ps1|[cm]?js|ts|rb)$|scripts/")
_READERS = word_set("cat head tail sed less more nl bat awk jq yq get-content type")
_SUBCOMMAND = re.compile(r"[a-z][a-z0-9:_-]*")
_BLANK = "\0"
_FLAG = re.compile(r"-([A-Za-z]{1,4})$|--?[A-Za-z][^=]*")
# By program, since `-f` names a file to kubectl and helm.
_SPELLINGS = {
    "git": ("-f --force",),
    "git add": ("-A --all",),
    "git commit": ("-n --no-verify", "-a --all", "-m --message", "-s --signoff"),
    "git push": ("-u --set-upstream", "-d --delete", "-n --dry-run"),
    "rm": ("-f --force", "-r -R --recursive"),
    "npm": ("-f --force", "-g --global", "-D --save-dev"),
    "pip": ("-U --upgrade", "-r --requirement", "-e --editable"),
    "curl": ("-k --insecure", "-L --location", "-o --output"),
}


class Run(NamedTuple):
    """One simple command. A script or module stands in for its interpreter."""

    program: str
    arguments: tuple[str, ...] = ()
    redirects: tuple[str, ...] = ()

    @property
    def flags(self) -> frozenset[str]:
        """Each in every spelling that is known for it."""
        found: set[str] = set()
        for flag in filter(None, map(_FLAG.match, self.arguments)):
            found.update([f"-{letter}" for letter in flag[1]] if flag[1] else [flag[0]])
        for name in (self.program, " ".join((self.program, *self.arguments[:1]))) if found else ():
            for spellings in map(str.split, _SPELLINGS.get(name, ())):
                found.update(() if found.isdisjoint(spellings) else spellings)
        return frozenset(found)

    @property
    def operands(self) -> list[str]:
        return [argument for argument in self.arguments if not argument.startswith("-")]

    @property
    def reads(self) -> list[str]:
        if self.program in ("grep", "rg"):
            return [] if {"--files", "-l"} & self.flags else self.operands[1:]
        return self.operands if self.program in _READERS else []

    @property
    def writes(self) -> list[str]:
        pairs = zip(self.arguments, self.arguments[1:], strict=False)
        found = [*self.redirects, *(name for flag, name in pairs if flag in ("-o", "--output"))]
        if self.program in ("tee", "touch") or (self.program == "sed" and "-i" in self.flags):
            found += self.operands
        return found + (self.operands[-1:] if self.program in ("cp", "mv") else [])


def runs_in(command: str, depth: int = 0) -> Iterator[Run]:
    tokens: list[str] = []
    redirects: list[str] = []
    redirecting = False
    for match in _TOKEN.finditer(_without_heredocs(command).replace("\\\n", " ") + "\n"):
        if word := match["word"]:
            (redirects if redirecting else tokens).append(re.sub(r"[\"']", "", word))
            if '"' in word and depth < 3:
                for inner in _QUOTED_SUBSTITUTION.findall(word):
                    yield from runs_in(inner, depth + 1)
        elif match["gap"]:
            yield from _run(tokens, tuple(redirects), depth)
            tokens, redirects = [], []
        redirecting = bool(match["redirect"])


def _without_heredocs(command: str) -> str:
    kept, end = [], None
    for line in command.split("\n"):
        if end is None:
            kept.append(line)
            end = match[1] if (match := _HEREDOC.search(line)) else None
        elif line.strip() == end:
            end = None
    return "\n".join(kept)


def _run(tokens: list[str], redirects: tuple[str, ...], depth: int) -> Iterator[Run]:
    start = 0
    while start < len(tokens):
        token = tokens[start]
        if token in _RUNNERS and tokens[start + 1 : start + 2] in (["run"], ["exec"]):
            start += 2
        elif token in _WRAPPERS or re.match(r"\w+=|-|\d+[smh]?$", token):
            start += 1
        else:
            break
    yield from _unwrapped(tokens[start:], redirects, depth)
    if "sudo" in tokens[:start]:
        yield Run("sudo")


def _unwrapped(tokens: list[str], redirects: tuple[str, ...], depth: int) -> Iterator[Run]:
    program, *arguments = tokens or [""]
    program = _program_name(program)
    if program in ("bash", "sh", "zsh") and arguments[:1] in (["-c"], ["-lc"]) and depth < 3:
        yield from runs_in(" ".join(arguments[1:]), depth + 1)
        return
    if program in _INTERPRETERS:
        first = next((i for i, word in enumerate(arguments) if word[:1] != "-"), None)
        if first is not None and _names_a_script(arguments, first):
            program, arguments = _program_name(arguments[first]), arguments[first + 1 :]
    while program == "git" and arguments[:1] in (["-C"], ["-c"]):
        arguments = arguments[2:]
    if program or redirects:
        yield Run(program, tuple(arguments), redirects)


def _names_a_script(arguments: list[str], first: int) -> bool:
    options = arguments[:first]
    if "-c" in options or "-e" in options:
        return False
    return "-m" in options or bool(_SCRIPT.search(arguments[first]))


def _program_name(word: str) -> str:
    name = word.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")
    return re.sub(r"^(python|pip)[\d.]+$", r"\1", name)


class CommandPattern(NamedTuple):
    """A command as a skill writes it, with blanks to fill in and sample values."""

    head: tuple[str, ...]
    """The program and its subcommands."""
    flags: frozenset[str]
    values: tuple[str, ...]

    def same_head(self, run: Run, length: int = 4) -> bool:
        if run.program != self.head[0]:
            return False
        operands = iter(run.operands[: len(self.head) + 1])
        return all(w in operands for w in self.head[1:length])

    def matches(self, run: Run, literally: bool = False) -> bool:
        """Values are samples in a command to run, and part of the point in a forbidden one."""
        if not self.same_head(run) or not self.flags <= run.flags:
            return False
        return not literally or set(self.values) <= set(run.arguments)


@lru_cache(maxsize=4096)
def pattern_of(written: str) -> CommandPattern | None:
    optional = re.sub(r"\[-[^\[\]]{0,80}\]", "", written)
    runs = (run for run in runs_in(PLACEHOLDER.sub(_BLANK, optional)) if run.program != "cd")
    run = next(runs, None)
    if not run or not run.program.strip(_BLANK):
        return None
    head = [run.program]
    for argument in () if "." in run.program else run.arguments[:3]:
        if not _SUBCOMMAND.fullmatch(argument):
            break
        head.append(argument)
    values = [word for word in run.operands[len(head) - 1 :] if not re.search(r"[\0$]", word)]
    return CommandPattern(tuple(head), run.flags, tuple(values))
