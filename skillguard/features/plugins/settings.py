"""[plugins]: plugins and marketplaces."""

from typing import Annotated, Literal, NamedTuple

from skillguard.core.settings import Option


class PluginsSettings(NamedTuple):
    bump: Annotated[
        Literal["auto", "each-change", "at-release"],
        Option(
            "When a plugin's version goes up. `auto` goes by release tools and history.",
            stricter="unchanged",
        ),
    ] = "auto"
