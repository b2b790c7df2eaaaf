import subprocess
import sys

import pytest

from skillguard.engine.opening import open_workspace
from skillguard.subjects.queries.candidates import may_have_queries
from skillguard.workspace.request import Request
from tests.support import findings_of


@pytest.mark.parametrize("command", ["lint", "hook"])
@pytest.mark.parametrize(
    ("file", "opened"),
    [("data/prices.json", False), ("evals/pdf.json", True), ("skills/pdf/cases.json", True)],
)
def test_a_hook_looks_only_at_likely_files(repo, command, file, opened):
    skill = repo.path / repo.skill("pdf")
    repo.write(file, [])
    assert may_have_queries(open_workspace(Request([str(skill)], command=command))) == opened
    assert may_have_queries(open_workspace(Request([str(skill)], command="check")))


def test_with_no_such_file_the_readers_are_not_imported(repo):
    repo.skill("pdf")
    code = "import sys; from skillguard.cli.main import main; main(['lint']); print(*sys.modules)"
    run = subprocess.run(
        [sys.executable, "-c", code], cwd=repo.path, capture_output=True, text=True, check=True
    )
    assert "skillguard.features.triggers.queries_stage" in run.stdout
    assert "skillguard.subjects.queries.read" not in run.stdout


def test_a_misspelt_label_is_named(repo):
    repo.skill("pdf")
    repo.write("skills/pdf/evals/triggers.yaml", "- query: merge these\n  should_triger: true\n")
    [finding] = findings_of(repo.report("lint"), "query-unlabelled")
    assert "write `should_triger` as `should_trigger`" in finding["message"]
