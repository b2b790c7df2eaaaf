"""Writes the baseline."""

from skillguard.engine.read_baseline import baseline_text
from skillguard.engine.run import judge
from skillguard.engine.stages import default_stages
from skillguard.files.storage import write_atomically
from skillguard.files.worktree import WorkTree
from skillguard.workspace.workspace import Workspace


def write_baseline(workspace: Workspace, prune: bool = False) -> int:
    """Accept today's errors and warnings, or with `prune` only those accepted before."""
    # One file serves the whole root, so a narrower scope would drop the rest of it.
    whole = Workspace(workspace.tree, workspace.settings, workspace.request, [""])
    findings = [
        finding
        for finding in judge(whole, default_stages()).findings
        if finding.severity != "info" and (not prune or finding.new is False)
    ]
    target = WorkTree(workspace.tree.root).writable(workspace.settings.baseline)
    write_atomically(target, baseline_text(findings))
    return len(findings)
