"""Installs this copy of skillguard into a virtual environment of its own."""

from __future__ import annotations

import hashlib
import os
import platform
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from skillguard.core.problems import CannotRun
from skillguard.github.inputs import Inputs

_INSTALLED_SOURCES = ("skillguard", "hooks", "templates")
LOCK = "action-constraints.txt"


class Plan(NamedTuple):
    source: Path
    extras: list[str]
    key: str
    """Differs whenever a cached environment would not do."""
    folder: Path

    @property
    def python(self) -> Path:
        return self.folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def plan_install(source: Path, temporary: Path, extras: list[str]) -> Plan:
    # An environment holds the paths of its interpreter and of itself.
    machine = [sys.version, os.path.realpath(sys.executable), platform.machine(), str(temporary)]
    digest = hashlib.sha256(repr([machine, extras]).encode())
    files = [path for name in _INSTALLED_SOURCES for path in (source / name).rglob("*")]
    for path in sorted([source / "pyproject.toml", source / LOCK, *files]):
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(repr(path.relative_to(source).as_posix()).encode() + path.read_bytes())
    key = f"skillguard-{sys.platform}-{digest.hexdigest()[:24]}"
    return Plan(source, extras, key, temporary / key)


def needed_extras(inputs: Inputs, workspace: str) -> list[str]:
    if inputs.text("reports"):
        return []
    extras = []
    if any(flag.startswith("--server") for flag in inputs.check_flags):
        extras.append("mcp")
    if any(_holds_eval_recordings(os.path.join(workspace, path)) for path in inputs.paths):
        extras.append("stats")
    return extras


def _holds_eval_recordings(path: str) -> bool:
    """By a plain walk: there may be no git, and no package to read .gitignore with yet."""
    for folder, inner, names in os.walk(path if os.path.isdir(path) else os.path.dirname(path)):
        inner[:] = [name for name in inner if name not in (".git", "node_modules", ".venv")]
        if folder.endswith("recordings") and any(n.endswith(".runs.jsonl") for n in names):
            return True
    return False


def is_installed(plan: Plan) -> bool:
    """Whether the cache, or an earlier step of this job, left an environment that works."""
    if not (plan.folder / "complete").exists():
        return False
    try:
        probe = [str(plan.python), "-I", "-c", "import skillguard.cli.main, yaml"]
        return subprocess.run(probe, capture_output=True, check=False).returncode == 0
    except OSError:
        return False


def install(plan: Plan) -> None:
    requirement = str(plan.source) + (f"[{','.join(plan.extras)}]" if plan.extras else "")
    pip = [str(plan.python), "-I", "-m", "pip", "install", "--disable-pip-version-check"]
    pip += ["--quiet", "--no-input", "--no-user", "--no-compile", "-c", str(plan.source / LOCK)]
    for command in (
        [sys.executable, "-I", "-m", "venv", "--clear", str(plan.folder)],
        # An isolated build would take whatever version of its tools is newest.
        [*pip, "hatchling"],
        [*pip, "--no-build-isolation", requirement],
    ):
        if subprocess.run(command, check=False).returncode:
            raise CannotRun(
                f"skillguard could not be installed: {command[3]} failed",
                "Its output is in the log. Check that the runner can reach a Python package index.",
            )
    (plan.folder / "complete").touch()
