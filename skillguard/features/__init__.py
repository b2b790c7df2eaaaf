"""One folder for each feature. Its `__init__` holds its manifest, `FEATURE`, and nothing else."""

from functools import cache
from importlib import import_module

from skillguard.core.feature import Feature

# Lint is first, so that looking up its rules loads no others.
FEATURES = (
    "lint",
    "plugins",
    "scripts",
    "tasks",
    "loading",
    "triggers",
    "outputs",
    "coverage",
    "tools",
    "errors",
    "servers",
    "evals",
    "criteria",
)


@cache
def features() -> list[Feature]:
    return [import_module(f"{__name__}.{name}").FEATURE for name in FEATURES]
