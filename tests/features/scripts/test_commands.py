import shlex
import subprocess
import sys

import pytest

from tests.support import findings_of

TOOL = """\
#!/usr/bin/env python3
import argparse

parser = argparse.ArgumentParser()
parser.add_argument("-v", "--verbose", action="store_true")
commands = parser.add_subparsers()
fill = commands.add_parser("fill", aliases=["f"])
fill.add_argument("form")
fill.add_argument("--values", required=True)
look = fill.add_argument_group("look")
look.add_argument("--paper", choices=["a4", "letter"])
look.add_argument("--flat", action=argparse.BooleanOptionalAction)
show = commands.add_parser("show")
show.add_argument("part", choices=["fields", "pages"])
show.add_argument("--only", nargs="+")
parser.parse_args()
"""


def said(repo, body, name="tool.py", code=TOOL, under="skills"):
    repo.skill("pdf", body=body + "\n", under=under)
    repo.write(f"{under}/pdf/scripts/{name}", code)
    findings = repo.report("lint")["findings"]
    return [f["message"] for f in findings if f["rule"].startswith(("script-", "path-in-", "here"))]


def block(command):
    return f"```bash\n{command}\n```"


@pytest.mark.parametrize(
    "command",
    [
        """python3 -c "import json; print(json.dumps(os.sep))" """,
        """python3 -c "import json, os; print(json.dumps(os.sep))" """,
        """python3 -c 'import os\nfor time in "ab": print(time.upper())' """,
        'echo "https://example.com/?q=forms""',
        'echo "a" ""\nNAME=""',
        'echo "one\ntwo "a""',
        'echo "$(echo "a")" # a 5" form',
    ],
)
def test_a_command_is_reported_if_it_fails(repo, command):
    fails = subprocess.run(["bash", "-c", command], capture_output=True).returncode
    assert len(said(repo, block(command))) == bool(fails)


@pytest.mark.parametrize(
    "words",
    [
        "-v fill a.pdf --values=v.csv --paper a4 --no-flat",
        "f a.pdf --val 'a --b'",
        "show fields --only a b",
        "show --help",
        "fill a.pdf --values v.csv --verbose",
        "--paper a4 fill a.pdf --values v.csv",
        "fill a.pdf --values v.csv --paper legal",
        "fill a.pdf",
        "show forms",
        "show fields --values v.csv",
        "sign a.pdf",
    ],
)
def test_agrees_with_argparse(repo, words):
    found = said(repo, block(f"python3 scripts/tool.py {words}"))
    command = [sys.executable, "-c", TOOL, *shlex.split(words)]
    assert bool(found) == bool(subprocess.run(command, capture_output=True).returncode)


@pytest.mark.parametrize(
    "body",
    [
        block("python3 scripts/tool.py <command> [--paper a4]"),
        block("python3 scripts/tool.py fill a.pdf [options]"),
        block("python3 scripts/tool.py fill <the form> --values <file> --paper <size>"),
        block("python3 scripts/tool.py show fields | jq --raw-output .  # --not-ours"),
        "Use `python3 scripts/tool.py fill a.pdf` for forms.",
        "Never run `python3 scripts/tool.py --force`.",
        "The work is done by `scripts/tool.py`.",
        "```\nscripts/tool.py   - fills forms\n```",
        block("chmod +x scripts/tool.py\n./scripts/tool.py show fields"),
        "Paths look like `/Users/mira/forms`, or `/home/user/forms`, or https://a.test/home/mira/b.",
        block("cat > run.sh <<'END'\n$(date)\nEND"),
    ],
)
def test_leaves_alone(repo, body):
    assert said(repo, body) == []


def test_a_flag_on_a_continued_line_has_its_own_place(repo):
    said(repo, block('python3 "${CLAUDE_SKILL_DIR}/scripts/tool.py" fill a.pdf \\\n  --papre a4'))
    [finding] = findings_of(repo.report("lint"), "script-flag-unknown")
    assert repo.read(finding["path"]).split("\n")[finding["line"] - 1] == "  --papre a4"
    assert "--paper" in finding["help"]


@pytest.mark.parametrize(
    "change", ["parser.parse_known_args()", "extend(parser)\ndef extend(p): ..."]
)
def test_a_parser_that_is_not_plain_is_not_followed(repo, change):
    code = TOOL.replace("parser.parse_args()", change)
    assert said(repo, block("python3 scripts/tool.py sign a.pdf"), code=code) == []


@pytest.mark.parametrize(
    ("program", "name", "code"),
    [
        (
            "bash",
            "t.sh",
            'case "$1" in\n  --dry-run) ls ;;\n  *) echo "Unknown"; exit 2 ;;\nesac\n',
        ),
        ("node", "t.js", "console.log(process.argv[2] === '--dry-run');\n"),
    ],
)
def test_flags_of_other_languages(repo, program, name, code):
    found = said(repo, block(f"{program} scripts/{name} --dry-run --force"), name, code)
    assert found == [f"`{name}` does not take `--force`"]


@pytest.mark.parametrize(("under", "count"), [("skills", 1), (".claude/skills", 0)])
def test_a_path_from_the_root_suits_only_a_projects_own_skill(repo, under, count):
    body = block(f"python3 {under}/pdf/scripts/tool.py show fields")
    assert len(said(repo, body, under=under)) == count


def test_a_plugins_command_needs_the_plugins_root(repo):
    repo.write("kit/.claude-plugin/plugin.json", {"name": "kit"})
    repo.write("kit/scripts/stamp.sh", "date\n")
    repo.write("kit/commands/go.md", "Run `bash scripts/stamp.sh`.\n")
    [finding] = findings_of(repo.report("lint"), "script-path-not-installed")
    assert "${CLAUDE_PLUGIN_ROOT}/scripts/stamp.sh" in finding["help"]
    repo.write("kit/commands/go.md", 'Run `bash "${CLAUDE_PLUGIN_ROOT}"/scripts/stamp.sh`.\n')
    assert not findings_of(repo.report("lint"), "script-path-not-installed")


def test_sh_is_not_bash(repo):
    [message] = said(repo, block("sh scripts/t.sh"), "t.sh", "#!/bin/bash\n[[ -f a ]]\n")
    assert "needs bash" in message
