"""Runs every rule that needs only one skill."""

from collections.abc import Iterator

from skillguard.model.finding import Finding
from skillguard.model.settings import Settings
from skillguard.model.settings.lint import LintSettings
from skillguard.model.skill import Skill
from skillguard.rules.breadth import check_breadth
from skillguard.rules.phrases import check_phrases
from skillguard.rules.skill.body import check_body
from skillguard.rules.skill.description import check_description
from skillguard.rules.skill.fields import check_fields
from skillguard.rules.skill.files import Bundle, check_files
from skillguard.rules.skill.loading import check_loading, has_fields
from skillguard.rules.skill.names import check_name
from skillguard.rules.skill.safety import check_allowed_tools, check_safety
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
            from skillguard.model.settings.router import RouterSettings
            from skillguard.rules.skill.keywords import check_keywords
            from skillguard.rules.skill.router import check_router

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
        from skillguard.rules.skill.house import check_house_rules

        yield from check_house_rules(skill, outline, settings.house_rules)
