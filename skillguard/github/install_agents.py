"""Installs the agent clients that the Action is asked for, from npm, at their pinned versions."""

from __future__ import annotations

import hashlib
import json
import platform
import shutil
import subprocess
import sys
from pathlib import Path

from skillguard.clients.agents.known import npm_manifest
from skillguard.core.problems import CannotRun


def agents_folder(temporary: Path, names: list[str]) -> Path:
    """Its name is also the key in the cache."""
    wanted = [npm_manifest(sorted(names)), platform.machine(), platform.libc_ver()[0], temporary]
    digest = hashlib.sha256(repr(wanted).encode()).hexdigest()[:24]
    return temporary / f"skillguard-agents-{sys.platform}-{digest}"


def install_agents(folder: Path, names: list[str]) -> bool:
    """False when the cache already had them."""
    if (folder / "complete").exists():
        return False
    npm = shutil.which("npm")
    if npm is None:
        raise CannotRun(
            "the input `agents` needs npm, which this runner lacks",
            "Put actions/setup-node before this step.",
        )
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "package.json").write_text(json.dumps(npm_manifest(names)), encoding="utf-8")
    command = [npm, "install", "--no-audit", "--no-fund", "--no-package-lock", "--loglevel=error"]
    if subprocess.run(command, cwd=folder, check=False).returncode:
        raise CannotRun(
            f"{', '.join(names)} could not be installed: npm failed",
            "Its output is in the log. Check that the runner can reach an npm registry.",
        )
    (folder / "complete").touch()
    return True
