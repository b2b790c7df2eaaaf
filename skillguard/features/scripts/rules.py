"""The rules for bundled scripts and documented commands."""

from skillguard.core.finding import Rule

SYNTAX = Rule(
    "script-syntax",
    "error",
    "scripts",
    "A bundled script cannot be parsed",
    "It fails each time it is run. It blocks when the fault is certain and a page, hook or server "
    "names the script, and otherwise warns. Syntax that the parser may not know is listed as not "
    "tested. A documented command warns only for a doubled quote at its end.",
    "Correct the syntax.",
    bad="def scale(grams:\n    return grams * 2",
    good="def scale(grams):\n    return grams * 2",
)
LINE_ENDS = Rule(
    "script-line-ends",
    "error",
    "scripts",
    "A script is stored with CRLF line ends",
    "Linux and macOS read the carriage return as part of the interpreter's name, and of each "
    "command. It blocks for a shell script that a page, hook or server names.",
    "Save it with LF, and add `*.sh text eol=lf` to `.gitattributes`.",
    bad="#!/bin/sh\\r\\n",
    good="#!/bin/sh\\n",
    minutes=1,
)
NOT_EXECUTABLE = Rule(
    "script-not-executable",
    "warning",
    "scripts",
    "A script is run directly, but git stores it without the run bit",
    "The command ends in `Permission denied` in every install.",
    "Run `chmod +x` on it (on Windows, `git add --chmod=+x`), or name its interpreter.",
    bad="```bash\n./scripts/fill.py form.pdf\n```",
    good="```bash\npython3 scripts/fill.py form.pdf\n```",
    minutes=1,
)
INTERPRETER = Rule(
    "script-interpreter",
    "warning",
    "scripts",
    "A script is started by a program that cannot run it",
    "Without a usable `#!` line the shell reads it. `sh` is not bash on Debian, Ubuntu or Alpine.",
    "Name the right interpreter, in the command and in the script's first line.",
    bad="```bash\nbash scripts/fill.py form.pdf\n```",
    good="```bash\npython3 scripts/fill.py form.pdf\n```",
    minutes=1,
)
MISSING_IMPORT = Rule(
    "script-import-missing",
    "warning",
    "scripts",
    "A script imports or runs a local file or name that is not shipped",
    "It stops at that line. Often the file is on the author's disk, and git ignores it.",
    "Commit the file inside the skill or plugin, or correct the import.",
    bad="from layout import colums",
    good="from layout import columns",
)
UNDECLARED = Rule(
    "script-dependency-undeclared",
    "warning",
    "scripts",
    "A script imports a package that nothing declares or mentions",
    "It fails on a clean machine, and the model has to guess what to install.",
    "Name the package in SKILL.md, in inline script metadata, or in a requirements or package "
    "file. If it is your own module, commit it.",
    bad="import openpyxl",
    good='# /// script\n# dependencies = ["openpyxl"]\n# ///\nimport openpyxl',
    minutes=2,
)
UNDEFINED_NAME = Rule(
    "script-name-undefined",
    "warning",
    "scripts",
    "A Python script uses a name that it never imports or defines",
    "It raises NameError on reaching that line. In a page's `python -c`, only modules of the "
    "standard library count.",
    "Add the import, or correct the name.",
    bad="import json\n\nprint(json.load(sys.stdin))",
    good="import json\nimport sys\n\nprint(json.load(sys.stdin))",
    minutes=1,
)
MODULE_KIND = Rule(
    "script-module-kind",
    "warning",
    "scripts",
    "An ES module uses `require` or `__dirname`",
    'Node.js loads `.mjs` files, and `.js` files under `"type": "module"`, without them.',
    "Rename the file to `.cjs`, or use `import` and `import.meta`.",
    bad='const fs = require("fs");',
    good='import fs from "fs";',
)
STOPS_EARLY = Rule(
    "script-stops-early",
    "warning",
    "scripts",
    "A counter ends a shell script that runs under `set -e`",
    "`((n++))` fails when n is 0. From bash 4.1 on, the script then stops without a message.",
    "Write `n=$((n + 1))`.",
    bad="set -e\ncount=0\n((count++))",
    good="set -e\ncount=0\ncount=$((count + 1))",
    minutes=1,
)
NOT_PORTABLE = Rule(
    "script-not-portable",
    "warning",
    "scripts",
    "A script works on only one of Linux and macOS, and does not say so",
    "macOS comes with bash 3.2, Python 3.9, and BSD's grep and sed.",
    "Use a form that both have, or test for the system in the script.",
    bad="grep -oP 'id=\\d+' \"$1\"",
    good="grep -oE 'id=[0-9]+' \"$1\"",
)
HOOK_STATUS = Rule(
    "script-hook-status",
    "warning",
    "scripts",
    "A hook's script exits with 1 where it means to block",
    "Claude Code blocks on the status 2 alone. After any other, the action goes ahead.",
    "Exit with 2, and give the reason on standard error.",
    bad='echo "Blocked: no force pushes" >&2\nexit 1',
    good='echo "Blocked: no force pushes" >&2\nexit 2',
    minutes=1,
)
UNKNOWN_FLAG = Rule(
    "script-flag-unknown",
    "warning",
    "scripts",
    "A documented command passes a flag that its script does not take",
    "The command fails as written, or the flag does nothing.",
    "Correct the command, or add the flag to the script.",
    bad="```bash\npython3 scripts/fill.py form.pdf --output done.pdf\n```",
    good="```bash\npython3 scripts/fill.py form.pdf --out done.pdf\n```",
    minutes=2,
)
BAD_ARGUMENT = Rule(
    "script-argument-invalid",
    "warning",
    "scripts",
    "A documented command has an unknown subcommand or choice, or lacks a required flag",
    "The script's parser refuses the command as written.",
    "Correct the command, or the script's parser.",
    bad="```bash\npython3 scripts/fill.py form.pdf --paper legal\n```",
    good="```bash\npython3 scripts/fill.py form.pdf --paper letter\n```",
    minutes=2,
)
PATH_NOT_INSTALLED = Rule(
    "script-path-not-installed",
    "warning",
    "scripts",
    "A command finds its script only in the author's checkout or install",
    "Commands start in the user's project, and each client installs to a folder of its own.",
    "Give the path from the skill's folder, or from `${CLAUDE_PLUGIN_ROOT}`.",
    bad="Run `python3 ~/.claude/skills/pdf/scripts/fill.py`.",
    good="Run `python3 scripts/fill.py`.",
    minutes=2,
)
HOME_PATH = Rule(
    "path-in-home",
    "warning",
    "scripts",
    "A page or script uses a path in one person's home folder",
    "Nobody else has that folder.",
    "Use a path from the skill's folder or from `~`, or ask the user for it.",
    bad="Save the form in `/Users/mira/forms`.",
    good="Save the form in `~/forms`.",
    minutes=2,
)
QUOTED_HEREDOC = Rule(
    "heredoc-not-expanded",
    "warning",
    "scripts",
    "A documented command expects a substitution inside a quoted here-document",
    "With a quoted marker, the shell passes `$(...)` on as plain text.",
    "Drop the quotes around the marker, or pipe the text in.",
    bad="```bash\nreview <<'END'\n$(git diff)\nEND\n```",
    good="```bash\nreview <<END\n$(git diff)\nEND\n```",
    minutes=2,
)
