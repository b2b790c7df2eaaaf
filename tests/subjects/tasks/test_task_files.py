import json
import random
import re
import shutil
import subprocess

import pytest
import regex

from skillguard.subjects.tasks.patterns import from_javascript, glob_matches
from skillguard.subjects.tasks.task import Calls, Exists, Focus, Matches, Statement, Within
from tests.features.tasks.support import EVALS, NAME, SKILL, add_skill, case, recorded_of
from tests.support import findings_of, skill_text

PLAIN = {"evals": [{"id": 1, "prompt": "Double it.", "expectations": ["Gives 700 g"]}]}


def tasks_of(repo):
    return recorded_of(repo).catalogue.tasks


def notes_of(repo):
    files = recorded_of(repo).catalogue.files
    return [(note.kind, note.message) for file in files for note in file.notes]


def one_task(repo, **fields):
    add_skill(repo)
    repo.write(EVALS, {"evals": [{"prompt": "Double it.", **fields}]})
    (task,) = tasks_of(repo)
    return task


@pytest.mark.parametrize(
    ("path", "named", "folder"),
    [
        (EVALS, False, f"skills/{NAME}/evals"),
        (f"skills/{NAME}/evals.json", False, f"skills/{NAME}/evals"),
        ("evals/evals.json", True, "evals"),
        (f"evals/{NAME}/evals.json", False, f"evals/{NAME}"),
        (f"evaluations/{NAME}.json", False, "evaluations"),
        (f"tests/{NAME}/Evals.JSON", False, f"tests/{NAME}/evals"),
    ],
)
def test_a_file_is_found_in_each_place_and_recorded_beside_it(repo, path, named, folder):
    repo.skill("another")
    add_skill(repo)
    repo.write(path, {**PLAIN, "skill_name": NAME} if named else PLAIN)
    (task,) = tasks_of(repo)
    assert (task.skill, task.path, task.prompt) == (SKILL, path, "Double it.")
    assert task.stem.startswith(f"{folder}/recordings/tasks/double-it-")


def test_the_only_skill_is_meant_whatever_name_is_given(repo):
    repo.write("SKILL.md", skill_text(NAME))
    repo.write("evals/evals.json", {**PLAIN, "skill_name": "its old name"})
    assert [task.skill for task in tasks_of(repo)] == ["SKILL.md"]


def test_a_file_for_no_skill_is_named(repo):
    repo.skill("another")
    add_skill(repo)
    repo.write("evals/evals.json", {**PLAIN, "skill_name": "gone"})
    gaps = [gap for gap in repo.report("check")["not_tested"] if gap["kind"] == "task-files"]
    assert [gap["paths"] for gap in gaps] == [["evals/evals.json"]]


@pytest.mark.parametrize(
    "content",
    [
        [{"name": "a benchmark", "url": "https://example.com", "tasks": ["one"]}],
        [{"query": "Double it.", "should_trigger": True}],
        {"evals": [{"prompt": "Double it.", "should_trigger": False}]},
        {"evals": "soon"},
        7,
    ],
)
def test_other_files_of_that_name_hold_no_tasks(repo, content):
    add_skill(repo)
    repo.write(EVALS, json.dumps(content))
    assert recorded_of(repo).catalogue.files == []


