"""`evals.json`, in the shape of the Agent Skills guide and in those that authors have grown."""

import json
import posixpath
from collections.abc import Iterator

from skillguard.core.finding import quoted
from skillguard.files.documents import read_document
from skillguard.files.fields import Node
from skillguard.subjects.tasks.read.assertions import assertion, check_at, text_check
from skillguard.subjects.tasks.read.owners import skill_of
from skillguard.subjects.tasks.read.reading import Keys, Reading, within_project
from skillguard.subjects.tasks.task import Check, Input, Statement, Task, TaskFile

_LISTS = ("evals", "output_evals", "cases", "test_cases", "tests", "evaluations", "scenarios")
_PROMPTS = ("prompt", "query", "input", "task", "user_prompt")
_EXPECTED = ("expected_output", "expected_outcome", "expected")
_STATEMENTS = (
    *("expectations", "assertions", "rubric", "success_criteria", "checks"),
    *("expected_behavior", "expected_behaviors", "expected_behaviour", "expected_behaviours"),
)
# By key: whether its items are patterns, and whether they are wanted.
_TEXT_LISTS = {
    "must_contain": (False, True),
    "must_not_contain": (False, False),
    "required_patterns": (True, True),
    "expected_patterns": (True, True),
    "forbidden_patterns": (True, False),
}
_FIRING = ("should_trigger", "expect_activation")


def read_evals_json(reading: Reading) -> TaskFile | None:
    root = Node.root(read_document(reading.tree, reading.path))
    documents = root.items() if any(map(_lists_cases, root.items())) else [root]
    tasks: list[Task] = []
    skill, has_cases = None, False
    for document in documents:
        top = Keys(document)
        cases = document.items() if isinstance(document.value, list) else top.items(*_LISTS)
        if not _are_tasks(cases, reading.path):
            continue
        has_cases, name = True, top.text("skill_name", "skill")
        skill = skill_of(reading.workspace, reading.path, name)
        for position, case in enumerate(cases, 1):
            with reading.part(f"task {position}"):
                keys = Keys(case)
                own = keys.text("skill_name", "skill")
                if tested := (own and skill_of(reading.workspace, reading.path, own)) or skill:
                    tasks.append(_task(reading, case, keys, position, tested))
        reading.finish(top)
    skill = tasks[0].skill if tasks else skill
    file = TaskFile(reading.path, "evals.json", tuple(tasks), tuple(reading.notes), skill)
    return file if has_cases else None


def _lists_cases(node: Node) -> bool:
    keys = Keys(node)
    return any(key in keys for key in _LISTS) and not any(key in keys for key in _PROMPTS)


def _are_tasks(cases: list[Node], path: str) -> bool:
    """Not a catalogue of benchmarks, a set of trigger queries or some other data."""
    asking = [keys for keys in map(Keys, cases) if any(key in keys for key in _PROMPTS)]
    if any(key in keys for keys in asking for key in (*_STATEMENTS, *_TEXT_LISTS, _EXPECTED[0])):
        return True
    return path.lower().endswith("evals.json") and any(
        "prompt" in keys and "should_trigger" not in keys for keys in asking
    )


def _task(reading: Reading, case: Node, keys: Keys, position: int, skill: str) -> Task:
    prompt = keys.text(*_PROMPTS)
    if not prompt:
        raise case.problem("it has no `prompt` as text", "Add what the user would ask.")
    inputs, blocked = _inputs(reading, keys, skill)
    tags = (*(tag.text() for tag in keys.items("tags")), keys.text("category"))
    task = Task(
        keys.text("name", "eval_name", "id") or str(position),
        reading.path,
        case.line,
        prompt,
        skill,
        tuple(_checks(reading, keys)),
        _where_the_prompt_expects(inputs, prompt),
        attaches=True,
        should_fire=keys.flag(*_FIRING, default=True),
        max_turns=keys.count("max_turns"),
        seconds=keys.count("timeout_seconds"),
        runs=keys.count("runs"),
        tags=tuple(filter(None, tags)),
        covers=tuple(id.text() for id in keys.items("covers")),
        draft=keys.flag("draft"),
        blocked=blocked,
    )
    reading.finish(keys)
    return task


def _checks(reading: Reading, keys: Keys) -> Iterator[Check]:
    expected = keys.take(*_EXPECTED)
    value = expected.value if expected else ""
    described = value.strip() if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    listed = keys.items(*_STATEMENTS)
    for node in listed:
        yield from assertion(reading, node)
    for key, (is_pattern, wanted) in _TEXT_LISTS.items():
        for node in keys.items(key):
            with reading.part("a check"):
                yield text_check(node, is_pattern, wanted)
    # It describes success, and is no golden answer. Where there are assertions, they spell it out.
    if expected and described and not listed:
        text = f"The result fits this description: {described}"
        yield check_at(expected, text, Statement(text))


def _inputs(reading: Reading, keys: Keys, skill: str) -> tuple[list[Input], str]:
    above = posixpath.dirname(reading.folder)
    usual = (posixpath.join(reading.folder, name) for name in ("files", "fixtures"))
    folders = [posixpath.dirname(skill), above, reading.folder, "", *usual]
    inputs, blocked = [], ""
    fixtures = keys.items("fixture", "fixtures")
    for node in (*fixtures, *_file_nodes(keys)):
        entry = Keys(node)
        name = entry.text("path", "name", "filename") if entry.unused else node.text()
        if isinstance(node.value, dict) and isinstance(node.value.get("content"), str):
            inputs.append(Input(within_project(name), text=node.value["content"]))
        elif (source := reading.locate(entry.text("source") or name, folders)) is None:
            blocked = reading.missing(node, name)
        elif source == skill:
            message = f"{quoted(name)} is the skill itself, so it is not given as an input"
            reading.invalid(node, message, "Remove it: the skill is installed for the agent.")
        else:
            is_project = node in fixtures and not reading.tree.lists(source)
            inputs += reading.copies(source, "" if is_project else name or source)
    return inputs, blocked


def _file_nodes(keys: Keys) -> Iterator[Node]:
    for node in keys.items("files", "input_files"):
        is_table = isinstance(node.value, dict) and isinstance(node.address[-1], str)
        if is_table and "path" not in node.value:  # From each name to its content.
            for name, content in node.entries().items():
                yield Node(node.document, content.address, {"path": name, "content": content.value})
        else:
            yield node


def _where_the_prompt_expects(inputs: list[Input], prompt: str) -> tuple[Input, ...]:
    """A prompt that says `sales.csv` does not mean `evals/files/sales.csv`."""
    shared = posixpath.commonpath([posixpath.dirname(one.path) for one in inputs] or [""])
    moved = [one._replace(path=one.path[len(shared) + 1 :]) for one in inputs]
    is_named_bare = shared and shared not in prompt and any(one.path in prompt for one in moved)
    return tuple(moved if is_named_bare else inputs)
