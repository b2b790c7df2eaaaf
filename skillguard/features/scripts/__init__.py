"""Whether bundled scripts, and the commands that call them, will work once installed."""

from skillguard.core.feature import Feature

FEATURE = Feature(
    __name__,
    stages=(".stage:STAGE",),
    hooks=dict.fromkeys(("all", "scripts"), (".stage:STAGE",)),
    rules=(".rules",),
)
