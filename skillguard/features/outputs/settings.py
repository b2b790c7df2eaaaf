"""[outputs]: recorded responses against the skill's template and constraints."""

from typing import Annotated, NamedTuple

from skillguard.core.settings import Option


class OutputsSettings(NamedTuple):
    required_sections: Annotated[
        tuple[str, ...],
        Option(
            "Sections that every response needs, in place of the template's.", stricter="unchanged"
        ),
    ] = ()
    optional_sections: Annotated[
        tuple[str, ...],
        Option("Sections of the template that a response may leave out.", stricter="fewer"),
    ] = ()
    essential_sections: Annotated[
        tuple[str, ...],
        Option("A missing section whose title has one of these is an error.", stricter="more"),
    ] = ("checklist", "template")
    min_responses: Annotated[
        int,
        Option("Fewest recorded responses that a skill must have.", minimum=0, stricter="higher"),
    ] = 0
    from_traces: Annotated[
        bool, Option("Whether the final answers in traces count as responses.", stricter="higher")
    ] = True
