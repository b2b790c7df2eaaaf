import subprocess
import sys

import pytest

from tests.hooks.test_commit import hook
from tests.support import findings_of, rules_in

SCRIPTS = "skills/pdf/scripts/"


def report_on(repo, files, body="Fill the form.\n"):
    repo.skill("pdf", body=body)
    for name, content in files.items():
        repo.write(SCRIPTS + name, content)
    return repo.report("lint")


def ours(report):
    return [rule for rule in rules_in(report) if rule.startswith(("script-", "path-in-"))]


@pytest.mark.parametrize(
    ("files", "rule"),
    [
        ({"a.mjs": 'import "./lib/b.mjs";'}, "script-import-missing"),
        ({"a.mjs": 'import "./b";', "b.js": ""}, "script-import-missing"),
        ({"a.js": 'require("./b");', "b.js": ""}, None),
        ({"a.ts": 'import "./b.js";\nimport type {C} from "c";', "b.ts": ""}, None),
        ({"a.js": 'require("sharp");\nrequire("node:fs");'}, "script-dependency-undeclared"),
        ({"a.js": 'require("sharp");', "package.json": {"dependencies": {"sharp": "1"}}}, None),
        ({"a.js": 'require("fs");', "package.json": {"type": "module"}}, "script-module-kind"),
        ({"a.cjs": 'require("fs");', "package.json": {"type": "module"}}, None),
        ({"a.py": "from .b import c"}, "script-import-missing"),
        ({"a.py": "import lib.b", "lib/b.py": ""}, None),
        ({"a.py": "import yaml, PIL", "requirements.txt": "PyYAML\nPillow"}, None),
        ({"a.py": "try:\n    import yaml\nexcept ImportError:\n    yaml = None"}, None),
        ({"hooks/a.py": "def f(a: int | None): ..."}, "script-not-portable"),
        ({"a.py": "def f(a: int | None): ..."}, None),
        ({"a.py": '"""Needs Python 3.10."""\ndef f(a: int | None): ...'}, None),
        ({"a.py": 'open("/home/mira/forms.csv")'}, "path-in-home"),
        ({"a.py": b"# coding: latin-1\nprint('\xe9')\n"}, None),
        (
            {"a.sh": 'HERE="$(cd "$(dirname "$0")" && pwd)"\n. "$HERE/b.sh"'},
            "script-import-missing",
        ),
        ({"a.sh": 'HERE="$(cd "$(dirname "$0")/.." && pwd)"\n. "$HERE/b.sh"'}, None),
        ({"a.sh": '"$(dirname "$0")/b.sh"', "b.sh": "ls"}, "script-not-executable"),
        ({"a.sh": "#!/bin/sh\nnames=(a b)"}, "script-interpreter"),
        ({"a.sh": "\ufeff#!/bin/sh\nls"}, "script-interpreter"),
        ({"a.sh": "set -e\nn=0\n((n++)) || true"}, None),
        ({"templates/a.py": "def {{name}}():"}, None),
    ],
)
def test_scripts(repo, files, rule):
    assert ours(report_on(repo, files)) == ([rule] if rule else [])


@pytest.mark.parametrize(("body", "severity"), [("Run `a.py`.", "error"), ("Go.", "warning")])
def test_only_a_script_that_is_named_blocks(repo, body, severity):
    [finding] = findings_of(report_on(repo, {"a.py": "def f(:"}, body), "script-syntax")
    assert finding["severity"] == severity


def test_a_package_is_asked_for_once(repo):
    report = report_on(repo, {"a.py": "import lxml", "b.py": "import lxml"})
    assert len(findings_of(report, "script-dependency-undeclared")) == 1


def test_a_file_that_cannot_be_read_is_one_finding(repo):
    files = {"a.py": "#" * 5_000_000, "b.sh": b"\xff\x00\xfa", "c.py": "import lxml"}
    report = report_on(repo, files)
    assert [f["path"][-4:] for f in findings_of(report, "file-invalid")] == ["a.py", "b.sh"]
    assert ours(report) == ["script-dependency-undeclared"]


