"""A case of `claude plugin eval`: `case.yaml` or `prompt.md`, and `graders/*.md`."""

import posixpath
import re
from collections.abc import Iterable, Iterator

from skillguard.core.finding import quoted
from skillguard.core.problems import BadFile
from skillguard.files.documents import read_document
from skillguard.files.fields import Node
from skillguard.subjects.tasks.patterns import from_javascript
from skillguard.subjects.tasks.read.owners import skill_of, skills_near
from skillguard.subjects.tasks.read.reading import Keys, Reading
from skillguard.subjects.tasks.task import (
    CLAUDE_CODE,
    Call,
    Calls,
    Check,
    Exists,
    Focus,
    ForClaudeCode,
    Input,
    Matches,
    Order,
    Statement,
    Task,
    TaskFile,
    Test,
)
from skillguard.workspace.frontmatter import split_frontmatter

_PARTS = {"last_message": Focus("answer"), "trace": Focus("trace"), "files": Focus("names")}
_VOTES = 3
# The tools that it gives only on request, each with the names that ask for it.
_GATED = {
    "Bash": {"Bash"},
    "Monitor": {"Bash", "Monitor"},
    "WebFetch": {"WebFetch"},
    "WebSearch": {"WebSearch"},
    **{tool: {"Write", "Edit", tool} for tool in ("Write", "Edit", "NotebookEdit")},
}


def read_plugin_case(reading: Reading) -> TaskFile | None:
    tree, folder = reading.tree, reading.folder
    is_yaml = reading.path.lower().endswith(".yaml")
    root = Node.root(read_document(tree, reading.path)) if is_yaml else None
    own = Keys(root)
    grader_files = [path for path in tree.under(f"{folder}/graders") if path.endswith(".md")]
    has_prompt = tree.lists(f"{folder}/prompt.md")
    if not (grader_files or "graders" in own or "execution" in own):
        return _without_graders(reading) if has_prompt else None
    front, prompt = _markdown(reading, f"{folder}/prompt.md") if has_prompt else (None, "")
    keys = Keys(root, own.take("execution"), own.take("context"), front)
    for section in ("execution", "context", "expected_outcome"):
        keys.take(section)
    written = keys.text("prompt")
    if not (prompt := prompt or written):
        raise BadFile(reading.path, "the case has no prompt", "Add what the user would ask.")
    checks = tuple(_checks(reading, keys.items("graders"), grader_files))
    skill, peers = _tested(reading, checks)
    inputs, setup, blocked = _context(reading, keys)
    task = Task(
        keys.text("name") or posixpath.basename(folder),
        reading.path,
        1,
        prompt,
        skill or "",
        checks,
        inputs,
        setup,
        should_fire=all(load.most != 0 for load in _loads(check.test for check in checks)),
        peers=peers,
        max_turns=keys.count("max_turns"),
        seconds=keys.count("timeout_seconds"),
        runs=keys.count("runs"),
        tags=tuple(tag.text() for tag in keys.items("tags")),
        for_claude_code=ForClaudeCode(
            keys.text("model"), keys.text("append_system_prompt"), _withheld(keys)
        ),
        blocked=blocked,
    )
    reading.finish(keys)
    tasks, files = (task,) if skill else (), (f"{folder}/graders", f"{folder}/prompt.md")
    return TaskFile(reading.path, "plugin-eval", tasks, tuple(reading.notes), skill, files)


def _without_graders(reading: Reading) -> TaskFile | None:
    """Authors' own runners keep a `rubric.md` beside the prompt, and inputs in `input/`."""
    folder, tree = reading.folder, reading.tree
    skill, peers = _tested(reading, ())
    if not (skill and tree.lists(rubric := f"{folder}/rubric.md")):
        return None
    text = f"The result meets every criterion of this rubric:\n{tree.read_text(rubric).strip()}"
    task = Task(
        posixpath.basename(folder),
        reading.path,
        1,
        _markdown(reading, f"{folder}/prompt.md")[1],
        skill,
        (Check("meets rubric.md", Statement(text), rubric),),
        tuple(reading.copies(f"{folder}/input", "")),
        peers=peers,
    )
    return TaskFile(reading.path, "plugin-eval", (task,), (), skill, (rubric,))


def _markdown(reading: Reading, path: str) -> tuple[Node, str]:
    text = reading.tree.read_text(path)
    front, start, faults = split_frontmatter(text, path)
    for fault in (fault for fault in faults if fault.kind in ("yaml", "unclosed")):
        cause = f"the frontmatter cannot be read: {fault.detail or 'it has no closing `---`'}"
        raise BadFile(path, cause, fault.remedy or "Close it with a line `---`.", fault.line)
    return Node.root(front), text[start:].strip()


def _context(reading: Reading, keys: Keys) -> tuple[tuple[Input, ...], str, str]:
    inputs, setup, blocked = [], "", ""
    for node in keys.items("add_dirs"):
        if (source := reading.locate(node.text(), [reading.folder])) is None:
            blocked = reading.missing(node, node.text())
        else:
            inputs += reading.copies(source, node.text())
    if script := keys.take("scaffold_script"):
        if source := reading.locate(script.text(), [reading.folder]):
            setup = reading.tree.read_text(source)
        else:
            blocked = reading.missing(script, script.text())
    if "history_file" in keys:
        blocked = "it continues a saved conversation (`history_file`)"
    return tuple(inputs), setup, blocked


