"""Which file of the repository an import means."""

import posixpath
from collections.abc import Iterator

from skillguard.files.tree import Tree
from skillguard.subjects.source.aliases import aliased
from skillguard.subjects.source.files import SCRIPT_SUFFIXES, folders_above
from skillguard.subjects.source.packages import workspace_packages


def python_module(tree: Tree, importer: str, module: str, level: int) -> str | None:
    folders = folders_above(importer)
    roots = folders[level - 1 : level] if level else _with_src(folders)
    for root in roots:
        stem = (root + module.replace(".", "/")).rstrip("/")
        for path in (f"{stem}.py", f"{stem}/__init__.py".lstrip("/")):
            if tree.lists(path) and (level or path != importer):
                return path
    return None


def script_module(tree: Tree, importer: str, specifier: str) -> str | None:
    folders = folders_above(importer)
    if specifier.startswith("."):
        targets = [posixpath.normpath(folders[0] + specifier)]
    elif specifier.startswith(("~/", "@/", "#/", "src/")):
        # The usual aliases of tsconfig.json, for the package's root or its src/.
        targets = [root + specifier.partition("/")[2] for root in _with_src(folders)]
    else:  # A sibling in a workspace, if there is one.
        steps = specifier.split("/", 2 if specifier.startswith("@") else 1)
        name, rest = steps[: 1 + specifier.startswith("@")], steps[1 + specifier.startswith("@") :]
        usual = f"packages/{name[-1]}/" if name[1:] else None
        folder = workspace_packages(tree).folders.get("/".join(name), usual)
        roots = [] if folder is None else _with_src([folder])
        targets = [root + "".join(rest or ["index"]) for root in roots]
    if not specifier.startswith("."):
        targets = [*aliased(tree, folders, specifier), *targets]
    return next(
        (path for target in targets for path in _spellings(target) if tree.lists(path)), None
    )


def _with_src(folders: list[str]) -> list[str]:
    return [folder + src for folder in folders for src in ("", "src/")]


def _spellings(target: str) -> Iterator[str]:
    # TypeScript imports name the compiled file.
    stem = target.rpartition(".")[0] if target.endswith(SCRIPT_SUFFIXES) else target
    for base in (stem, "index" if stem == "." else f"{stem}/index"):
        yield from (base + suffix for suffix in SCRIPT_SUFFIXES)
