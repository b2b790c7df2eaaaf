"""Fuzzes our parsers through the stages that use them. Needs `pip install atheris`.

    python benchmarks/fuzz.py TARGET [SEED_FILE ...] [-max_total_time=60]

One file of the example repository is replaced by the fuzzer's input. Any exception other than a
clear refusal is a fault, and libFuzzer saves the input that caused it.
"""

import io
import json
import random
import shutil
import sys
import tempfile
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

import atheris

with atheris.instrument_imports(include=["skillguard"]):
    from skillguard.core.problems import BadFile, CannotRun
    from skillguard.engine.read_settings import read_settings
    from skillguard.engine.run import run_stages
    from skillguard.files.documents import parse_document
    from skillguard.files.tree import Tree
    from skillguard.report.render import render
    from skillguard.workspace.request import Request
    from skillguard.workspace.workspace import Workspace

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
SKILL = "skills/release-notes"
# The file that is replaced, and the stages that read it.
TARGETS = {
    "skill": (f"{SKILL}/SKILL.md", ("lint", "coverage")),
    "settings": ("skillguard.toml", ("lint",)),
    "baseline": ("skillguard-baseline.json", ()),
    "queries": (f"{SKILL}/evals/triggers.yaml", ("triggers",)),
    "queries-json": (f"{SKILL}/evals/trigger-evals.json", ("triggers",)),
    "trace": (f"{SKILL}/evals/traces/fuzz.jsonl", ("coverage",)),
    "tools": ("server/tools.json", ("tools", "servers")),
    "python": ("server/fuzz.py", ("tools", "errors")),
    "typescript": ("server/fuzz.ts", ("tools", "errors")),
    "scenarios": ("scenarios/fuzz.yaml", ("evals",)),
    "criteria": (f"{SKILL}/evals/criteria.yaml", ("criteria",)),
    "gherkin": ("fuzz.feature", ("criteria",)),
}
ODD_VALUES = (None, True, -1, 0.5, 10**30, "", "\ud800", "(", [], [None], [[]], {}, {"a": {}})


class MemoryTree(Tree):
    def __init__(self, contents: dict[str, bytes]) -> None:
        super().__init__(str(EXAMPLES))
        self._contents = contents

    def _list_files(self) -> set[str]:
        return set(self._contents)

    def open(self, path: str) -> BinaryIO:
        if path not in self._contents:
            raise BadFile(path, "there is no such file", "Add it.")
        return io.BytesIO(self._contents[path])

    def exists(self, path: str) -> bool:
        return path in self._contents

    def is_link(self, path: str) -> bool:
        return False


def mutate(data: bytes, size: int, seed: int) -> bytes:
    """Flipped bytes seldom leave a data file well formed, so half the time a value is swapped."""
    chance = random.Random(seed)
    if chance.random() < 0.5:
        with suppress(ValueError, BadFile, IndexError, RecursionError):
            text = data.decode()
            is_lines = text.count("}\n{") > 0
            rows = [parse_document(row, "a.json") for row in text.splitlines()] if is_lines else []
            rows = rows or [parse_document(text, "a.json" if text[0] in "[{" else "a.yaml")]
            document = chance.choice(rows)
            *parents, last = chance.choice(list(document.lines))
            holder = document.value
            with suppress(LookupError, TypeError):
                for key in parents:
                    holder = holder[key]
                holder[last] = chance.choice(ODD_VALUES)
            return "\n".join(json.dumps(row.value) for row in rows).encode()[:size]
    return atheris.Mutate(data, size)


def main() -> None:
    name, *rest = sys.argv[1:]
    path, feature_names = TARGETS[name]
    skill = {f"{SKILL}/SKILL.md": (EXAMPLES / SKILL / "SKILL.md").read_bytes()}

    def try_input(data: bytes) -> None:
        tree = MemoryTree(skill | {path: data})
        with suppress(BadFile, CannotRun):
            workspace = Workspace(tree, read_settings(tree), Request(cache=False), [""])
            report = run_stages(workspace, stages)
            render(report, "json")
            render(report, "text", verbose=True)

    with tempfile.TemporaryDirectory() as corpus, atheris.instrument_imports(["skillguard"]):
        features = [import_module(f"skillguard.features.{name}").FEATURE for name in feature_names]
        stages = [feature.load(name) for feature in features for name in feature.stages]
        for number, seed in enumerate(each for each in rest if not each.startswith("-")):
            shutil.copy(seed, Path(corpus, str(number)))
        flags = [each for each in rest if each.startswith("-")]
        atheris.Setup(
            [sys.argv[0], corpus, "-timeout=20", *flags], try_input, custom_mutator=mutate
        )
        atheris.Fuzz()


if __name__ == "__main__":
    main()
