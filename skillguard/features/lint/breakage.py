"""What only the base can show: names that a change takes away, and files that it strands."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skillguard.features.lint.directory import SOURCE

if TYPE_CHECKING:
    from skillguard.core.finding import Finding
    from skillguard.features.lint.directory import Directory
    from skillguard.features.lint.use import Named
    from skillguard.workspace.change import Change


def blame_change(
    change: Change,
    findings: list[Finding],
    earlier: list[Finding],
    head: Directory,
    base: Directory,
) -> list[Finding]:
    """The head's findings, with those that the change is to blame for added or raised."""
    unused = {change.head_path(f.path) for f in earlier if f.rule.id == "reference-unused"}

    def is_stranded(finding: Finding) -> bool:
        is_unused = finding.rule.id == "reference-unused" and finding.path not in unused
        return is_unused and change.base_path(finding.path) is not None

    findings = [f._replace(severity="warning") if is_stranded(f) else f for f in findings]
    if not (removed := _removed_names(change, head, base)):
        return findings
    from skillguard.features.lint.rules.dangling import check_removed

    workspace = change.head
    judged = set(workspace.skill_paths)
    pages = (p for p in head.pages() if workspace.in_scope(p) or workspace.owner(p) in judged)
    dangling = [f for path in pages for f in check_removed(path, head.text(path), removed)]
    told = {(f.rule.id, f.path, f.key) for f in dangling}
    return [f for f in findings if (f.rule.id, f.path, _last_part(f.key)) not in told] + dangling


def _last_part(key: str) -> str:
    return key.rpartition("__")[2]


def _removed_names(change: Change, head: Directory, base: Directory) -> dict[str, Named]:
    removed: dict[str, Named] = {}
    if any(path.endswith((".md", ".json", ".toml")) for path in change.changed):
        kept = head.kinds()
        removed = {name: kind for name, kind in base.kinds().items() if name not in kept}
    sources = sorted(p for p in change.changed if p.endswith(SOURCE) and change.base.includes(p))
    before = base.tools_in(list(filter(change.revision.lists, sources)))
    if gone := before.keys() - head.tools_in(list(filter(change.head.tree.lists, sources))).keys():
        removed.update(dict.fromkeys(sorted(gone - head.tools.keys()), "tool"))
    return removed
