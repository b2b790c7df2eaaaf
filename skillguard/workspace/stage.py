"""One measurement of a run."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterable

    from skillguard.core.measurement import Measurement
    from skillguard.workspace.change import Change
    from skillguard.workspace.commit import Commit
    from skillguard.workspace.workspace import Workspace


class Stage(ABC):
    """Reads its files from a workspace, measures, applies its gates, and returns plain data."""

    shardable = False
    """True if it keeps to `workspace.in_shard` and its top-level sections are lists sorted by
    `path`. Any other stage runs whole in the first shard."""

    @abstractmethod
    def measure(self, workspace: Workspace) -> Measurement: ...

    def measure_change(self, change: Change) -> Measurement:
        """Override to add base figures and regressions, or to skip what cannot have changed."""
        return self.measure(change.head).against(self.measure(change.base))

    def dependants(self, workspace: Workspace, commit: Commit) -> Iterable[str]:
        """For hooks: paths that the commit may break without touching them.

        They join the scope, and only their new findings count. `workspace` has the whole root.
        """
        return ()
