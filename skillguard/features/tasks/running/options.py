"""What `skillguard test` was asked for."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from skillguard.subjects.tasks.task import Task

NEEDS_SET_UP = "it has a set-up script, which runs only with --set-up"


class Options(NamedTuple):
    model: str = ""
    base_url: str | None = None
    runs: int | None = None
    judge: str = ""
    """`none`, a client, a model, or PROVIDER:MODEL. Empty for the agent that made the run."""
    names: Sequence[str] = ()
    """Ids or tags of tasks, in which `*` matches anything."""
    draft: bool = False
    again: bool = False
    triggers: bool = True
    set_up: bool = False
    unconfined: bool = False
    max_cost: float | None = None
    concurrency: int = 4

    def wants(self, task: Task) -> bool:
        own = (task.id, *task.tags)
        return not self.names or any(
            one == name or fnmatchcase(one, name) for one in own for name in self.names
        )
