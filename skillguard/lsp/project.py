"""A checked root, with the text that an editor has not saved yet."""

import os
from collections.abc import Mapping

from skillguard.core.finding import FILE_INVALID, Finding
from skillguard.core.problems import BadFile, CannotRun
from skillguard.engine.opening import locate
from skillguard.engine.read_settings import load_settings
from skillguard.engine.run import judge
from skillguard.engine.stages import static_stages
from skillguard.files.overlay import Overlay
from skillguard.files.worktree import WorkTree
from skillguard.workspace.request import Request
from skillguard.workspace.workspace import Workspace

_REQUEST = Request(command="lint", cache=False)


def root_of(file: str) -> str:
    """For a file that may not be on disk yet, nor its folder."""
    folder = os.path.dirname(file)
    while not os.path.isdir(folder):
        folder = os.path.dirname(folder)
    return locate([folder])[0]


class Project:
    """It lists the files on disk once, so make another when they may have changed."""

    def __init__(self, root: str) -> None:
        self._disk = WorkTree(root)

    def workspace(self, path: str, unsaved: Mapping[str, str], fixes: bool = False) -> Workspace:
        """With `path` in scope, as a hook would have it. Raises CannotRun for bad settings."""
        contents = {name: text.encode(errors="replace") for name, text in unsaved.items()}
        tree = Overlay(self._disk, contents)
        settings = load_settings(tree, _REQUEST)
        # Opening a fixture is not the same as asking for it to be checked.
        is_included = Workspace(tree, settings, _REQUEST, [""]).includes(path)
        return Workspace(tree, settings, _REQUEST._replace(fixes=fixes), [path] * is_included)

    def findings(self, path: str, unsaved: Mapping[str, str], fixes: bool = False) -> list[Finding]:
        """Never raises: text that is half typed must not end the server, nor look clean."""
        try:
            found = judge(self.workspace(path, unsaved, fixes), static_stages()).findings
        except (CannotRun, BadFile) as problem:
            cause = f"nothing was checked: {problem}".removesuffix(f". {problem.remedy}")
            return [FILE_INVALID.at(path, 1, cause, help=problem.remedy)]
        except Exception as error:
            cause = f"nothing was checked: internal fault ({type(error).__name__}: {error})"
            return [FILE_INVALID.at(path, 1, cause, help="Report it.", severity="warning")]
        return [finding for finding in found if finding.path == path]
