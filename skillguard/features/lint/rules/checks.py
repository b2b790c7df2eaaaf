"""Runs every rule that needs only one skill, command or subagent."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from skillguard.core.document import Document
from skillguard.core.finding import Finding
from skillguard.core.settings import Settings
from skillguard.core.skill import Skill
from skillguard.features.lint.rules.body import check_body
from skillguard.features.lint.rules.breadth import check_breadth
from skillguard.features.lint.rules.consistency import check_consistency
from skillguard.features.lint.rules.data_blocks import check_data_blocks
from skillguard.features.lint.rules.description import check_description
from skillguard.features.lint.rules.fields import check_fields
from skillguard.features.lint.rules.files import check_files
from skillguard.features.lint.rules.loader import check_loader_syntax
from skillguard.features.lint.rules.loading import check_loading, has_fields
from skillguard.features.lint.rules.names import check_name
from skillguard.features.lint.rules.numbering import check_numbering
from skillguard.features.lint.rules.page import Bundle, Page
from skillguard.features.lint.rules.phrases import check_phrases
from skillguard.features.lint.rules.safety import check_allowed_tools, check_safety
from skillguard.features.lint.rules.structure import check_structure
from skillguard.features.lint.rules.uses import find_uses
from skillguard.features.lint.settings import LintSettings
from skillguard.text.markdown import Outline, scan
from skillguard.workspace.frontmatter import split_frontmatter

if TYPE_CHECKING:
    from skillguard.features.lint.use import Use
    from skillguard.subjects.plugins.prompts import Prompt


def check_skill(
    skill: Skill, bundle: Bundle, is_link: bool, settings: Settings
) -> tuple[list[Finding], list[Use]]:
    lint = settings.table(LintSettings, skill.path)
    outline = Outline(skill.body, skill.body_line, skill.source[skill.body_offset :])
    findings = list(_check_entry_file(skill, outline, bundle, is_link, settings))
    entry = Page(
        skill.path, "skill", outline, skill.frontmatter, skill.folder, bundle.plugin, skill.profile
    )
    pages = [entry]
    if bundle.texts:
        from skillguard.features.lint.rules.reach import follow_references

        references, out_of_reach = follow_references(entry, bundle, lint.max_reference_depth)
        pages += references
        findings += out_of_reach
    return check_pages(pages, bundle, lint, findings)


def check_prompt(
    path: str, text: str, prompt: Prompt, bundle: Bundle, settings: Settings
) -> tuple[list[Finding], list[Use]]:
    frontmatter, start = Document(path, {}, {}), 0
    if text.startswith("---"):
        frontmatter, start, _ = split_frontmatter(text, path)
    outline = scan(text[start:], text.count("\n", 0, start) + 1)
    page = Page(path, prompt.kind, outline, frontmatter, prompt.home, bundle.plugin, prompt.profile)
    lint = settings.table(LintSettings, path)
    return check_pages([page], bundle, lint, list(check_safety(path, text)))


def check_pages(
    pages: list[Page], bundle: Bundle, lint: LintSettings, findings: list[Finding]
) -> tuple[list[Finding], list[Use]]:
    findings += check_files(pages, bundle)
    for page in pages:
        if page.kind != "skill":  # The same words may be a sample there, so they do not block.
            phrases = check_phrases(
                page.path, page.outline, lint.extra_sentinels, lint.extra_generic_phrases
            )
            findings += (finding._replace(severity="warning") for finding in phrases)
        findings += check_structure(page)
        findings += check_numbering(page)
        findings += check_consistency(page)
        findings += check_data_blocks(page)
        findings += check_loader_syntax(page, bundle)
    return findings, [use for page in pages for use in find_uses(page, bundle.plugin_names)]


def _check_entry_file(
    skill: Skill, outline: Outline, bundle: Bundle, is_link: bool, settings: Settings
) -> Iterator[Finding]:
    lint = settings.table(LintSettings, skill.path)
    yield from check_loading(skill, is_link)
    if has_fields(skill):
        yield from check_fields(skill, lint)
        yield from check_name(skill, bundle.around.spelling)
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
    yield from check_safety(skill.path, skill.text, skill.source)
    for path, text in bundle.texts.items():
        yield from check_safety(path, text)
    if settings.house_rules:
        from skillguard.features.lint.rules.house import check_house_rules

        yield from check_house_rules(skill, outline, settings.house_rules)
