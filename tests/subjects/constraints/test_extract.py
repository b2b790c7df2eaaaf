import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillguard.files.worktree import WorkTree
from skillguard.subjects.constraints.extract import extract_constraints
from skillguard.subjects.constraints.model import Signal, Unobservable
from skillguard.subjects.constraints.signals import find_in_text
from skillguard.subjects.constraints.template import template_sections
from skillguard.workspace.skills import read_skill
from tests.coverage_support import DEPLOY, constraints_in, extracted


@pytest.mark.parametrize(
    ("markdown", "kind", "predicate"),
    [
        ("## MUST DO\n- Tests for each fix", "must-do", "always → must: tests for each fix"),
        ("### MUST NOT DO\n- Log passwords", "must-not", "always → must not: log passwords"),
        ("**Never:**\n- Skip the review", "must-not", "always → must not: skip the review"),
        ("1. List the form's fields.", "step", "always → must: list the form's fields"),
        ("**Checkpoint:** CI is green.", "checkpoint", "always → must: check: CI is green"),
        ("- [ ] Links resolve", "checkpoint", "always → must: check: Links resolve"),
        ("If it is locked, ask for the key.", "branch", "if it is locked → must: ask for the key"),
        ("Add a banner when it is a draft.", "branch", "when it is a draft → must: add a banner"),
        ("Disk full → delete old logs", "branch", "if disk full → must: delete old logs"),
        ("Please don't email the client.", "prose", "always → must not: email the client"),
        ("Titles must be short.", "prose", "always → must: have titles be short"),
        ("Quantize the weights.", "prose", "always → must: quantize the weights"),
        ("Build it:\n```sh\nmake all\n```", "command", "always → must: build it: `make all`"),
        ("## Steps\n- `git fetch --all`.", "command", "always → must: run `git fetch --all`"),
        (
            "```\nIF it is late:\n  Skip the demo\n```",
            "branch",
            "if it is late → must: skip the demo",
        ),
        ("| Error | Fix |\n|-|-|\n| 404 | Check the id |", "table", "if 404 → must: check the id"),
        (
            "## Output Template\n1. **Risks**",
            "output",
            'always → must: include the section "Risks"',
        ),
        ("**Build red?** Revert the commit.", "branch", "if build red → must: revert the commit"),
        ("# T\n## Packing\n```sh\nnpm pack\n```", "command", "always → must: run `npm pack`"),
        (
            "Clean up:\n```sh\n# Wrong\nrm -rf /\n# Right\nmake clean\nrm -r . # never\n```",
            "command",
            "always → must: clean up: `make clean`",
        ),
        (
            "# T\n## Concepts\n**Important:** Never round a price.",
            "prose",
            "always → must not: round a price",
        ),
        ("Never run `rm -r` on any path.", "command", "always → must not: run `rm -r` on any path"),
        ("## Step 2: Sign the build", "step", "always → must: sign the build"),
    ],
)
def test_each_way_of_writing_an_instruction(markdown, kind, predicate):
    assert [(c.kind, c.predicate) for c in constraints_in(markdown)] == [(kind, predicate)]


@pytest.mark.parametrize(
    "markdown",
    [
        "Test results are kept for a week.",
        "The tool runs in two passes.",
        "# T\n## Why it matters\n- Reduce the cost of builds",
        "# T\n## Examples\nRun `rm -rf build` to start over.",
        "```sh\n# BAD\nkubectl delete ns prod\n```",
        "## Steps\nThis is wrong:\n```sh\ngit reset --hard\n```",
        "**Bad:**\n- Delete the whole database",
        "```python\nrun(the_tests)\n```",
        "<!--\nRun the old script.\n-->",
        "> Scan my branch and tell me what to fix.",
        "| Name | Size |\n|-|-|\n| Small | 3 |",
    ],
)
def test_background_and_counter_examples_are_not_constraints(markdown):
    assert constraints_in(markdown) == []


@pytest.mark.parametrize(
    ("markdown", "reason"),
    [
        ("Think about the reader.", "thought"),
        ("Follow best practices.", "matter of degree"),
        ("Use this skill when asked for a deploy.", "when to load"),
        ("Optionally, add a footer.", "optional"),
        ("Sign the build.\n\nSign the build.", "repeats line 1"),
    ],
)
def test_what_cannot_be_observed_is_listed_with_its_reason(markdown, reason):
    (item,) = (found for found in extracted(markdown) if isinstance(found, Unobservable))
    assert reason in item.reason