def test_the_report_says_which_scripts_were_checked(repo):
    report_on(repo, {"a.py": "print(1)", "b.js": "const a = 1 +* 2;"})
    report = repo.report("check")
    assert [e["path"] for e in report["inventory"] if e["kind"] == "script"] == [SCRIPTS + "a.py"]
    assert SCRIPTS + "b.js" in str(report["not_tested"])


def test_line_ends_are_those_that_git_stores(repo):
    assert ours(report_on(repo, {"a.sh": "#!/bin/sh\r\nls\r\n"})) == ["script-line-ends"]
    repo.git("config", "core.autocrlf", "true")
    repo.commit()
    assert ours(repo.report("lint")) == []


def test_the_run_bit_is_the_one_that_git_stores(repo):
    report_on(repo, {"a.sh": "#!/bin/sh\nls\n"}, "Run `./scripts/a.sh`.")
    repo.git("config", "core.fileMode", "false")
    (repo.path / SCRIPTS / "a.sh").chmod(0o755)
    repo.commit()
    assert ours(repo.report("lint")) == ["script-not-executable"]
    repo.git("update-index", "--chmod=+x", SCRIPTS + "a.sh")
    assert ours(repo.report("lint")) == []


def test_an_old_fault_is_not_new(repo):
    report_on(repo, {"a.py": "import lxml"})
    repo.commit()
    repo.write(SCRIPTS + "a.py", "import docx\nimport lxml")
    found = findings_of(repo.report("check", "--base", "HEAD"), "script-dependency-undeclared")
    assert [finding["message"][:6] for finding in found if finding["new"]] == ["`docx`"]


@pytest.mark.parametrize("name", ["all", "scripts"])
def test_the_hook_blames_a_commit_for_what_it_breaks_elsewhere(repo, name):
    parser = 'import argparse\np = argparse.ArgumentParser()\np.add_argument("--{}")\n'
    repo.write("kit/.claude-plugin/plugin.json", {"name": "kit"})
    repo.write("kit/commands/go.md", "Run `python3 ${CLAUDE_PLUGIN_ROOT}/scripts/go.py --to a`.")
    repo.write("kit/scripts/go.py", parser.format("to"))
    repo.write("kit/scripts/show.mjs", 'import "./rows.mjs";')
    repo.write("kit/scripts/rows.mjs", "")
    repo.commit()
    repo.write("kit/scripts/go.py", parser.format("out"))
    repo.git("rm", "kit/scripts/rows.mjs")
    output = hook(repo, name)[1]
    assert "script-flag-unknown" in output
    assert "script-import-missing" in output


def test_a_second_run_needs_no_parser_and_says_the_same(repo):
    first = report_on(repo, {"a.sh": "set -e\nn=0\n((n++))\n", "b.py": "import lxml"})
    assert repo.report("lint") == first
    code = (
        "import sys; from skillguard.cli.hook import main; main(['scripts', sys.argv[1]]);"
        "sys.exit(any('scripts.read' in name or 'tree_sitter' in name for name in sys.modules))"
    )
    command = [sys.executable, "-c", code, SCRIPTS + "a.sh"]
    done = subprocess.run(command, cwd=repo.path, capture_output=True, text=True)
    assert (done.returncode, "script-stops-early" in done.stdout) == (0, True)


def test_a_suffix_in_capitals_is_still_a_script(repo):
    assert ours(report_on(repo, {"FILL.PY": "def f(:\n"})) == ["script-syntax"]


def test_a_script_that_git_lfs_holds_is_named(repo):
    pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"
    (finding,) = findings_of(report_on(repo, {"a.sh": pointer}), "file-invalid")
    assert "Git LFS pointer" in finding["message"]


@pytest.mark.parametrize(("body", "found"), [("Copy the parts.", 0), ("Run `bun code/a.ts`.", 1)])
def test_components_for_the_users_project_need_not_declare_packages(repo, body, found):
    repo.skill("pdf", body=body)
    repo.write("skills/pdf/code/a.ts", 'import { cva } from "class-variance-authority";\n')
    assert len(findings_of(repo.report("lint"), "script-dependency-undeclared")) == found
