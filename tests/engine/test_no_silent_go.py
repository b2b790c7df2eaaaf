"""No deletion, rename, emptying or settings edit takes a blocking finding away without a word.

SKILLGUARD_TRIALS=1000 runs more of them.
"""

import json
import os
import random
import shutil
from collections import Counter
from pathlib import Path
from typing import get_args, get_origin

import pytest

from skillguard.engine.settings_parser import table_names, table_type
from tests.inventory_support import against_base, failing_repository
from tests.packaged_support import failing_marketplace

TRIALS = int(os.environ.get("SKILLGUARD_TRIALS", "40"))
WORDS = ["Rollout checklist", "Summary", "ping"]


def errors_in(report):
    return Counter(f["rule"] for f in report["findings"] if f["severity"] == "error")


def any_path(repo, pick):
    paths = (path for path in sorted(repo.path.rglob("*")) if ".git" not in path.parts)
    return pick.choice(list(paths))


def delete(repo, pick, errors):
    path = any_path(repo, pick)
    shutil.rmtree(path) if path.is_dir() else path.unlink()
    return f"delete {path}"


def rename(repo, pick, errors):
    path = any_path(repo, pick)
    name = pick.choice([f"{path.name}.txt", f"old-{path.name}", f"fixtures/{path.name}"])
    target = pick.choice([path.parent, repo.path / "attic"]) / name
    if path not in target.parents and not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(path, target)
    return f"move {path} to {target}"


def empty(repo, pick, errors):
    path = any_path(repo, pick)
    for file in [path] if path.is_file() else filter(Path.is_file, path.rglob("*")):
        file.write_text("{}" if file.suffix == ".json" else "")
    return f"empty {path}"


def any_value(hint, option, pick):
    if get_origin(hint) is tuple:
        return pick.choice([[], WORDS])
    if hint in (int, float):
        return pick.choice([option.minimum or 0, option.maximum or 9999])
    choices = [each for each in get_args(hint) if isinstance(each, str)]
    return pick.choice([True, False]) if hint is bool else pick.choice(choices or ["x"])


def edit_settings(repo, pick, errors):
    """A whole table at once, so that few trials reach every setting."""
    name = pick.choice(table_names())
    hints = table_type(name).__annotations__
    values = {key: any_value(*get_args(hint)[:2], pick) for key, hint in hints.items()}
    table = "".join(f"{key} = {json.dumps(value)}\n" for key, value in values.items())
    rule, level = pick.choice(sorted(errors)), pick.choice(["off", "info", "warning"])
    folder = any_path(repo, pick).relative_to(repo.path).as_posix()
    kept = "" if f"[{name}]" in (kept := repo.read("skillguard.toml")) else kept
    text = pick.choice(
        [
            f"[{name}]\n{table}",
            f'[[overrides]]\npaths = ["{folder}"]\n[overrides.{name}]\n{table}',
            f'[rules]\n{rule} = "{level}"\n',
            f'exclude = ["{folder}"]\n',
            f'select = ["{rule}"]\n',
        ]
    )
    repo.write("skillguard.toml", text + kept)
    return text


@pytest.mark.parametrize(
    ("build", "failing"),
    [
        (failing_repository, {"trigger-recall", "coverage-low", "scenario-failed"}),
        (failing_marketplace, {"task-score-low", "script-syntax", "tool-schema-invalid"}),
    ],
)
def test_no_edit_removes_an_error_without_a_word(repo, build, failing):
    build(repo)
    errors = errors_in(repo.report("check"))
    assert failing < errors.keys()
    removals = 0
    for seed in range(TRIALS):
        pick = random.Random(seed)
        done = (delete, rename, edit_settings, empty)[seed % 4](repo, pick, errors)
        if pick.random() < 0.5:
            repo.git("add", "-A")
        report = against_base(repo)
        if gone := errors - errors_in(report):
            removals += 1
            words = [f for f in report["findings"] if f["new"] and f["severity"] != "info"]
            words += [
                c
                for c in report["changes"]
                if c["change"] != "added" and ("was" not in c or "errors" in c["kind"])
            ]
            assert words, f"seed {seed}: {done} removes {dict(gone)}"
        repo.git("reset", "-q", "--hard")
        repo.git("clean", "-qfd")
    assert removals > TRIALS / 4
