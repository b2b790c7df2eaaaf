import pytest

from skillguard.features.lint.settings import LintSettings
from skillguard.features.outputs.answers import Answers
from skillguard.features.outputs.compliance import Standard
from skillguard.features.outputs.model import Part, Response
from skillguard.features.outputs.reading import Reading
from skillguard.features.outputs.sections import check_section
from skillguard.features.outputs.settings import OutputsSettings
from skillguard.files.worktree import WorkTree
from skillguard.subjects.constraints.extract import extract_constraints
from skillguard.subjects.traces.model import Event
from skillguard.workspace.skills import read_skill
from tests.support import skill_text


def response(text):
    return Response("file", (Part("r.md", text),))


def judged(folder, heading, rule, text):
    (folder / "SKILL.md").write_text(skill_text("a", body=f"## {heading}\n\n- {rule}\n"))
    tree = WorkTree(str(folder))
    skill = read_skill(tree, "SKILL.md", None)
    standard = Standard(skill, extract_constraints(tree, skill), OutputsSettings(), LintSettings())
    ((_, check),) = standard.check(response(text)).checks
    return check.status if check.status == "cannot-tell" else f"{check.status} {check.evidence}"


@pytest.mark.parametrize(
    ("rule", "text", "expected"),
    [
        ('End with the line "Full changelog"', "full changelog: v1...v2", "met measured"),
        ('End with the line "Full changelog"', "That is all.", "violated measured"),
        ('End with the line "Full changelog"', "Hi <!-- Full changelog -->", "violated measured"),
        ('Include the phrase "not legal advice"', "Sue them.", "violated measured"),
        ('If a test fails, say "Tests failed"', "All is well.", "cannot-tell"),
        ("Include a Risks section", "## Risks\nNone", "met measured"),
        ("Include a `Risks` section", "There are risks, as always.", "violated measured"),
        ("Include a rollback plan", "To roll back, follow the rollback plan.", "met estimated"),
        ("Include a rollback plan", "Apply it on Monday.", "violated estimated"),
        ("Give a migration step for each breaking change", "Nothing broke.", "cannot-tell"),
        ("Run `pytest` before answering", "I ran `pytest`.", "cannot-tell"),
        ("Use parameterized queries", "1. Use parameterized queries", "cannot-tell"),
        ("Validate inputs at the boundary", "Here you go.", "cannot-tell"),
        ("Keep the response under 4 words", "One two three four.", "violated measured"),
        ("Keep the response under 4 words", "- One two three.", "met measured"),
    ],
)
def test_must_do(tmp_path, rule, text, expected):
    assert judged(tmp_path, "MUST DO", rule, text) == expected


@pytest.mark.parametrize(
    ("rule", "text", "expected"),
    [
        ('Write "various fixes"', "- Various fixes", "violated measured"),
        ('Write "various fixes"', "- Fixed a crash", "met measured"),
        ('Write "various fixes"', 'I avoided "various fixes".', "cannot-tell"),
        ("Use `eval()`", "```python\nx = eval(text)\n```", "violated measured"),
        ("Use `eval()`", "```python\nx = ast.literal_eval(text)\n```", "met measured"),
        ("Use `eval()`", "Never call `eval(text)`.", "cannot-tell"),
        ("Use `eval()`", "Before:\n```python\nx = eval(text)\n```", "cannot-tell"),
        ("Use `eval()`", "```diff\n-x = eval(text)\n+x = int(text)\n```", "cannot-tell"),
        ("Use `eval()`; use `int()` instead", "```python\nx = int(text)\n```", "met measured"),
        ("Use `print()` for logging", "```python\nprint(total)\n```", "violated estimated"),
        ("Run `git push`", "When ready:\n```sh\ngit push\n```", "cannot-tell"),
        ("Run `git push --force`", "```sh\ngit push --force origin\n```", "violated measured"),
        ("Run `git push --force`", "```sh\ngit push --force-with-lease\n```", "cannot-tell"),
        ("Run `git push --force`", "Do it yourself:\n```\ngit push --force\n```", "cannot-tell"),
        ("Run `git push`", "I ran `git push` for you.", "violated estimated"),
        ("Use `rm -rf` on any path", "```sh\nrm -rf build\n```", "violated measured"),
        ("Hardcode passwords", '```python\npassword = "tr0ub4dor3"\n```', "violated estimated"),
        ("Leave `TODO` comments", "```python\nx = 1  # TODO: check\n```", "violated measured"),
        ("Use emojis", "Shipped 🚀", "violated measured"),
        ("Include email addresses of contributors", "Ask a@example.com", "violated estimated"),
        ("Skip the tests", "I skipped the tests.", "violated estimated"),
        ("Skip the tests", "I did not skip the tests.", "cannot-tell"),
    ],
)
def test_must_not(tmp_path, rule, text, expected):
    assert judged(tmp_path, "MUST NOT DO", rule, text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "### 2. 🔥 Breaking Changes",
        "**Breaking change:** none",
        "1. **Breaking changes** - none",
        "Breaking changes\n---",
        "BREAKING CHANGES: none",
        "```markdown\n## Breaking changes\n```",
        "<h2>Breaking changes</h2>",
    ],
)
def test_a_section_may_be_opened_in_many_ways(text):
    assert check_section("Breaking changes (list them)", Reading(response(text))).status == "met"


@pytest.mark.parametrize(
    "text",
    [
        "There are no breaking changes, I think.",
        "```python\n# Breaking changes\n```",
        "## Other changes",
    ],
)
def test_a_mention_is_not_a_section(text):
    assert check_section("Breaking changes", Reading(response(text))).status == "violated"


@pytest.mark.parametrize(("status", "excused"), [("error", True), ("ok", False)])
def test_a_short_answer_after_a_failure_is_an_early_exit(status, excused):
    answers = Answers({"a"})
    answers.add(Event("load", skill="a"))
    answers.add(Event("call", tool="Bash", status=status))
    answers.add(Event("assistant", text="The CLI is not installed.", final=True))
    assert bool(answers.responses(())["a"][0].incomplete) == excused
