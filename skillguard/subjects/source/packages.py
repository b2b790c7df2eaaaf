"""The npm packages of one repository, and which of them need each other."""

import json
from contextlib import suppress

from skillguard.core.problems import BadFile
from skillguard.files.tree import Tree

_DEPENDENCIES = ("dependencies", "peerDependencies", "devDependencies")


class Packages:
    def __init__(self, tree: Tree) -> None:
        self.folders: dict[str, str] = {}
        """By the package's name."""
        self._needs: dict[str, list[str]] = {}
        for path in tree.files:
            if path.rpartition("/")[2] == "package.json":
                folder = path.removesuffix("package.json")
                with suppress(BadFile, ValueError, AttributeError, TypeError, RecursionError):
                    manifest = json.loads(tree.read_text(path))
                    self.folders.setdefault(manifest.get("name"), folder)
                    self._needs[folder] = [
                        n for key in _DEPENDENCIES for n in manifest.get(key, ())
                    ]

    def needed_by(self, folder: str) -> list[str]:
        """The folders of the packages that it depends on, at any remove."""
        reached = [folder]
        for each in reached:
            needed = (self.folders.get(str(name)) for name in self._needs.get(each, ()))
            reached += [other for other in needed if other is not None and other not in reached]
        return reached[1:]


def workspace_packages(tree: Tree) -> Packages:
    # Kept on the tree, as its sources are.
    known: dict[str, Packages] = vars(tree)
    return known.get("_packages") or known.setdefault("_packages", Packages(tree))
