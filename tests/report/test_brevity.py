"""The terminal and the comment show what matters, and stop."""

from tests.features.tasks.support import add_tasks
from tests.support import BODY


def test_without_test_data_there_is_no_table_and_one_gap(repo):
    for name in ("pdf", "csv", "svg", "wav"):
        repo.skill(name, f"Converts {name} files. Use when the user has a {name} file.")
    lines = repo.run("check").stdout.splitlines()
    assert [line for line in lines if "GO" in line] == lines[-1:]
    assert [line for line in lines if line.startswith("  - ")] == [
        "  - 4 skills have no recorded runs, no recorded responses, no labelled queries: "
        "`skillguard test`"
    ]
    assert lines[-2] == "Next: run `skillguard test`."
    assert "| Skill |" not in repo.run("check", "--format", "markdown").stdout
    assert repo.run("check", "--verbose").stdout.count("4 skills have") == 3


def test_the_comment_folds_the_gaps_of_untouched_skills(repo):
    repo.skill("pdf")
    repo.skill("csv", "Sums spreadsheet columns. Use when the user has a table to total.")
    repo.commit()
    repo.write("README.md", "Hello.\n")
    comment = repo.run("check", "--base", "HEAD", "--format", "markdown").stdout
    shown, _, folded = comment.partition("<details>")
    assert "Rests on static checks alone" in shown
    assert ("Not tested" in shown, "2 skills have no labelled queries" in folded) == (False, True)
    repo.skill("pdf", body=BODY + "\nClose the file.\n")
    shown = repo.run("check", "--base", "HEAD", "--format", "markdown").stdout
    assert "no labelled queries (`pdf`)" in shown.partition("<details>")[0]


def test_errors_stand_nearest_the_verdict_with_one_next_step(repo):
    repo.write("skills/a/SKILL.md", '---\nname: a\ndescription: ""\n---\n' + BODY)
    repo.skill("b", body=BODY + "\nTurn the page.\n" * 300)
    shown = repo.run("lint").stdout
    assert shown.rindex(": warning:") < shown.index(": error:")
    assert shown.count("Next:") == 1
    assert shown.splitlines()[-2].startswith("Next: mend skills/a/SKILL.md:3.")


def test_the_next_step_is_the_automatic_fix_where_there_is_one(repo):
    repo.skill("pdf", body=BODY + "\nSee [forms](FORMS.md).\n")
    repo.write("skills/pdf/forms.md", "# Forms\n")
    assert "Next: `skillguard lint --fix` mends at least 1 error." in repo.run("check").stdout
    assert repo.run("lint", "--fix").status == 0


def test_unrecorded_tasks_are_pressed_only_on_a_change_that_touches_them(repo):
    add_tasks(repo, count=1)
    repo.commit()
    repo.write("README.md", "Hello.\n")
    assert "skillguard test" not in repo.run("check", "--base", "HEAD").stdout
    assert "tasks with no recorded run" in repo.run("check", "--base", "HEAD", "--verbose").stdout
    add_tasks(repo, count=2)
    assert "tasks with no recorded run" in repo.run("check", "--base", "HEAD").stdout
