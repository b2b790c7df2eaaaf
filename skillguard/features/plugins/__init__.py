"""Whether plugins and marketplaces will install, and ship all that they hold."""

from skillguard.core.feature import Feature

FEATURE = Feature(
    __name__,
    stages=(".stage:STAGE",),
    hooks=dict.fromkeys(("all", "plugins"), (".stage:STAGE",)),
    rules=(".rules",),
    settings={"plugins": ".settings:PluginsSettings"},
    suite_section=".section:PluginsOfSuite",
    presenters=(".panel:PRESENTER",),
)
