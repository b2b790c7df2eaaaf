"""`eval.yaml`: the scenarios of dotnet/skills' validator, and the task lists of waza."""

import posixpath
import shlex
from collections.abc import Iterator

from skillguard.files.documents import read_document
from skillguard.files.fields import Node
from skillguard.subjects.tasks.find import find_scenario_files
from skillguard.subjects.tasks.patterns import glob_matches
from skillguard.subjects.tasks.read.assertions import assertion, check_at, text_check
from skillguard.subjects.tasks.read.owners import skill_of
from skillguard.subjects.tasks.read.reading import Keys, Reading, within_project
from skillguard.subjects.tasks.task import Call, Calls, Check, Input, Task, TaskFile, Within

# By key: whether its items are patterns, and whether they are wanted.
_WAZA_TEXT = {
    "contains": (False, True),
    "output_contains": (False, True),
    "not_contains": (False, False),
    "output_not_contains": (False, False),
    "regex_match": (True, True),
    "must_match": (True, True),
    "regex_not_match": (True, False),
    "must_not_match": (True, False),
}


def read_eval_yaml(reading: Reading) -> TaskFile | None:
    tree = reading.tree
    if find_scenario_files(tree, [reading.path]):
        return None
    top = Keys(Node.root(read_document(tree, reading.path)))
    scenarios = [node for node in top.items("scenarios") if isinstance(node.value, dict)]
    globs = [node.value for node in top.items("tasks") if isinstance(node.value, str)]
    listed = [
        path
        for path in (tree.under(reading.folder) if globs else ())
        if any(glob_matches(posixpath.join(reading.folder, glob), path) for glob in globs)
    ]
    if not (listed or any("prompt" in Keys(node) for node in scenarios)):
        return None
    tasks = []
    if skill := skill_of(reading.workspace, reading.path, top.text("skill")):
        for position, node in enumerate(scenarios, 1):
            with reading.part(f"scenario {position}"):
                tasks.append(_scenario(reading, node, position, skill))
        config, shared = Keys(top.take("config")), list(_graders(reading, top))
        runs, seconds = config.count("trials_per_task"), config.count("timeout_seconds")
        for path in listed:
            with reading.part("a task"):
                task = _waza_task(reading, Node.root(read_document(tree, path)), skill, shared)
                tasks.append(task._replace(runs=runs, seconds=seconds))
        reading.finish(top, config)
    notes = tuple(reading.notes)
    return TaskFile(reading.path, "eval.yaml", tuple(tasks), notes, skill, tuple(listed))


def _scenario(reading: Reading, node: Node, position: int, skill: str) -> Task:
    keys = Keys(node)
    setup = Keys(keys.take("setup"))
    inputs = reading.copies(reading.folder, "") if setup.flag("copy_test_files") else []
    more, blocked = _files(reading, setup.items("files"), skill)
    commands = [_lenient(command.text()) for command in setup.items("commands")]
    checks = [c for item in keys.items("assertions", "rubric") for c in assertion(reading, item)]
    task = Task(
        keys.text("name") or str(position),
        reading.path,
        node.line,
        _prompt(node, keys),
        skill,
        (*checks, *_conduct(keys)),
        (*inputs, *more),
        "\n".join(commands),
        should_fire=keys.flag("expect_activation", default=True),
        seconds=keys.count("timeout"),
        blocked=blocked,
    )
    reading.finish(keys, setup)
    return task


def _lenient(command: str) -> str:
    """It may be meant to fail, as a build whose log is the input. It must be found, though."""
    return f"bash -c {shlex.quote(command)}; case $? in 126 | 127) exit 127 ;; esac"


def _waza_task(reading: Reading, node: Node, skill: str, shared: list[Check]) -> Task:
    keys = Keys(node)
    given, expected = Keys(keys.take("inputs")), Keys(keys.take("expected"))
    inputs, blocked = _files(reading, given.items("files"), skill)
    task = Task(
        keys.text("id", "name") or posixpath.basename(node.document.path),
        node.document.path,
        1,
        _prompt(node, given),
        skill,
        (*_texts(reading, expected), *_graders(reading, keys), *shared),
        tuple(inputs),
        should_fire=expected.flag("should_trigger", default=True),
        tags=tuple(tag.text() for tag in keys.items("tags")),
        blocked=blocked,
    )
    reading.finish(keys, given, expected)
    return task


def _prompt(node: Node, keys: Keys) -> str:
    if prompt := keys.text("prompt"):
        return prompt
    raise node.problem("it has no `prompt` as text", "Add what the user would ask.")


def _files(reading: Reading, nodes: list[Node], skill: str) -> tuple[list[Input], str]:
    folders = (posixpath.dirname(skill), reading.folder, f"{reading.folder}/fixtures")
    inputs, blocked = [], ""
    for node in nodes:
        keys = Keys(node)
        path = keys.text("path") or node.text()
        name = keys.text("source") or path
        if isinstance(node.value, dict) and "content" in node.value:
            inputs.append(Input(within_project(path), text=str(node.value["content"] or "")))
        elif source := reading.locate(name, folders):
            inputs += reading.copies(source, path)
        else:
            blocked = reading.missing(node, name)
    return inputs, blocked


def _conduct(keys: Keys) -> Iterator[Check]:
    for node in keys.items("expect_tools", "required_tools"):
        yield check_at(node, f"uses {node.text()}", Calls(Call(node.text())))
    for node in keys.items("reject_tools", "forbidden_tools"):
        yield check_at(node, f"does not use {node.text()}", Calls(Call(node.text()), 0, 0))
    for measure in ("turns", "tokens"):
        if limit := keys.take(f"max_{measure}"):
            most = limit.count(1, 10**9)
            yield check_at(limit, f"at most {most:,} {measure}", Within(measure, most))


def _graders(reading: Reading, keys: Keys) -> Iterator[Check]:
    for node in keys.items("graders"):
        grader = Keys(node)
        kind, config = grader.text("type"), Keys(grader.take("config"))
        if kind not in ("text", "regex", "behavior"):
            reading.skip_check(node, f"{grader.text('name')} ({kind})".strip())
            continue
        yield from _texts(reading, config)
        with reading.part("a grader"):
            yield from _conduct(config)
        reading.finish(grader, config)


def _texts(reading: Reading, keys: Keys) -> Iterator[Check]:
    for key, (is_pattern, wanted) in _WAZA_TEXT.items():
        for node in keys.items(key):
            with reading.part("a check"):
                yield text_check(node, is_pattern, wanted)
