"""Which stages `check`, `lint` and each hook run."""

from skillguard.features import features
from skillguard.workspace.stage import Stage


def default_stages() -> list[Stage]:
    return [feature.load(name) for feature in features() for name in feature.stages]


def static_stages(hook: str = "all") -> list[Stage]:
    return [feature.load(name) for feature in features() for name in feature.hooks.get(hook, ())]


def hook_names() -> list[str]:
    return list(dict.fromkeys(hook for feature in features() for hook in feature.hooks))
