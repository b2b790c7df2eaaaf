"""[criteria]: generating, linting and tracing acceptance criteria."""

from typing import Annotated, NamedTuple

from skillguard.core.settings import Option

_PERSONAS = ("admin", "standard-user", "read-only", "anonymous", "api-client")
_NON_FUNCTIONAL = (
    *("performance", "accessibility", "security", "reliability", "scalability", "usability"),
)
_ENVIRONMENTS = ("chromium", "firefox", "webkit", "mobile", "desktop", "ci")
_AREAS = (
    *("auth", "dashboard", "settings", "data-management", "reporting", "export", "search"),
    *("navigation", "notifications"),
)
Names = tuple[str, ...]


class CriteriaSettings(NamedTuple):
    approve_from: Annotated[
        float, Option("Confidence from which a model's criterion is approved.", 0, 1, "higher")
    ] = 0.8
    draft_from: Annotated[
        float, Option("Confidence from which it is a draft; below, it is manual.", 0, 1, "higher")
    ] = 0.6
    min_negative_ratio: Annotated[
        float, Option("Negative scenarios needed for each happy path.", 0, 1, "higher")
    ] = 0.5
    min_covered: Annotated[
        float, Option("Share of a document's requirements with approved criteria.", 0, 1, "higher")
    ] = 0.0
    min_tested: Annotated[
        float, Option("Share of a file's approved criteria that a test names.", 0, 1, "higher")
    ] = 0.0
    strict_gherkin: Annotated[
        bool, Option("Hold .feature files to every rule for criteria files.", stricter="higher")
    ] = False
    personas: Annotated[
        Names, Option("Persona tags: `tag`, or `tag: cue, cue`.", stricter="no-effect")
    ] = _PERSONAS
    non_functional: Annotated[
        Names, Option("Non-functional tags, likewise.", stricter="no-effect")
    ] = _NON_FUNCTIONAL
    environments: Annotated[Names, Option("Environment tags, likewise.", stricter="no-effect")] = (
        _ENVIRONMENTS
    )
    areas: Annotated[Names, Option("Area tags, likewise.", stricter="no-effect")] = _AREAS
    prompt: Annotated[
        str, Option("A Jinja template of your own, from the root.", stricter="no-effect")
    ] = ""