def _withheld(keys: Keys) -> tuple[str, ...]:
    """A case that lists no tools gets them all. `Bash(git *)` grants the whole tool."""
    listed = " ".join(node.text() for node in keys.items("allowed_tools"))
    allowed = set(re.findall(r"\w+", re.sub(r"\([^()]*\)", "", listed)))
    ungranted = (tool for tool, names in _GATED.items() if allowed and not names & allowed)
    return tuple(sorted({*ungranted, *(node.text() for node in keys.items("disallowed_tools"))}))


def _tested(reading: Reading, checks: tuple[Check, ...]) -> tuple[str | None, tuple[str, ...]]:
    """The skill; and, where the case names none of its plugin's several, the others."""
    workspace = reading.workspace
    near = skills_near(workspace, reading.path)
    patterns = " ".join(load.call.pattern for load in _loads(check.test for check in checks))
    words = re.findall(r"[\w-]+", patterns.replace("\\", ""))
    named = (
        path for word in reversed(words) for path in near if workspace.skill(path).name == word
    )
    if skill := workspace.owner(reading.path) or next(named, None):
        return skill, ()
    skill = skill_of(workspace, reading.path)
    skill = skill if skill in near else next(iter(near), None)
    return skill, tuple(path for path in near if path != skill)


def _loads(tests: Iterable[Test]) -> list[Calls]:
    return [test for test in tests if isinstance(test, Calls) and test.call.tool == "Skill"]


def _checks(reading: Reading, inline: list[Node], files: list[str]) -> Iterator[Check]:
    for node in inline:
        with reading.part("a grader"):
            yield from _check(reading, node, "", "")
    for path in files:
        with reading.part("a grader"):
            node, body = _markdown(reading, path)
            if node.value:  # One with no frontmatter is a note.
                yield from _check(reading, node, posixpath.basename(path)[:-3], body)


def _check(reading: Reading, node: Node, name: str, body: str) -> Iterator[Check]:
    keys = Keys(node)
    kind = keys.text("type")
    name, arm = keys.text("name") or name or kind, keys.text("arm")
    try:
        test = _test(reading, node, kind, keys, body)
    except ValueError as error:
        raise node.problem(f"its pattern is not valid: {error}", "Correct it.") from None
    if test is None:
        reading.skip_check(node, f"{name} ({kind or 'no type'})")
        return
    if isinstance(test, Calls) and test.most is not None and test.least > test.most:
        message = f"{quoted(name)} can never pass: `min` is {test.least} and `max` is {test.most}"
        reading.invalid(node, message, "Set `min: 0`; it is 1 unless given.")
    scored = arm == "both" or not (arm == "with-only" or _loads([test]))
    yield Check(name, test, node.document.path, node.line, keys.weight(), scored)
    reading.finish(keys)


def _test(reading: Reading, node: Node, kind: str, keys: Keys, body: str) -> Test | None:
    def needed(key: str, fallback: str = "") -> str:
        given = keys.take(key)
        if not (given or fallback):
            raise node.problem(f"`type: {kind}` needs `{key}`", f"Add `{key}:`.")
        return str(given.value) if given else fallback

    match kind:
        case "regex" if focus := _focus(keys.take("target")):
            pattern = from_javascript(needed("pattern", body), keys.text("flags"))
            return Matches(pattern, focus, *_counts(keys.take("match")))
        case "tool_used":
            least = keys.count("min", least=0)
            call = _call(needed("tool"), keys.text("input_match"))
            return Calls(call, 1 if least is None else least, keys.count("max", least=0))
        case "tool_order":
            return Order(*(_step(node, keys.take(key)) for key in ("before", "after")))
        case "file_exists":
            return Exists(needed("path"), keys.flag("exists", default=True), only_created=True)
        case "llm" if focus := _focus(keys.take("focus")):
            return Statement(needed("criteria", body), focus, votes=_VOTES)
        case "baseline":
            reference = reading.tree.read_text(f"{reading.folder}/{needed('baseline_file')}")
            text = f"The run is at least as good as the reference on: {needed('criteria', body)}"
            return Statement(text, Focus("trace"), reference, _VOTES)
    return None


def _focus(node: Node | None) -> Focus | None:
    if node is None or not isinstance(node.value, dict):
        return _PARTS.get(node.text()) if node else Focus()
    keys = Keys(node)
    path = keys.text("path") if keys.text("source") == "file" else ""
    return Focus("file", posixpath.normpath(path)) if path else None


def _counts(node: Node | None) -> tuple[int, int | None]:
    if node is None or node.value == "contains":
        return 1, None
    if exact := re.fullmatch(r"not_contains|count:(\d{1,9})", node.text()):
        return int(exact[1] or 0), int(exact[1] or 0)
    raise node.wrong("contains, not_contains or count:N", "Choose one of them.")


def _step(grader: Node, node: Node | None) -> Call:
    if node is None:
        raise grader.problem("`type: tool_order` needs `before` and `after`", "Add both.")
    keys = Keys(node)
    return _call(keys.text("tool") or node.text(), keys.text("input_match"))


def _call(tool: str, pattern: str) -> Call:
    return Call(tool, pattern and from_javascript(pattern), CLAUDE_CODE)
