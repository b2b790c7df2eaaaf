"""A real repository on disk, and the command run against it."""

import contextlib
import io
import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import NamedTuple

from skillguard.cli.main import main

PROJECT = Path(__file__).resolve().parent.parent
_PIP = (sys.executable, "-m", "pip", "--quiet")
SCRIPTS = Path(sys.executable).parent
DESCRIPTION = "Fills in PDF forms from a table of values. Use when asked to complete a PDF form."
BODY = "# Steps\n\n1. List the form's fields.\n2. Fill each one from the table.\n"


class Result(NamedTuple):
    status: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)


def run_cli(*arguments, cwd=None):
    """The command, in this process."""
    stdout, stderr = io.StringIO(), io.StringIO()
    with (
        contextlib.chdir(cwd or os.getcwd()),
        contextlib.redirect_stdout(stdout),
        contextlib.redirect_stderr(stderr),
    ):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
    return Result(status, stdout.getvalue(), stderr.getvalue())


def skill_text(name, description=DESCRIPTION, body=BODY, extra=""):
    extra = textwrap.dedent(extra).strip("\n")
    fields = [f"name: {name}", f"description: {json.dumps(description)}", *filter(None, [extra])]
    return "---\n" + "\n".join(fields) + "\n---\n\n" + textwrap.dedent(body).lstrip("\n")


def findings_of(report, rule):
    return [finding for finding in report["findings"] if finding["rule"] == rule]


def rules_in(report, *severities):
    severities = severities or ("error", "warning")
    return sorted({f["rule"] for f in report["findings"] if f["severity"] in severities})


class Repo:
    def __init__(self, path):
        self.path = Path(path)
        self.path.mkdir(parents=True, exist_ok=True)
        self.git("init", "-q", "-b", "main")

    def write(self, path, content):
        target = self.path / path
        target.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict | list):
            content = json.dumps(content, indent=2)
        target.write_bytes(content.encode() if isinstance(content, str) else content)
        return target

    def read(self, path):
        return (self.path / path).read_text(encoding="utf-8")

    def skill(self, name, description=DESCRIPTION, body=BODY, extra="", under="skills"):
        """Write a skill, and give the path of its SKILL.md."""
        path = f"{under}/{name}/SKILL.md"
        self.write(path, skill_text(name, description, body, extra))
        return path

    def git(self, *arguments):
        command = ["git", "-C", self.path, *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()

    def commit(self, message="Change"):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def run(self, *arguments):
        return run_cli(*arguments, cwd=self.path)

    def report(self, *arguments):
        result = self.run(*arguments, "--format", "json")
        assert result.status in (0, 1), result.stderr
        return result.json


def built_wheel(folder):
    subprocess.run([*_PIP, "wheel", "--no-deps", "--wheel-dir", folder, PROJECT], check=True)
    (wheel,) = folder.glob("*.whl")
    return wheel


def installed_apart(folder, package):
    """Installs it in a new environment, and gives that one's folder of programs."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "env"], check=True)
    install = ("--python", folder / "env/bin/python", "install", "--no-compile", package)
    subprocess.run([*_PIP, *install], check=True)
    return folder / "env/bin"
