import json

import jsonschema
import pytest
import yaml

from tests.support import PROJECT, findings_of, rules_in
from tests.triggers_support import PDF, SQL, skill_in, write_queries

YES, NO = "merge two PDFs", "tune a query"


def entries(text="query", label="should_trigger", yes=True, no=False):
    return [{text: YES, label: yes}, {text: NO, label: no}]


def stimulus(prompt, key):
    return {"prompt": prompt, "graders": [{"type": "skill-invocation", "config": {key: ["pdf"]}}]}


def labels(report, name="pdf"):
    return [(q["query"], q["expected"]) for q in skill_in(report, name)["triggers"]["queries"]]


@pytest.fixture
def repo(repo):
    repo.skill("pdf", PDF)
    repo.skill("sql", SQL)
    return repo


SHAPES = {
    "skills/pdf/evals/trigger-evals.json": entries(),
    "skills/pdf/anything.json": {"queries": entries()},
    "skills/pdf/evals/trigger-fixtures.json": {
        "queries": entries("q", "expect", "trigger", "no-trigger")
    },
    "tests/x.eval.yaml": {"skill_path": "skills/pdf/SKILL.md", "trigger_evals": entries("prompt")},
    "plugins/evals/pdf/triggers.json": {"triggers": entries()},
    "evals/triggers/pdf.json": {"queries": entries(label="should_activate")},
    "evals/pdf-trigger-eval.json": {"cases": entries("prompt", "should_fire")},
    "data/a.json": {"skill_name": "pdf", "eval_queries": entries()},
    "data/b.json": {"skill": "pdf", "should_trigger": [YES], "should_not_trigger": [NO]},
    "skills/pdf/trigger_tests.yaml": {
        "should_trigger_prompts": [{"prompt": YES, "confidence": "high"}],
        "should_not_trigger_prompts": [{"prompt": NO}],
    },
    "skills/pdf/evals/evals.json": {"evals": [*entries("prompt"), {"prompt": "a task"}]},
    "ci/eval.yaml": {"stimuli": [stimulus(YES, "required"), stimulus(NO, "disallowed")]},
    "skills/pdf/evals/triggers.yaml": {
        "Queries": [*entries("Text", "Should-Trigger", "Yes", "NO"), None]
    },
    "skills/pdf/evals/triggers.jsonl": "\n\n".join(map(json.dumps, entries())),
    "tests/pdf/triggers.test.ts": (
        f"const shouldTriggerPrompts: string[] = [\n  // don't [stop]\n  '{YES}',\n];\n"
        f'const shouldNotTriggerPrompts = ["{NO}"];'
    ),
}


@pytest.mark.parametrize("path", SHAPES)
def test_every_shape_is_found_and_read(repo, path):
    repo.write(path, SHAPES[path])
    report = repo.report("triggers")
    assert labels(report) == [(YES, True), (NO, False)]
    assert labels(report, "sql") == []
    assert (rules_in(report), "query-set-small" in rules_in(report, "info")) == ([], True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(repo, encoding):
    text = json.dumps(entries(), indent=1).replace("\n", "\r\n")
    repo.write("data/pdf.json", text.encode(encoding))
    assert len(labels(repo.report("triggers"))) == 2


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("evals/trigger-results.json", [{"query": YES, "should_trigger": True, "pass": True}]),
        ("evals/triggers.schema.json", {"properties": {"should_trigger": {"type": "boolean"}}}),
        ("data/triggers.json", {"triggers": [{"table": "orders"}]}),
        ("data/broken.json", "{not json"),
        ("assets/sample.json", entries()),
        ("evals/evals.json", {"evals": [{"prompt": YES, "expected": "a merged file"}]}),
    ],
)
def test_other_files_are_left_alone(repo, path, content):
    repo.write(f"skills/pdf/{path}", content)
    report = repo.report("triggers")
    assert (labels(report), report["findings"]) == ([], [])


def test_another_runners_labels_warn_and_no_labels_at_all_block(repo):
    path = "skills/pdf/evals/trigger-cases.json"
    repo.write(path, [{"query": YES, "kind": "positive"}])
    assert rules_in(repo.report("triggers")) == ["query-format-unknown"]
    repo.write(path, [{"query": YES}])
    assert rules_in(repo.report("triggers"), "error") == ["query-unlabelled"]


def test_one_file_serves_several_skills(repo):
    rows = [
        {"query": YES, "should_trigger": True, "expect_skill": "pdf"},
        {"query": NO, "should_trigger": True, "skill": "sql"},
        {"query": "book a table", "should_trigger": False},
    ]
    repo.write("evals/all.json", rows)
    report = repo.report("triggers")
    assert labels(report) == [(YES, True), ("book a table", False)]
    assert labels(report, "sql") == [(NO, True), ("book a table", False)]


