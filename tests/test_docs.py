import re
import shlex
import subprocess
import sys

import pytest

from skillguard.text.markdown import code_spans, scan, without_code_spans
from tests.support import PROJECT, run_cli

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", ["README.md", "docs/tasks.md"])
def test_the_report_that_is_quoted_is_the_real_one(page):
    fences = scan((PROJECT / page).read_text(encoding="utf-8")).fences
    quoted = next(fence.code for fence in fences if fence.info == "text")
    assert "Helps:" in quoted
    assert quoted in run_cli("check", PROJECT / "examples").stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    prose = without_code_spans(scan(page.read_text(encoding="utf-8")).prose)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            titles = (heading.text.lower() for heading in scan(target.read_text("utf-8")).headings)
            assert anchor in {re.sub(r"[^\w -]", "", t).replace(" ", "-") for t in titles}, anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_that_are_shown_have_their_flags(page):
    outline = scan(page.read_text(encoding="utf-8"))
    lines = [span[2] for span in code_spans(outline.prose)]
    lines += [line.lstrip("$ ") for fence in outline.fences for line in fence.code.split("\n")]
    for line in {line.partition("  #")[0] for line in lines if line.startswith("skillguard ")}:
        words = shlex.split(line.rstrip("\\"))[1:]
        flags = [word for word in words if word.startswith("--")]
        if flags:
            command = words[:2] if words[0] in ("server", "criteria") else words[:1]
            usage = run_cli(*command, "--help").stdout
            assert [flag for flag in flags if flag not in usage] == [], line


def test_the_recipe_for_a_feature_is_one_folder_and_one_line(repo, tmp_path):
    for fence in scan((PROJECT / "docs/architecture.md").read_text(encoding="utf-8")).fences:
        if fence.code.startswith("# features/"):
            path = tmp_path / fence.code.split()[1]
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(fence.code, encoding="utf-8")
    program = (
        "import sys, skillguard.features as f\n"
        f"f.__path__.append({str(tmp_path / 'features')!r}); f.FEATURES += ('licences',)\n"
        "from skillguard.cli.main import main; sys.exit(main())"
    )
    repo.skill("pdf")
    repo.write("skills/pdf/LICENSE", "MIT")
    repo.commit()
    repo.git("rm", "skills/pdf/LICENSE")
    command = [sys.executable, "-c", program, "check", "--base=HEAD", "--format=markdown"]
    done = subprocess.run(command, cwd=repo.path, capture_output=True, encoding="utf-8")
    assert ("1 new warning" in done.stdout, "it ships no licence" in done.stdout) == (True, True)
