"""What only the base can show: names that a change takes away, and files that it strands."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skillguard.features.lint.directory import SOURCE

if TYPE_CHECKING:
    from skillguard.core.finding import Finding
    from skillguard.features.lint.directory import Directory
    from skillguard.features.lint.use import Named
    from skillguard.workspace.change import Change

# Notes about a file as it stands, which a reviewer should hear of when an edit brings them about.
_WARN_WHEN_CAUSED = (
    "reference-unused",
    "allowed-tools-unrestricted",
    "download-piped-to-shell",
    "description-no-when",
)


def blame_change(
    change: Change,
    findings: list[Finding],
    earlier: list[Finding],
    head: Directory,
    base: Directory,
) -> list[Finding]:
    """The head's findings, with those that the change is to blame for added or raised."""
    noted = {(f.rule.id, change.head_path(f.path), f.key) for f in earlier}

    def is_caused(finding: Finding) -> bool:
        rule, path = finding.rule.id, finding.path
        is_new = rule in _WARN_WHEN_CAUSED and (rule, path, finding.key) not in noted
        return is_new and change.base_path(path) is not None

    findings = [f._replace(severity="warning") if is_caused(f) else f for f in findings]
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
