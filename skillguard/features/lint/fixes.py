"""Fixes for frontmatter. Each rewrites the lines of one field, and must read back as intended.

They need the YAML parser, git or the whole catalogue, so they are worked out only on request.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property

from skillguard.core.finding import Finding
from skillguard.core.fix import Edit, Fix, Span
from skillguard.core.problems import BadFile, CannotRun
from skillguard.core.skill import Skill, as_list
from skillguard.features.lint.rules.catalogue import collection_of
from skillguard.features.lint.rules.names import is_kebab_case
from skillguard.files.revision import Revision
from skillguard.files.worktree import find_upwards
from skillguard.files.yaml_document import load_yaml
from skillguard.subjects.plugins.find import packaging
from skillguard.workspace.router_settings import RouterSettings
from skillguard.workspace.skills import peek_name
from skillguard.workspace.workspace import Workspace

_FIELD = re.compile(r"( *)([\w-]+):[ \t]+(\S.*?)[ \t]*")


class Fixer:
    def __init__(self, workspace: Workspace, names: Mapping[str, str]) -> None:
        self._workspace = workspace
        self._names = names
        self._taken = Counter((collection_of(path), name) for path, name in names.items())

    def with_fix(self, finding: Finding) -> Finding:
        if finding.fix or finding.path not in self._names:
            return finding
        return finding._replace(fix=self._fix(finding, self._workspace.skill(finding.path)))

    def _fix(self, finding: Finding, skill: Skill) -> Fix | None:
        lines = skill.text.split("\n")[: skill.body_line - 1]
        match finding.rule.id:
            case "file-name-case":
                return Fix("Rename it to SKILL.md", new_path=skill.file("SKILL.md"))
            case "file-encoding" if any(fault.kind == "bom" for fault in skill.faults):
                return Fix("Drop the byte order mark", action="drop-bom")
            case _ if finding.line > len(lines):
                return None
            case "name-mismatch" | "name-format":
                return self._rename(skill, lines, finding.line)
            case "trigger-duplicate" if self._can_spare_a_trigger(skill):
                return _drop_repeats(skill, lines)
            case "value-cut-by-comment" | "yaml-invalid":
                return _quote(lines, finding.line, finding.rule.id)
            case "field-type" if finding.key in ("name", "description", "argument-hint"):
                return _quote(lines, finding.line, finding.rule.id)
        return None

    def _can_spare_a_trigger(self, skill: Skill) -> bool:
        """Dropping a repeat must not turn a warning into a trigger-count error."""
        router = self._workspace.settings.table(RouterSettings, skill.path)
        return skill.profile != "router" or len(skill.triggers) > router.min_triggers

    def _rename(self, skill: Skill, lines: list[str], line: int) -> Fix | None:
        folder = skill.folder.rpartition("/")[2]
        name = folder or "-".join(re.findall(r"[^\W_]+", skill.name.lower()))
        before, found, after = lines[line - 1].partition(":")
        renamed = [before + found + after.replace(skill.name, name, 1)]
        is_valid = is_kebab_case(name) and len(name) <= 64 and _reads_as(renamed, name)
        if (
            not is_valid
            or self._taken[collection_of(skill.path), name]
            or self._strands(skill, name)
        ):
            return None
        self._taken[collection_of(skill.path), name] += 1
        edit = _replacing(lines, line, renamed)
        return Fix(f"Rename the skill to {name}", (edit,), safe=not self._is_published(skill))

    def _strands(self, skill: Skill, name: str) -> bool:
        """Whether other skills would be left referring to the old name."""
        domain = skill.folder.rpartition("/")[0].rpartition("/")[2]
        return skill.name != f"{domain}-{name}" and skill.name in self._referred_to

    @cached_property
    def _referred_to(self) -> set[str]:
        return {name for skill in self._workspace.catalogue for name in skill.related_skills}

    def _is_published(self, skill: Skill) -> bool:
        """People may call it by this name if it was committed so, or there is no telling."""
        if self._committed is None:
            return bool(packaging(self._workspace).holders(skill.path)) or not self._is_in_git
        return peek_name(self._committed, skill.path) == skill.name

    @cached_property
    def _committed(self) -> Revision | None:
        try:
            return Revision(self._workspace.tree.root, "HEAD")
        except CannotRun:
            return None

    @property
    def _is_in_git(self) -> bool:
        return find_upwards(self._workspace.tree.root, ".git") is not None


def _replacing(lines: list[str], first: int, new: list[str]) -> Edit:
    """As many lines as `new` has, from `first`, which is counted from 1."""
    last = first + len(new) - 1
    return Edit(Span(first, 1, last, len(lines[last - 1]) + 1), "\n".join(new))


def _quote(lines: list[str], line: int, rule: str) -> Fix | None:
    # A fault on a continuation line belongs to the top-level field that the value began in.
    starts = (row for row in range(line - 1, 0, -1) if not lines[row].startswith(" "))
    top = next(starts, line - 1)
    first = top if _FIELD.fullmatch(lines[top]) else line - 1
    field = _FIELD.fullmatch(lines[first])
    if not field or field[3].startswith(("'", '"', "|", ">")):
        return None
    rest = list(_continuation(lines, first, len(field[1])))
    if rule == "yaml-invalid" and _read([lines[first], *rest]) is not None:
        return None  # The fault lies elsewhere.
    comment = r" +#" if rule == "field-type" else r"  +# | # ?skillguard:"
    value = field[3] if rest else re.split(comment, field[3])[0]
    # An indented line shaped like a field is more likely one that slipped than part of the text.
    if any(re.match(r" *[a-z][\w-]*:(?: |$)", text) for text in rest):
        return None
    escaped = [json.dumps(text, ensure_ascii=False)[1:-1] for text in (value, *rest)]
    escaped[0] = f'{lines[first][: field.start(3)]}"{escaped[0]}'
    escaped[-1] += '"' if rest else '"' + lines[first][field.start(3) + len(value) :]
    meant = " ".join(text.strip() for text in (value, *rest))
    fix = Fix("Quote the value", (_replacing(lines, first + 1, escaped),))
    return fix if _reads_as(escaped, meant) else None


def _continuation(lines: list[str], first: int, indent: int) -> Iterator[str]:
    for text in lines[first + 1 :]:
        if not text.strip() or not text.startswith(" " * (indent + 1)):
            return
        yield text


def _drop_repeats(skill: Skill, lines: list[str]) -> Fix | None:
    title, triggers = "Drop the repeat", skill.triggers
    folded = [trigger.casefold() for trigger in triggers]
    index = next(index for index, text in enumerate(folded) if text in folded[:index])
    line = skill.frontmatter.line("metadata", "triggers", index)
    text = lines[line - 1]
    if text.lstrip().startswith("- "):
        return None if "#" in text else Fix(title, (Edit(Span(line, 1, line + 1, 1), ""),))
    repeats = list(
        re.finditer(rf""", *(["']?){re.escape(triggers[index])}\1(?= *(?:[,\]"'#]|$))""", text)
    )
    if not repeats:
        return None
    shorter = [text[: repeats[-1].start()] + text[repeats[-1].end() :]]
    kept = triggers[:index] + triggers[index + 1 :]
    fix = Fix(title, (_replacing(lines, line, shorter),))
    return fix if as_list(_read(shorter)) == kept else None


def _reads_as(lines: list[str], meant: str) -> bool:
    return bool(_read(lines) == meant)


def _read(lines: list[str]) -> object:
    """The value of the one field that `lines` hold."""
    try:
        fields = load_yaml("\n".join(lines), "").value
    except BadFile:
        return None
    return next(iter(fields.values())) if isinstance(fields, dict) and len(fields) == 1 else None
