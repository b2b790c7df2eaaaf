"""Shell scripts, by tree-sitter's grammar for bash."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from skillguard.core.finding import quoted
from skillguard.core.fix import Span
from skillguard.features.scripts.facts import Facts, Import, Mark
from skillguard.features.scripts.read.nodes import Parsed, is_inside
from skillguard.features.scripts.read.shell_balance import imbalance
from skillguard.subjects.source.files import field_text, text_of

_OWN_FOLDER = (
    r"""\$\(dirname (?:-- )?\$(?:0|\{0\}|\{?BASH_SOURCE(?:\[0\])?(?::-\$0)?\}?)\)"""
    r"""|\$\{(?:0|BASH_SOURCE(?:\[0\])?)%/\*\}"""
)
_ENTERS_OWN_FOLDER = rf"\$\(cd (?:-P |-- )*(?:{_OWN_FOLDER})[^/$]* pwd(?: -P)?\)"
_RESERVED = ("then", "else", "elif", "fi", "do", "done", "esac", "}")
_ENDS_A_BRANCH = ("fi", "done", "elif_clause", "else_clause")
_REDIRECTED_LIST = r"""\s*for \w+ in (?:"[^"(`]*"|[^;'"(`#])* \d?> ?/dev/null; *do\b"""
_CONDITIONAL = ("if_statement", "list", "case_item", "while_statement")
_BASH_ONLY = {
    "test_command": r"\[\[",
    "array": "",
    "process_substitution": "",
    "herestring_redirect": "",
    "function_definition": r"function\s",
    "command": r"source\s|shopt\s",
    "declaration_command": r"declare\s",
}
_NEEDS = {
    r"grep(?: -\w+)* -[a-zA-Z]*P": "GNU grep, which macOS lacks",
    r"""sed(?: -\w)* -i (?:''|"") """: "the sed of macOS, and fails on Linux",
    r"""sed(?: -\w)* -i ['"][^.'"]""": "GNU sed, which macOS lacks",
    r"(?:declare|local) -[a-z]*A|mapfile\b|readarray\b": "bash 4, and macOS has bash 3.2",
}


def read_shell(text: str) -> Facts:
    parsed = Parsed("bash", text)
    # The grammar takes a stray `fi` for the name of a command.
    is_stray = any(text_of(name) in _RESERVED for name in parsed.nodes["command_name"])
    if parsed.root.has_error or is_stray:
        return Facts([_syntax_fault(parsed)])
    finders = (_empty_branches, _bash_only, _one_system, _counters, _failures)
    marks = [mark for find in finders for mark in find(parsed)]
    return Facts(marks, list(_neighbours(parsed)), spells_flags=_refuses_other_flags(parsed))


def _syntax_fault(parsed: Parsed) -> Mark:
    """The grammar rejects some valid scripts, so its word alone is no fault."""
    if fault := imbalance(parsed.text):
        span = Span.of(parsed.text, fault.offset, fault.offset + len(fault.token))
        what = "is never closed" if fault.is_open else "closes nothing"
        return Mark("syntax", span, f"{quoted(fault.token)} {what}")
    span = parsed.span(parsed.first_error())
    if re.match(_REDIRECTED_LIST, parsed.text.split("\n")[span.line - 1]):
        return Mark("syntax", span, "the list of a `for` loop cannot be redirected")
    return Mark("unparsed", span, "")


def _empty_branches(parsed: Parsed) -> Iterator[Mark]:
    """The grammar allows them, and bash does not."""
    for kind in ("if_statement", "elif_clause", "else_clause", "do_group"):
        for node in parsed.nodes[kind]:
            parts = [child for child in node.children if child.type != "comment"]
            for part, following in zip_longest(parts, parts[1:]):
                is_last = not following or following.type in _ENDS_A_BRANCH
                if is_last and part.type in ("then", "else", "do"):
                    yield Mark("syntax", parsed.span(part), f"no command follows `{part.type}`")


def _bash_only(parsed: Parsed) -> list[Mark]:
    if "BASH_VERSION" in parsed.text:
        return []
    marks = [
        Mark("bash-only", parsed.span(node), quoted(text_of(node).partition("\n")[0], 40))
        for kind, start in _BASH_ONLY.items()
        for node in parsed.nodes[kind]
        if re.match(start, text_of(node))
    ]
    return sorted(marks)[:1]


def _one_system(parsed: Parsed) -> Iterator[Mark]:
    if re.search(r"(?i)uname|OSTYPE|darwin|BASH_VERS|\bGNU\b|bash (?:>= ?)?[45]", parsed.text):
        return
    commands = parsed.nodes["command"] + parsed.nodes["declaration_command"]
    for pattern, needs in _NEEDS.items():
        for node in commands:
            if match := re.match(pattern, text_of(node)):
                if not ("sed" in pattern and is_inside(node, "list")):  # One tries both forms.
                    words = quoted(match[0].rpartition(" ")[0] if "[^." in pattern else match[0])
                    yield Mark("one-system", parsed.span(node), f"{words} needs {needs}")
                break


def _counters(parsed: Parsed) -> Iterator[Mark]:
    """`((n++))` has the status 1 while n is 0."""
    text = parsed.text
    if not re.search(r"(?m)^set -[a-z]*e|^set -o errexit", text) or "set +e" in text:
        return
    seen = set()
    for node in parsed.nodes["postfix_expression"]:
        statement = node.parent
        match = statement and re.fullmatch(r"\(\( *(\w+)\+\+ *\)\)", text_of(statement))
        if not (statement and match and re.search(rf"\b{match[1]}=0\b", text)):
            continue
        following = statement.next_sibling
        is_tested = following and following.type in ("||", "&&")
        if not is_tested and not is_inside(statement, "list") and match[1] not in seen:
            seen.add(match[1])
            mended = f"{match[1]}=$(({match[1]} + 1))"
            yield Mark("counts-from-zero", parsed.span(statement), quoted(match[0]), mended)


def _failures(parsed: Parsed) -> Iterator[Mark]:
    for node in parsed.nodes["command"]:
        if node.text == b"exit 1":
            yield Mark("exit-1", parsed.span(node.children[-1]), "")


def _neighbours(parsed: Parsed) -> Iterator[Import]:
    """The files that it sources or runs by a path from its own folder."""
    values: dict[str, list[str]] = {}
    for node in parsed.nodes["variable_assignment"]:
        value = field_text(node, "value").replace('"', "").replace("( ", "(").replace(" )", ")")
        values.setdefault(field_text(node, "name"), []).append(value)
    folders = [_OWN_FOLDER] + [
        rf"\$\{{?{re.escape(name)}\}}?"
        for name, given in values.items()
        if all(re.fullmatch(f"{_OWN_FOLDER}|{_ENTERS_OWN_FOLDER}", value) for value in given)
    ]
    call = re.compile(
        rf"(?:exec )?(source |\. |bash |sh |python3? |node )?"
        rf"(?:{'|'.join(folders)})(/[\w./-]+)(?:\s|$)"
    )
    for node in parsed.nodes["command"]:
        if match := call.match(text_of(node).replace('"', "")):
            # A script that names the file again may test for it, or make it.
            is_guarded = is_inside(node, *_CONDITIONAL) and parsed.text.count(match[2]) > 1
            if not is_guarded and not (
                node.parent and node.parent.type in ("list", "redirected_statement")
            ):
                yield Import("." + match[2], parsed.span(node), way="source" if match[1] else "run")


def _refuses_other_flags(parsed: Parsed) -> bool:
    for node in parsed.nodes["case_statement"]:
        items = [text_of(item) for item in node.named_children if item.type == "case_item"]
        rest = next((item for item in items if re.match(r"-{0,2}\*[ |)]", item)), "")
        takes_flags = any(re.match(r"[^)]*--\w", item) for item in items)
        if takes_flags and re.search(r"(?i)unknown|unrecogni|invalid|usage", rest):
            return not re.search(
                r'(?m)^\s*(?:exec|"?\$|python|node|bash|uv|npx).*"\$@"', parsed.text
            )
    return False
