"""A small repository in which every kind of test is present, and fails."""

from tests.coverage_support import DEPLOY, load, shell, trace, user
from tests.evals_support import exchange, plant_runs, write_scenarios
from tests.support import findings_of
from tests.triggers_support import PDF_POSITIVES, keyword_skill, write_queries

SETTINGS = "[coverage]\nfail-under = 0.9\n"
BLOCKING = '[rules]\ngate-weakened = "error"\n'
QUERIES = "skills/pdf/evals/triggers.yaml"
TRACE = "skills/deploy/evals/traces/run.jsonl"
RESPONSE = "skills/notes/evals/outputs/march.md"
SCENARIOS = "scenarios/shop.yaml"
RUNS = "scenarios/recordings/shop.runs.jsonl"
CASES = "server/server-tests.yaml"
CRITERIA = "docs/criteria.yaml"

_NOTES = "# Notes\n\n## Output format\n\n```markdown\n## Summary\n## Rollout checklist\n```\n"
_CRITERIA = """\
skillguard_criteria: 1
criteria:
  - id: AC-1
    title: An empty basket cannot be paid for
    status: approved
    given: a basket with 0 items
    when: the user clicks "Pay"
    then: the page shows "Your basket is empty"
"""


def failing_repository(repo, settings=""):
    repo.write("skillguard.toml", SETTINGS + settings)
    keyword_skill(repo, "pdf", "merge, split")
    write_queries(repo, "pdf", PDF_POSITIVES)
    repo.skill("deploy", "Deploys the site. Use when asked to publish a release.", DEPLOY)
    repo.write(TRACE, trace(user("Deploy the site."), load(), shell("make build")))
    repo.skill("notes", "Writes rollout notes. Use when asked what a release changes.", _NOTES)
    repo.write(RESPONSE, "## Summary\nThe migration is safe.\n")
    repo.write("skills/Broken/SKILL.md", "No frontmatter.\n")
    write_scenarios(repo, "scenarios:\n- {name: hours, query: When, answer: Sunday}\n", SCENARIOS)
    plant_runs(repo.path, {"hours": [[exchange(day)] for day in ("Sunday", "No", "No")]}, SCENARIOS)
    repo.write(CASES, "version: 1\ncases:\n- {name: ping, tool: ping, expect: {text: pong}}\n")
    repo.write(CRITERIA, _CRITERIA)
    repo.commit()


def edit(repo, path, old, new):
    assert old in repo.read(path)
    repo.write(path, repo.read(path).replace(old, new))


def against_base(repo, *flags):
    return repo.report("check", "--base", "HEAD", *flags)


def said(report, rule):
    return [(f["path"], f["message"]) for f in findings_of(report, rule) if f.get("new", True)]


def changes(report):
    return [(c["change"], c["kind"], *c["names"]) for c in report["changes"]]
