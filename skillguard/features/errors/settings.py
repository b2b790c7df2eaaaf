"""[errors]: the error messages of tools and of skills' scripts."""

from typing import Annotated, NamedTuple

from skillguard.core.settings import Option


class ErrorsSettings(NamedTuple):
    min_elements: Annotated[
        int,
        Option("Of problem, input, detail and recovery: how many a tool gives.", 0, 4, "higher"),
    ] = 4
    min_script_elements: Annotated[
        int,
        Option("The same for a skill's script, whose source the agent can read.", 0, 4, "higher"),
    ] = 2
