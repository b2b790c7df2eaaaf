"""From a skill to its constraints."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from skillguard.core.limits import MAX_SKILL_BYTES
from skillguard.core.problems import BadFile
from skillguard.core.skill import Skill
from skillguard.files.tree import Tree
from skillguard.subjects.constraints.author import apply_author_file
from skillguard.subjects.constraints.blocks import read_blocks
from skillguard.subjects.constraints.candidate import Candidate
from skillguard.subjects.constraints.finder import find_candidates
from skillguard.subjects.constraints.identity import constraint_id
from skillguard.subjects.constraints.model import Constraint, Extraction, Signal, Unobservable
from skillguard.subjects.constraints.observable import why_unobservable
from skillguard.subjects.constraints.references import referenced_files
from skillguard.subjects.constraints.template import sections_of
from skillguard.text.words import words

_REFERENCE_DEPTH = 2
_FRONTMATTER = re.compile(r"---\n.*?\n---\n", re.S)


def extract_constraints(tree: Tree, skill: Skill) -> Extraction:
    """SKILL.md, the Markdown that it references, and then the author's corrections."""
    sources, problems = _read_sources(tree, skill)
    constraints: list[Constraint] = []
    unobservable: list[Unobservable] = []
    for path, text in sources.items():
        if path == skill.path:
            body, first_line = skill.body, skill.body_line
        else:
            header = match[0] if (match := _FRONTMATTER.match(text)) else ""
            body, first_line = text[len(header) :], header.count("\n") + 1
        name = posixpath.relpath(f"/{path}", f"/{skill.folder}")
        for found in extract_from_markdown(body, path, first_line, name):
            if isinstance(found, Constraint):
                constraints.append(found)
            else:
                unobservable.append(found)
    extraction = Extraction(tuple(constraints), tuple(unobservable), sources, problems=problems)
    return apply_author_file(tree, skill, extraction)


def extract_from_markdown(
    markdown: str, path: str = "SKILL.md", first_line: int = 1, name: str = "SKILL.md"
) -> list[Constraint | Unobservable]:
    """One file's instructions in order. `name` is its path within the skill."""
    found: list[Constraint | Unobservable] = []
    first_seen: dict[tuple[str, str], int] = {}
    uses: Counter[str] = Counter()
    read = _read(markdown, path, first_line, in_reference=name.lower() != "skill.md")
    for constraint, reason in sorted(read, key=lambda pair: pair[0].line):
        identifier = constraint_id(name, constraint.text)
        uses[identifier] += 1
        if uses[identifier] > 1:
            identifier += f"-{uses[identifier]}"
        meaning = (" ".join(words(constraint.predicate)), constraint.section)
        listed = constraint.kind in ("must-do", "must-not")
        if not reason and meaning in first_seen and not listed:
            reason = f"it repeats line {first_seen[meaning]}"
        if reason:
            place = (identifier, path, constraint.line, constraint.end_line, constraint.text)
            found.append(Unobservable(*place, reason, constraint.kind, constraint.forbids))
        else:
            first_seen.setdefault(meaning, constraint.line)
            found.append(replace(constraint, id=identifier))
    return found


def _read(
    markdown: str, path: str, first_line: int, in_reference: bool
) -> Iterator[tuple[Constraint, str | None]]:
    blocks = read_blocks(markdown, first_line)
    sections = sections_of(blocks, markdown.split("\n"), first_line)
    for title, line in sections:
        behaviour, signals = f'include the section "{title}"', (Signal("heading", title),)
        yield Constraint("", path, line, line, "output", title, behaviour, signals=signals), None
    section_lines = {section.line for section in sections}
    for candidate in find_candidates(blocks, in_reference):
        if candidate.line not in section_lines:
            yield _constraint(candidate, path), why_unobservable(candidate, in_reference)


def _constraint(candidate: Candidate, path: str) -> Constraint:
    block, reading = candidate.block, candidate.reading
    return Constraint(
        "",
        path,
        candidate.line,
        candidate.end_line,
        candidate.kind,
        candidate.text,
        reading.behaviour,
        reading.condition,
        reading.forbids,
        candidate.signals,
        section="".join(block.headings[-1:]),
        context=" ".join("".join(block.leads[-1:]).split())[:300],
    )


def _read_sources(tree: Tree, skill: Skill) -> tuple[dict[str, str], tuple[BadFile, ...]]:
    sources = {skill.path: skill.text}
    problems: dict[str, BadFile] = {}
    for _ in range(_REFERENCE_DEPTH):
        for path, text in list(sources.items()):
            for target in referenced_files(tree, skill, path, text):
                if target in sources or target in problems:
                    continue
                try:
                    sources[target] = tree.read_text(target, MAX_SKILL_BYTES)
                except BadFile as problem:
                    problems[target] = problem
    return sources, tuple(problems.values())
