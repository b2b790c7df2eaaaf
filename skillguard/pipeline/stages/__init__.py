"""The measurements of a run. Each module here exports its stage, set to defaults, as `STAGE`."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from skillguard.model.measurement import Measurement
    from skillguard.pipeline.change import Change
    from skillguard.pipeline.workspace import Workspace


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


def default_stages() -> dict[str, Stage]:
    """Every stage of `check`, by the name of its module."""
    names = sorted(name[:-3] for name in os.listdir(__path__[0]) if name.endswith(".py"))
    return {name: import_module(f"{__name__}.{name}").STAGE for name in names if name[0] != "_"}
