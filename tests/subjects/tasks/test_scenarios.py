import json
import textwrap

import jsonschema
import pytest

from skillguard.core.problems import BadFile
from skillguard.files.documents import read_document
from skillguard.files.worktree import WorkTree
from skillguard.subjects.checks.model import Check
from skillguard.subjects.tasks.evals_json import read_evals_json
from skillguard.subjects.tasks.find import find_scenario_files
from skillguard.subjects.tasks.model import ToolFault
from skillguard.subjects.tasks.yaml_file import read_scenario_file
from tests.evals_support import MARKER
from tests.support import PROJECT

SCHEMA = json.loads((PROJECT / "docs/schemas/scenarios.schema.json").read_text(encoding="utf-8"))
FULL = MARKER + textwrap.dedent("""
    system: Be brief.
    scenarios:
      - name: full
        query: Where?
        calls:
          - tool: get
            arguments: {id: 7, note: {contains: late}, filter: {size: 1}}
        grading: numeric
        golden: 4.5
        tolerance: 0.1
        faults: [timeout, {kind: empty, times: 1}]
      - {name: chat, query: Hello, calls: []}
    """)


def read(tmp_path, content, name="s.yaml"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    tree = WorkTree(tmp_path)
    assert find_scenario_files(tree, [name]) == [name]
    return read_scenario_file(tree, name)


def test_a_scenario_is_read_in_full(tmp_path):
    full, chat = read(tmp_path, FULL)
    (turn,) = full.turns
    assert (full.line, full.system) == (5, "Be brief.")
    assert turn.calls[0].arguments == {
        "id": (Check("equals", 7),),
        "note": (Check("contains", "late"),),
        "filter": (Check("equals", {"size": 1}),),
    }
    assert turn.answer == (Check("number", 4.5, 0.1),)
    assert full.faults == (ToolFault("get", "timeout"), ToolFault("get", "empty", None, 1))
    assert chat.turns[0].forbidden == ("*",)


@pytest.mark.parametrize(
    "saved",
    [
        FULL.encode("utf-8-sig"),
        FULL.encode("utf-16"),
        FULL.replace("\n", "\r\n"),
        FULL.replace("query", "Query").replace("numeric", "NUMERIC").replace("d_sc", "d-Sc"),
        FULL + "  -\n\n",
    ],
)
def test_a_file_as_people_save_it_reads_the_same(tmp_path, saved):
    assert read(tmp_path, saved) == read(tmp_path, FULL)


@pytest.mark.parametrize(
    ("scenario", "said"),
    [
        ("{name: a, query: q, golde: x}", "Did you mean `golden`?"),
        ("{name: a, query: q}", "could never fail"),
        ("{name: a, answer: x}", "asks nothing"),
        ("{query: q, answer: x}", "`name` is missing"),
        ("{name: a, query: [q], answer: x}", "`query` must be text, not a list"),
        ("{name: a, query: q, answer: {regex: '('}}", "not a regular expression"),
        ("{name: a, query: q, answer: {schema: {type: 5}}}", "not a valid JSON Schema"),
        ("{name: a, query: q, grading: exact}", "no `golden`"),
        ("{name: a, query: q, grading: numeric, golden: '1,5'}", "must be a number"),
        ("{name: a, query: q, answer: x, faults: [error]}", "would never occur"),
        ("{name: a, turns: [q, r], answer: x}", "stands beside `turns`"),
        ("{name: a, query: q, answer: x, pressure: 1}", "from 2 to 200"),
        ("{name: a, query: q, answer: x, seed: {files: {../x: y}}}", "outside the fresh folder"),
        ("{name: a, query: q, answer: x, files: [../x]}", "not a file of this repository"),
        ("{name: OK, query: q, answer: x}", "already used on line 3"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, scenario, said):
    with pytest.raises(BadFile) as caught:
        read(tmp_path, f"{MARKER}scenarios:\n- {{name: ok, query: q, answer: x}}\n- {scenario}\n")
    assert said in str(caught.value)
    assert caught.value.line == 4


def test_a_newer_format_is_refused_before_its_keys_are(tmp_path):
    with pytest.raises(BadFile, match="Upgrade skillguard"):
        read(tmp_path, "novelty: true\nskillguard_scenarios: 2\n")


def test_evals_json_in_the_shapes_that_people_write(repo):
    cases = [
        {"id": 1, "prompt": "a", "expectations": ["x"], "files": ["evals/files/in.csv"]},
        {"id": 1, "prompt": "b", "assertions": [{"name": "n", "description": "y"}]},
        {"name": "plain", "query": "c", "expected_output": "z"},
        {"query": "a trigger test", "should_trigger": True},
        None,
    ]
    repo.write("s/evals/files/in.csv", "a,b\n")
    for content in (cases, {"skill_name": "s", "evals": cases}):
        repo.write("s/evals/evals.json", content)
        found = read_evals_json(WorkTree(repo.path), "s/evals/evals.json", "s/SKILL.md")
        assert [(each.name, each.turns[0].expectations) for each in found] == [
            ("eval-1", ("x",)),
            ("eval-1 (2)", ("y",)),
            ("plain", ("The answer fits this description: z",)),
        ]
        assert found[0].attachments == ("s/evals/files/in.csv",)


def test_the_schema_accepts_good_files_and_not_a_bad_one(tmp_path):
    examples = WorkTree(PROJECT / "examples")
    paths = find_scenario_files(examples, examples.files)
    assert len(paths) >= 2
    read(tmp_path, FULL)
    good = read_document(WorkTree(tmp_path), "s.yaml").value
    for document in (good, *(read_document(examples, path).value for path in paths)):
        jsonschema.validate(document, SCHEMA)
    good["scenarios"][0]["golde"] = 1
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(good, SCHEMA)
