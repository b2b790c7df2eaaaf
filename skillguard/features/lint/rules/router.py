"""The keyword-router dialect's metadata and size."""

import re
from collections.abc import Iterator

from skillguard.core.document import Address
from skillguard.core.finding import Finding, Rule, quoted
from skillguard.core.skill import Skill, as_list
from skillguard.text.markdown import Outline
from skillguard.workspace.router_settings import RouterSettings

METADATA_MISSING = Rule(
    "router-metadata-missing",
    "error",
    "frontmatter",
    "A key that the router needs is missing from `metadata`",
    "The router filters and ranks by these keys.",
    "Add the key under `metadata`, or change `router.required-metadata`.",
    bad="metadata:\n  domain: coding",
    good='metadata:\n  version: "1.0.0"\n  domain: coding\n  role: review\n  scope: review\n'
    "  output-format: report\n  triggers: code review, pull request, diff, reviewer, lgtm",
    minutes=2,
)
METADATA_VALUE = Rule(
    "router-metadata-value",
    "error",
    "frontmatter",
    "A metadata value is not one that the router knows",
    "A filter on that key never matches the skill.",
    "Use a known value, or add yours under `[router]` in the settings.",
    bad="metadata:\n  domain: codeing",
    good="metadata:\n  domain: coding",
    minutes=2,
)
TOO_SMALL = Rule(
    "router-too-small",
    "error",
    "body",
    "The file is under the router's size floor",
    "The router's validator rejects it as a stub. Short skills are fine in every other dialect.",
    "Add the workflow and real examples, or lower `router.min-bytes`.",
    bad="(a file of 900 bytes)",
    good="(a file of 3,000 bytes or more)",
    minutes=45,
)
FEW_EXAMPLES = Rule(
    "router-few-examples",
    "warning",
    "body",
    "An implementation skill has too few code blocks",
    "The router's validator expects two with `role: implementation`.",
    "Add worked code examples, or choose another role.",
    bad="role: implementation   # and no code in the body",
    good="role: reference",
    minutes=20,
)


def check_router(skill: Skill, outline: Outline, settings: RouterSettings) -> Iterator[Finding]:
    for key in settings.required_metadata:
        value = skill.metadata.get(key) if key in _ONLY_IN_METADATA else skill.router_field(key)
        if value in (None, "", []):
            line = skill.frontmatter.line("metadata", key)
            yield METADATA_MISSING.at(skill.path, line, f"{quoted(f'metadata.{key}')} is missing")
    for address, value, expected in _wrong_values(skill, settings):
        prefix = ("metadata",) if address[0] in skill.metadata else ()
        yield METADATA_VALUE.at(
            skill.path,
            skill.frontmatter.line(*prefix, *address),
            f"`{address[-1]}` is {quoted(value)}, but must be {expected}",
            key=f"{address[-1]} {value}",
        )
    if (size := len(skill.source)) < settings.min_bytes:
        message = f"the file has {size:,} bytes; the floor is {settings.min_bytes:,}"
        # Fixing a typo can cost a few bytes, which should not count as making it worse.
        yield TOO_SMALL.at(skill.path, 1, message, key="", magnitude=-(size // 500))
    blocks = len(outline.fences)
    if skill.metadata.get("role") == "implementation" and blocks < settings.min_code_blocks:
        message = (
            f"an implementation skill needs {settings.min_code_blocks} code blocks, not {blocks}"
        )
        yield FEW_EXAMPLES.at(
            skill.path, skill.frontmatter.line("metadata", "role"), message, key=""
        )


_ONLY_IN_METADATA = frozenset(RouterSettings().required_metadata)


def _wrong_values(skill: Skill, settings: RouterSettings) -> Iterator[tuple[Address, object, str]]:
    profile = skill.router_field("response_profile")
    if profile is not None and not isinstance(profile, dict):
        yield ("response_profile",), profile, "a map"
    choices: list[tuple[Address, object, tuple[str, ...]]] = [
        (("domain",), skill.metadata.get("domain"), settings.domains),
        (("role",), skill.metadata.get("role"), settings.roles),
        (("scope",), skill.metadata.get("scope"), settings.scopes),
        (("output-format",), skill.metadata.get("output-format"), settings.output_formats),
        (("maturity",), skill.router_field("maturity"), settings.maturities),
    ]
    for key, known in (
        ("archetypes", settings.archetypes),
        ("content-types", settings.content_types),
    ):
        choices += [((key,), item, known) for item in as_list(skill.router_field(key))]
    for key, value in profile.items() if isinstance(profile, dict) else ():
        if key in ("verbosity", "directive_strength", "abstraction_level"):
            known = settings.abstraction_levels if key == "abstraction_level" else settings.levels
            choices.append((("response_profile", key), value, known))
    for address, value, known in choices:
        if known and value not in (None, "") and value not in known:
            yield address, value, f"one of: {', '.join(known)}"
    yield from _wrong_shapes(skill)


def _wrong_shapes(skill: Skill) -> Iterator[tuple[Address, object, str]]:
    version = skill.metadata.get("version")
    if version not in (None, "") and not re.fullmatch(
        r"\d+\.\d+\.\d+(?:[-+][\w.+-]+)?", str(version)
    ):
        yield ("version",), version, 'a semantic version, such as "1.0.0"'
    for key in ("triggers", "anti_triggers", "related-skills"):
        if not isinstance(value := skill.metadata.get(key), str | list | None):
            yield (key,), value, "a list or a comma-separated string"
    share = skill.router_field("completeness")
    if share is not None and not (type(share) in (int, float) and 0 <= share <= 100):
        yield ("completeness",), share, "a number from 0 to 100"
    if type(count := skill.router_field("exampleCount")) not in (int, type(None)):
        yield ("exampleCount",), count, "a whole number"
