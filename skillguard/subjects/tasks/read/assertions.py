"""The assertions of evals.json and eval.yaml: prose, or an object with a `type` and a value."""

import re

from skillguard.core.finding import quoted, shortened
from skillguard.files.fields import Node, plain_key
from skillguard.subjects.tasks.patterns import checked, from_text
from skillguard.subjects.tasks.read.reading import Keys, Reading
from skillguard.subjects.tasks.task import Check, Exists, Focus, Matches, Statement, Test

ANSWERED = Matches(r"\S")
_PROSE = ("text", "check", "assertion", "description", "criterion", "criteria", "expectation")
_TEXT_TYPE = re.compile(r"(output_|file_)?(not_|does_not_)?(contains?|matches|match|regex)")


def assertion(reading: Reading, node: Node, reference: str = "") -> list[Check]:
    """None or one."""
    with reading.part("a check"):
        if not isinstance(node.value, dict):
            return [check_at(node, node.text(), Statement(node.text(), reference=reference))]
        keys = Keys(node)
        kind, weight = plain_key(keys.text("type", "kind")), keys.weight()
        if typed := _typed(node, kind, keys):
            name, test = typed
            name = keys.text("name", *_PROSE) or name
        elif prose := keys.text(*_PROSE) or ("" if kind else keys.text("name")):
            name, test = prose, Statement(prose, reference=reference)
        else:
            reading.skip_check(node, kind or "an assertion with no text")
            return []
        reading.finish(keys)
        return [check_at(node, name, test)._replace(weight=weight)]
    return []


def text_check(node: Node, is_pattern: bool, wanted: bool) -> Check:
    """The answer has, or has not, the text or pattern that `node` holds."""
    return check_at(node, *_matching(node, is_pattern, wanted, Focus()))


def check_at(node: Node, name: str, test: Test) -> Check:
    return Check(shortened(" ".join(name.split()), 300), test, node.document.path, node.line)


def _typed(node: Node, kind: str, keys: Keys) -> tuple[str, Test] | None:
    if kind == "exit_success":
        return "gives an answer", ANSWERED
    if kind in ("file_exists", "file_not_exists") and (path := keys.text("path", "file", "value")):
        wanted = kind == "file_exists"
        return f"{'a' if wanted else 'no'} file {quoted(path)}", Exists(path, wanted)
    typed = _TEXT_TYPE.fullmatch(kind)
    if not typed or not (value := keys.take("value", "pattern", "expected")):
        return None
    path = keys.text("path", "file")
    if typed[1] == "file_" and not path:
        raise node.problem(f"`{kind}` has no `path`", "Name the file.")
    focus = Focus("glob", path) if path else Focus()
    return _matching(value, not typed[3].startswith("contain"), not typed[2], focus)


def _matching(node: Node, is_pattern: bool, wanted: bool, focus: Focus) -> tuple[str, Matches]:
    text = node.value if isinstance(node.value, str) and node.value else node.text()
    try:
        pattern = "(?i)" + checked(text) if is_pattern else from_text(text)
    except ValueError as error:
        cause = f"{quoted(text)} is not a regular expression: {error}"
        raise node.problem(cause, "Correct the pattern.") from None
    verb = (("lacks", "contains"), ("does not match", "matches"))[is_pattern][wanted]
    name = f"{quoted(focus.path) if focus.path else 'the answer'} {verb} {quoted(text)}"
    return name, Matches(pattern, focus, int(wanted), None if wanted else 0)