@pytest.mark.parametrize("command", ["lint", "triggers"])
@pytest.mark.parametrize(
    ("text", "rule", "line"),
    [
        ("queries: []", "query-set-empty", 1),
        ("", "query-set-empty", 1),
        ("queries:\n- {query: a b, should_trigger: true}\n- {query: c d}", "query-unlabelled", 3),
        ("queries:\n- {query: a b, should_trigger: maybe}", "query-unlabelled", 2),
        (
            "queries:\n- {query: a, should_trigger: true, category: true_negative}",
            "query-unlabelled",
            2,
        ),
        (
            "queries:\n- {query: a, should_trigger: true}\n- {query: A, should_trigger: false}",
            "query-conflict",
            3,
        ),
        ("queries: []\nversion: 2", "file-invalid", 2),
        ("questions: [a]", "file-invalid", 1),
    ],
)
def test_a_faulty_set_blocks_at_its_line(repo, command, text, rule, line):
    repo.write("skills/pdf/evals/triggers.yaml", text)
    report = repo.report(command)
    errors = [
        (f["rule"], f["path"], f["line"]) for f in report["findings"] if f["severity"] == "error"
    ]
    assert errors == [(rule, "skills/pdf/evals/triggers.yaml", line)]
    assert [skill["verdict"] for skill in report["skills"]] == ["no-go", "go"]


def test_weak_sets_are_flagged(repo):
    write_queries(repo, "pdf", [YES, YES.upper(), "Hello!"], [])
    report = repo.report("triggers")
    expected = ["query-duplicate", "query-placeholder", "query-set-one-sided"]
    assert rules_in(report) == expected
    assert (report["verdict"], len(labels(report))) == ("go", 2)
    assert "query-set-small" in rules_in(repo.report("triggers", "--strict"), "error")


def test_pasted_queries_are_flagged_but_short_phrases_are_not(repo):
    long = "put these two scanned contracts into one file"
    write_queries(repo, "pdf", [long, "combine PDF files", "extract pages"])
    assert not findings_of(repo.report("lint"), "queries-pasted")
    repo.skill("pdf", f'{PDF} Also "{long.capitalize()}".')
    [finding] = findings_of(repo.report("lint"), "queries-pasted")
    assert "1 of the 3" in finding["message"]


def test_drafts_count_in_nothing(repo):
    repo.write("skills/pdf/evals/triggers.yaml", {"draft": True, "queries": entries()})
    report = repo.report("triggers")
    section = skill_in(report, "pdf")["triggers"]
    assert (section["evidence"], section["drafts"], report["findings"]) == ("not-tested", 2, [])
    assert "skillguard triggers --accept" in [gap["command"] for gap in report["not_tested"]]


def test_too_many_queries_are_refused(repo, monkeypatch):
    monkeypatch.setattr("skillguard.subjects.queries.read.MAX_QUERIES_PER_FILE", 3)
    write_queries(repo, "pdf", [YES])
    [finding] = findings_of(repo.report("lint"), "file-invalid")
    assert "4 queries, over the limit of 3" in finding["message"]


def test_a_file_for_no_skill_is_reported(repo):
    repo.write("evals/triggers/renamed.json", entries())
    assert rules_in(repo.report("triggers")) == ["query-file-orphaned"]


def test_naming_a_file_kept_elsewhere_checks_it(repo):
    repo.write("evals/triggers/pdf.json", [*entries(), {"query": "no label"}])
    assert rules_in(repo.report("lint", "evals/triggers/pdf.json"), "error") == ["query-unlabelled"]
    assert repo.report("lint", "skills/sql")["findings"] == []


def test_the_queries_flag_replaces_what_is_found(repo, tmp_path):
    write_queries(repo, "pdf", ["something else"])
    outside = tmp_path / "mine.json"
    outside.write_text(json.dumps(entries()))
    assert len(labels(repo.report("triggers", "skills/pdf", "--queries", outside))) == 2
    result = repo.run("triggers", "--queries", outside)
    assert (result.status, "which of the 2 skills" in result.stderr) == (2, True)


def test_the_examples_fit_the_schema():
    schema = json.loads((PROJECT / "docs/schemas/triggers.schema.json").read_text())
    paths = sorted(PROJECT.glob("examples/skills/*/evals/triggers.yaml"))
    assert paths
    for path in paths:
        jsonschema.validate(yaml.safe_load(path.read_text(encoding="utf-8")), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"version": 1, "queries": [{"query": "a"}]}, schema)