@pytest.mark.parametrize(
    "content",
    [
        [{"query": "Double it.", "expected_behavior": ["Gives 700 g"]}],
        {"test_cases": [{"input": "Double it.", "assertions": [{"text": "Gives 700 g"}]}]},
        {"output_evals": [{"Prompt": "Double it.", "expected_behaviors": "Gives 700 g"}]},
        [
            {
                "evals": [
                    {"prompt": "Double it.", "assertions": [{"name": "a", "check": "Gives 700 g"}]}
                ]
            }
        ],
        {
            "evals": [
                {
                    "prompt": "Double it.",
                    "assertions": [{"type": "llm", "description": "Gives 700 g"}],
                }
            ]
        },
    ],
)
def test_each_shape_gives_the_same_task(repo, content):
    add_skill(repo)
    repo.write(EVALS, content)
    (task,) = tasks_of(repo)
    assert (task.prompt, [c.test for c in task.checks]) == (
        "Double it.",
        [Statement("Gives 700 g")],
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(repo, encoding):
    add_skill(repo)
    repo.write(EVALS, json.dumps(PLAIN, indent=1).replace("\n", "\r\n").encode(encoding))
    assert [task.prompt for task in tasks_of(repo)] == ["Double it."]


def test_the_expected_output_is_a_check_only_where_there_is_no_other(repo):
    assert "A table" in one_task(repo, expected_output="A table").checks[0].test.text
    task = one_task(repo, expected_output="A table", assertions=["Gives 700 g"])
    assert [check.name for check in task.checks] == ["Gives 700 g"]


def test_what_is_not_applied_is_named_and_the_rest_still_counts(repo):
    assertions = [{"type": "compiles"}, {"type": "regex", "value": "("}, {"text": "a", "weight": 2}]
    task = one_task(repo, assertions=assertions, banned=["x"], notes="only a remark")
    assert [(check.name, check.weight) for check in task.checks] == [("a", 2)]
    report = repo.report("check")
    ignored = {f["message"]: f["severity"] for f in findings_of(report, "task-key-ignored")}
    assert ignored == {
        "the grader `compiles` is not applied": "warning",
        "the key `banned` is not applied": "info",
    }
    assert "not a regular expression" in findings_of(report, "task-invalid")[0]["message"]
    assert report["skills"][0]["tasks"]["not_applied"] == ["banned", "compiles"]


@pytest.mark.parametrize(
    ("prompt", "place"),
    [
        ("Double recipe.txt.", "recipe.txt"),
        ("Double evals/files/recipe.txt.", "evals/files/recipe.txt"),
        ("Double this.", "evals/files/recipe.txt"),
    ],
)
def test_an_input_lies_where_the_prompt_expects_it(repo, prompt, place):
    source = f"skills/{NAME}/evals/files/recipe.txt"
    repo.write(source, "500 g")
    task = one_task(repo, prompt=prompt, files=["evals/files/recipe.txt"])
    assert [(one.path, one.source) for one in task.inputs] == [(place, source)]


def test_inputs_never_hold_the_checks_or_the_skill_and_stay_in_the_project(repo):
    repo.write(f"skills/{NAME}/evals/data.csv", "1")
    files = ["evals", "SKILL.md", {"path": "../../up.txt", "content": "x"}]
    assert [one.path for one in one_task(repo, files=files).inputs] == ["evals/data.csv", "up.txt"]


def test_a_fixture_folder_becomes_the_project(repo):
    repo.write(f"skills/{NAME}/evals/fixtures/shop/src/a.py", "1")
    assert [one.path for one in one_task(repo, fixture="shop").inputs] == ["src/a.py"]


def test_a_missing_input_blocks_its_task_alone(repo):
    add_skill(repo)
    repo.write(EVALS, {"evals": [case(1, files=["gone.txt"]), {"id": 2}, case(3)]})
    assert [(task.id, bool(task.blocked)) for task in tasks_of(repo)] == [("1", True), ("3", False)]
    assert [kind for kind, _ in notes_of(repo)] == ["invalid", "invalid"]


def test_twins_get_their_own_id_and_recording(repo):
    add_skill(repo)
    repo.write(EVALS, {"evals": [case(1), case(1)]})
    first, second = tasks_of(repo)
    assert (first.id, second.id, second.stem) == ("1", "1 (2)", f"{first.stem}-2")


def test_a_plugin_case_belongs_to_the_skill_that_its_grader_names(repo):
    repo.write("p/.claude-plugin/plugin.json", {"name": "bakery"})
    first, second = (repo.skill(name, under="p/skills") for name in ("knead", NAME))
    repo.write("p/evals/a/prompt.md", "---\nmax_turns: 7\nruns: 2\nenv: {A: b}\n---\nDouble it.\n")
    fired = f"---\ntype: tool_used\ntool: Skill\ninput_match: bakery:{NAME}\n---\n"
    repo.write("p/evals/a/graders/fired.md", fired)
    repo.write("p/evals/a/graders/kind.md", "---\ntype: llm\nweight: 3\n---\nIs kind.\n")
    repo.write("p/evals/b/fixture/in.txt", "1")
    repo.write("p/evals/b/set-up.sh", "touch made")
    repo.write(
        "p/evals/b/case.yaml",
        "context: {add_dirs: [fixture], scaffold_script: set-up.sh}\n"
        "execution: {prompt: Say hello.}\n"
        "graders: [{name: quiet, type: tool_used, tool: Skill, max: 0, arm: both}]\n",
    )
    a, b = tasks_of(repo)
    assert (a.skill, a.peers, a.prompt, a.max_turns, a.runs) == (second, (), "Double it.", 7, 2)
    assert [(c.name, c.scored, c.weight) for c in a.checks] == [
        ("fired", False, 1),
        ("kind", True, 3),
    ]
    assert a.checks[1].test == Statement("Is kind.", Focus("answer"), votes=3)
    assert (b.skill, b.peers, b.should_fire, b.setup) == (first, (second,), False, "touch made")
    assert [one.path for one in b.inputs] == ["fixture/in.txt"]
    assert notes_of(repo) == [
        ("key", "env"),
        ("invalid", "`quiet` can never pass: `min` is 1 and `max` is 0"),
    ]


@pytest.mark.parametrize(
    ("keys", "withheld"),
    [
        ("runs: 1", ""),
        ("disallowed_tools: [Agent]", "Agent"),
        ("allowed_tools: [Read, 'Bash(WebFetch *)', Write]", "WebFetch WebSearch"),
        ("allowed_tools: Bash, WebFetch, WebSearch", "Edit NotebookEdit Write"),
    ],
)
def test_a_case_gets_the_tools_that_it_asks_for(repo, keys, withheld):
    add_skill(repo)
    repo.write("evals/a/prompt.md", f"---\n{keys}\n---\nDouble it.\n")
    repo.write("evals/a/graders/kind.md", "---\ntype: llm\n---\nIs kind.\n")
    assert " ".join(tasks_of(repo)[0].for_claude_code.withheld_tools) == withheld


def test_the_scenarios_of_an_eval_yaml(repo):
    add_skill(repo)
    repo.write(f"tests/{NAME}/App.csproj", "<Project/>")
    repo.write(
        f"tests/{NAME}/eval.yaml",
        """\
scenarios:
  - name: doubles
    prompt: Double it.
    setup:
      copy_test_files: true
      files: [{path: a/b.txt, content: text}]
      commands: [make]
    assertions:
      - {type: output_not_contains, value: sorry}
      - {type: file_contains, path: "*.md", value: "700"}
      - {type: file_not_exists, path: "*.tmp"}
    rubric: [Keeps the hydration]
    reject_tools: [bash]
    max_turns: 4
    expect_activation: false
    timeout: 90
""",
    )
    (task,) = tasks_of(repo)
    tests = [check.test for check in task.checks]
    assert list(map(type, tests)) == [Matches, Matches, Exists, Statement, Calls, Within]
    assert (tests[0].most, tests[1].focus, tests[2].wanted) == (0, Focus("glob", "*.md"), False)
    assert [one.path for one in task.inputs] == ["App.csproj", "a/b.txt"]
    assert (task.should_fire, task.seconds, "make" in task.setup) == (False, 90, True)


def test_the_task_list_of_an_eval_yaml(repo):
    add_skill(repo)
    top = (
        "config: {trials_per_task: 2}\ngraders: [{type: code, name: own}]\ntasks: [tasks/*.yaml]\n"
    )
    repo.write(f"skills/{NAME}/evals/eval.yaml", top)
    repo.write(
        f"skills/{NAME}/evals/tasks/joke.yaml",
        "id: joke\ninputs: {prompt: Tell a joke.}\nexpected: {should_trigger: false}\n"
        "graders: [{type: text, config: {not_contains: [flour]}}]\n",
    )
    (task,) = tasks_of(repo)
    assert (task.id, task.runs, task.should_fire) == ("joke", 2, False)
    assert [check.name for check in task.checks] == ["the answer lacks `flour`"]
    assert notes_of(repo) == [("check", "own (code)")]


def test_no_value_of_any_key_crashes_a_reader(repo):
    add_skill(repo)
    keys = "id name prompt files fixture assertions expected_output tags runs draft type value"
    keys += " path content weight graders tool min before target match setup execution context"
    chance = random.Random(3)

    def value(depth):
        if depth and chance.random() < 0.6:
            some = chance.sample(keys.split(), 4)
            entries = {key: value(depth - 1) for key in some}
            return chance.choice([entries, [entries], list(entries.values())])
        return chance.choice(
            ["", "regex", "tool_order", "contains", "(", "../x", -1, 2.5, True, None]
        )

    read = 0
    for _ in range(60):
        one = {**{key: value(2) for key in chance.sample(keys.split(), 5)}, "prompt": "Go."}
        repo.write(EVALS, {"evals": [one]})
        repo.write(f"tests/{NAME}/eval.yaml", {"scenarios": [one]})
        repo.write(f"skills/{NAME}/evals/c/case.yaml", {**one, "execution": {"runs": 1}})
        read += len(tasks_of(repo))
    assert read > 60


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_patterns_match_what_javascript_matches():
    chance = random.Random(5)
    atoms = r"a B é \d \w \W \b \s . ^ $ [^] [a-c\d] [^\w] [[] (?<n>a)\k<n> \/ \e (?<!a) x{2} \n"
    cases = [
        (
            "".join(chance.sample(atoms.split(), 2)),
            chance.choice(["", "i", "m", "s"]),
            "".join(chance.choices("aabé٣1 \nx/[e", k=5)),
        )
        for _ in range(1500)
    ]
    script = (
        "const cases = JSON.parse(require('fs').readFileSync(0, 'utf8'));"
        "console.log(JSON.stringify(cases.map(([p, f, t]) => new RegExp(p, f).test(t))))"
    )
    done = subprocess.run(
        ["node", "-e", script], input=json.dumps(cases), capture_output=True, text=True, check=True
    )
    for (pattern, flags, text), wanted in zip(cases, json.loads(done.stdout), strict=True):
        assert bool(regex.search(from_javascript(pattern, flags), text)) == wanted, (pattern, text)


@pytest.mark.parametrize(("pattern", "flags"), [("(", ""), ("a)(b", ""), ("a", "x")])
def test_a_bad_pattern_is_refused(pattern, flags):
    with pytest.raises(ValueError, match=re.compile("paren|missing|flag")):
        from_javascript(pattern, flags)


def test_a_star_stays_within_a_folder():
    found = [glob_matches(glob, "a/b.md") for glob in ("*.md", "**/*.md", "./a/?.md", "a/b")]
    assert found == [False, True, True, False]
