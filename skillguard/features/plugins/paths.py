"""Whether a path that a manifest gives will be there after an install."""

from collections.abc import Iterator

from skillguard.core.document import Address
from skillguard.core.finding import Finding, Rule, Severity, quoted
from skillguard.core.skill import ancestry
from skillguard.features.plugins.rules import IGNORED, PATH_MISSING
from skillguard.features.plugins.source import Source
from skillguard.files.tree import Tree
from skillguard.subjects.plugins.model import holds, inside
from skillguard.text.words import nearest

_MOST_NEIGHBOURS = 2000


def items_of(value: object, address: Address) -> list[tuple[Address, object]]:
    """The values of a field that takes one or a list."""
    if isinstance(value, list):
        return [((*address, index), item) for index, item in enumerate(value)]
    return [(address, value)]


def absence(
    tree: Tree,
    source: Source,
    address: Address,
    root: str,
    written: str,
    rule: Rule = PATH_MISSING,
    severity: Severity | None = None,
) -> Iterator[Finding]:
    """At most one finding, if `written` leads from `root` to nothing that ships."""
    path = inside(root, written)
    if not holds(root, path):
        message = f"{quoted(written)} lies outside the folder that an install copies"
        yield source.at(rule, address, message, severity=severity)
    elif (tree.lists(path) and tree.exists(path)) or tree.under(path):
        return
    elif not tree.exists(path) or _other_case(tree, root, path):
        message = f"{quoted(written)} does not exist"
        yield source.at(rule, address, message, help=_hint(tree, root, path), severity=severity)
    elif {each.rstrip("/") for each in tree.ignored([root])}.intersection(ancestry(path)):
        yield source.at(IGNORED, address, f"git ignores {quoted(path)}")


def _other_case(tree: Tree, root: str, path: str) -> bool:
    """On macOS and Windows the file is found, though not by Linux users."""
    return any(f"{each}/".lower().startswith(path.lower() + "/") for each in tree.under(root))


def _hint(tree: Tree, root: str, path: str) -> str | None:
    files = tree.under(root)[:_MOST_NEIGHBOURS]
    depth = path.count("/")
    near = {each for file in files for each in ancestry(file) if each.count("/") == depth}
    close = nearest(path.removeprefix(root), (each.removeprefix(root) for each in near), 0.9)
    return f"Did you mean {quoted('./' + close.lstrip('/'))}?" if close else None