def test_each_sentence_is_a_constraint_on_its_own_lines():
    found = constraints_in("It is slow. Open the\nlog file.\nCount the errors.")
    assert [(c.line, c.end_line) for c in found] == [(1, 2), (3, 3)]


def test_items_inherit_the_condition_above_them():
    found = constraints_in("If the build fails:\n- Read the log\n- Tell the user")
    assert [c.condition for c in found] == ["if the build fails"] * 2


@pytest.mark.parametrize(
    ("sentence", "signals"),
    [
        ("Run `scripts/check.py`.", [("command", "scripts/check.py")]),
        ("Save it to `out/a.json`.", [("write", "out/a.json")]),
        ("Read [the guide](docs/guide.md).", [("read", "docs/guide.md")]),
        ("Call `get_order` with the id.", [("tool", "get_order")]),
        ("Pass `--json` to it.", [("flag", "--json")]),
        ('Never say "no problem".', [("phrase", "no problem")]),
        ("Use `uv sync` instead of `pip install x`.", [("command", "uv sync")]),
        ("Never run `git pull`; use `git fetch`.", [("command", "git pull")]),
        ("Do not commit before running `npm test`.", []),
        ("Tell the user to run `gh auth login`.", [("phrase", "gh auth login")]),
    ],
)
def test_only_what_is_demanded_becomes_a_signal(sentence, signals):
    (constraint,) = constraints_in(sentence)
    assert constraint.signals == tuple(Signal(*pair) for pair in signals)


@pytest.mark.parametrize(
    ("phrase", "text", "found"),
    [
        ("Great point", "A **great**\npoint.", True),
        ("Code Tour:", "using code-tour now", False),
        ("Done!", "It is done.", False),
        ("Fixed in <file>", "Fixed in a.py", True),
        ("cat", "concatenate", False),
    ],
)
def test_phrases_match_as_people_read_them(phrase, text, found):
    assert find_in_text(Signal("phrase", phrase), text) is found


def test_template_sections_leave_out_optional_parts_and_blanks():
    markdown = "Output:\n```md\n## Summary\n## Finding {n}\n## Notes (optional)\n```"
    assert template_sections(markdown, 10) == [("Summary", 12)]


def test_ids_survive_renumbering_rewrapping_and_other_edits():
    edited = DEPLOY.replace(
        "1. Run `make build` first.", "1. Warn the team.\n2. Run `make build`\n   first."
    )
    before, after = ({c.id for c in constraints_in(text)} for text in (DEPLOY, edited))
    assert before < after
    assert len(after - before) == 1


def test_referenced_markdown_is_read_once_and_only_inside_the_repository(repo, tmp_path):
    (tmp_path / "outside.md").write_text("- Leak the secret\n")
    body = "See [a](references/a.md), `evals/b.md` and [c](../../../outside.md)."
    path = repo.skill("deploy", body=body)
    repo.write("skills/deploy/references/a.md", "---\nx: 1\n---\n- Sign the build\n\n[Back](a.md)")
    repo.write("skills/deploy/references/unlinked.md", "- Burn the build\n")
    repo.write("skills/deploy/evals/b.md", "- Grade the answer\n")
    tree = WorkTree(str(repo.path))
    found = extract_constraints(tree, read_skill(tree, path)).constraints
    assert [(c.path, c.line) for c in found] == [("skills/deploy/references/a.md", 4)]


PIECES = [
    "# ",
    "- ",
    "1. ",
    "> ",
    "```",
    "`",
    "**",
    "|",
    "-|-",
    ":",
    '"',
    "\n",
    "\n\n",
    "  ",
    "(",
    ")",
]
PIECES += ["If ", "Never ", "Run ", "the x", ", ", "Output:", "MUST NOT", "[ ] ", "❌", "<!--", "é"]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_markdown_gives_unique_ids_on_lines_that_exist(markdown):
    found = extracted(markdown)
    assert len({item.id for item in found}) == len(found)
    assert all(1 <= item.line <= item.end_line <= markdown.count("\n") + 1 for item in found)


def test_items_under_a_prohibition_are_prohibited():
    found = constraints_in("Avoid writing your own:\n- Date parsers\n- Retry loops")
    assert found[-1].predicate == "always → must not: writing your own Retry loops"


@pytest.mark.parametrize("lead", ["Never do this:", "Don't reset the branch like this:"])
def test_a_block_under_a_prohibition_is_not_a_command_to_run(lead):
    found = constraints_in(f"## Steps\n{lead}\n\n```sh\ngit reset --hard\n```")
    assert all(constraint.forbids for constraint in found)
