"""Runs every rule that needs only one skill."""

from collections.abc import Iterator

from skillguard.core.finding import Finding
from skillguard.core.settings import Settings
from skillguard.core.skill import Skill
from skillguard.features.lint.rules.body import check_body
from skillguard.features.lint.rules.breadth import check_breadth
from skillguard.features.lint.rules.description import check_description
from skillguard.features.lint.rules.fields import check_fields
from skillguard.features.lint.rules.files import Bundle, check_files
from skillguard.features.lint.rules.loading import check_loading, has_fields
from skillguard.features.lint.rules.names import check_name
from skillguard.features.lint.rules.phrases import check_phrases
from skillguard.features.lint.rules.safety import check_allowed_tools, check_safety
from skillguard.features.lint.settings import LintSettings
from skillguard.text.markdown import scan


def check_skill(
    skill: Skill, bundle: Bundle, is_link: bool, settings: Settings
) -> Iterator[Finding]:
    lint = settings.table(LintSettings, skill.path)
    outline = scan(skill.body, skill.body_line)
    yield from check_loading(skill, is_link)
    if has_fields(skill):
        yield from check_fields(skill, lint)
        yield from check_name(skill, bundle.spelling)
        yield from check_description(skill)
        yield from check_breadth(skill)
        yield from check_allowed_tools(skill)
        if skill.profile == "router" or skill.triggers:
            from skillguard.features.lint.rules.keywords import check_keywords
            from skillguard.features.lint.rules.router import check_router
            from skillguard.workspace.router_settings import RouterSettings

            router = settings.table(RouterSettings, skill.path)
            yield from check_keywords(skill, router)
            if skill.profile == "router":
                yield from check_router(skill, outline, router)
    yield from check_body(skill, outline, lint)
    yield from check_phrases(skill.path, outline, lint.extra_sentinels, lint.extra_generic_phrases)
    yield from check_files(skill, outline, bundle, lint.max_reference_depth)
    for path, text in ((skill.path, skill.text), *bundle.texts.items()):
        yield from check_safety(path, text)
    if settings.house_rules:
        from skillguard.features.lint.rules.house import check_house_rules

        yield from check_house_rules(skill, outline, settings.house_rules)
