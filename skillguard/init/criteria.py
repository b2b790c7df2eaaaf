"""`init`'s advice on criteria. It writes none, since a traced document is gated from then on."""

import os
import shlex
from collections.abc import Iterator
from contextlib import suppress

from skillguard.core.problems import BadFile
from skillguard.features.criteria.run.files import all_criteria
from skillguard.features.criteria.run.sources import likely_documents, read_requirements
from skillguard.workspace.workspace import Workspace

_MOST_NAMED = 3


def criteria_steps(workspace: Workspace, asked_for: bool) -> Iterator[str]:
    """A skill's criteria come late in adopting the gate, so they wait to be `asked_for`."""
    files, _ = all_criteria(workspace)
    traced = {file.source for file in files}
    candidates = [*likely_documents(workspace), *(workspace.skill_paths if asked_for else ())]
    sources: list[str] = []
    for path in (path for path in candidates if path not in traced):
        with suppress(BadFile):
            if len(sources) < _MOST_NAMED and read_requirements(workspace, path):
                sources.append(os.path.relpath(os.path.join(workspace.tree.root, path)))
    if sources:
        yield (
            f"Draft acceptance criteria: `skillguard criteria generate {shlex.join(sources)}`. "
            "Add `--model NAME` for fuller ones."
        )
    if any(one.status in ("draft", "manual") for file in files for one in file.criteria):
        yield "Review the criteria that are not approved yet: `skillguard criteria trace`."
