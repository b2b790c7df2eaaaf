"""Faults that warn only where a maintainer is likely to mend them."""

import subprocess

from tests.support import findings_of


def write(repo, description="Fills in PDF forms. Use when given a form.", body="Fill it in.\n"):
    header = f"---\nname: forms\ndescription: {description}\n---\n"
    repo.write("skills/forms/SKILL.md", header + body)


def levels(report, rule):
    return [finding["severity"] for finding in findings_of(report, rule)]


def test_a_missing_occasion_warns_in_the_edit_that_drops_it_and_in_its_hook(repo):
    write(repo)
    repo.commit()
    write(repo, "Fills in PDF forms from a table.")
    assert levels(repo.report("check"), "description-no-when") == ["info"]
    assert levels(repo.report("check", "--base", "main"), "description-no-when") == ["warning"]
    repo.git("add", "-A")
    command = ["skillguard-hook", "descriptions", "skills/forms/SKILL.md"]
    hook = subprocess.run(command, cwd=repo.path, capture_output=True, text=True)
    assert "description-no-when" in hook.stdout


def test_the_dead_anchors_of_a_copied_website_warn_once(repo):
    write(repo, body="Read [the manual](references/manual.md), then [the end](#end).\n")
    links = "".join(f"See [part {n}](#part-{n}).\n" for n in range(21))
    repo.write("skills/forms/references/manual.md", f"# Manual\n\n{links}")
    found = levels(repo.report("lint"), "anchor-missing")
    assert (found.count("warning"), found.count("info")) == (2, 20)


def test_a_block_in_a_template_need_not_parse(repo):
    block = "```yaml\nname: a: b\n```\n"
    write(repo, body="Copy [this](references/template.md), as [that](references/guide.md) says.\n")
    for name in ("template", "guide"):
        repo.write(f"skills/forms/references/{name}.md", block)
    found = findings_of(repo.report("lint"), "data-block-invalid")
    assert {f["path"].rpartition("/")[2]: f["severity"] for f in found} == {
        "template.md": "info",
        "guide.md": "warning",
    }


def test_a_nested_script_blocks_only_in_a_skill_that_has_scripts(repo):
    write(repo, body="Run it:\n\n```bash\npython3 scripts/ci/route.py\n```\n")
    assert levels(repo.report("lint"), "path-missing") == ["warning"]
    repo.write("skills/forms/scripts/fill.py", "print()\n")
    assert levels(repo.report("lint"), "path-missing") == ["error"]
