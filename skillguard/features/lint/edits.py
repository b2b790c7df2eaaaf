"""Safe fixes. Each rewrites only the lines of one field, and must read back as intended."""

import json
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from skillguard.core.finding import Finding
from skillguard.core.problems import BadFile
from skillguard.core.skill import Skill, as_list
from skillguard.features.lint.rules.names import is_kebab_case
from skillguard.files.yaml_document import load_yaml

_FIELD = re.compile(r"( *)([\w-]+):[ \t]+(\S.*?)[ \t]*")


class Edit(NamedTuple):
    """Replaces lines `first` to `last`, counted from 1."""

    first: int
    last: int
    lines: list[str]


def edit_for(finding: Finding, skill: Skill, name_is_free: Callable[[str], bool]) -> Edit | None:
    lines = skill.text.split("\n")[: skill.body_line - 1]
    if finding.line > len(lines):
        return None
    rule = finding.rule.id
    if rule in ("name-mismatch", "name-format"):
        return _rename(skill, lines, finding.line, name_is_free)
    if rule == "trigger-duplicate":
        return _drop_repeats(skill, lines)
    needs_quotes = (
        rule == "value-cut-by-comment"
        or (rule == "yaml-invalid" and "quote" in finding.help.lower())
        or (rule == "field-type" and finding.key in ("name", "description", "argument-hint"))
    )
    return _quote(lines, finding.line, rule == "field-type") if needs_quotes else None


def _quote(lines: list[str], line: int, has_real_comments: bool) -> Edit | None:
    # A fault on a continuation line belongs to the top-level field that the value began in.
    starts = (row for row in range(line - 1, 0, -1) if not lines[row].startswith(" "))
    top = next(starts, line - 1)
    first = top if _FIELD.fullmatch(lines[top]) else line - 1
    field = _FIELD.fullmatch(lines[first])
    if not field or field[3].startswith(("'", '"', "|", ">")):
        return None
    rest = list(_continuation(lines, first, len(field[1])))
    comment = r" +#" if has_real_comments else r"  +# | # ?skillguard:"
    value = field[3] if rest else re.split(comment, field[3])[0]
    # An indented line shaped like a field is more likely one that slipped than part of the text.
    if any(re.match(r" *[a-z][\w-]*:(?: |$)", text) for text in rest):
        return None
    escaped = [json.dumps(text, ensure_ascii=False)[1:-1] for text in (value, *rest)]
    escaped[0] = f'{lines[first][: field.start(3)]}"{escaped[0]}'
    escaped[-1] += '"' if rest else '"' + lines[first][field.start(3) + len(value) :]
    meant = " ".join(text.strip() for text in (value, *rest))
    return Edit(first + 1, first + 1 + len(rest), escaped) if _reads_as(escaped, meant) else None


def _continuation(lines: list[str], first: int, indent: int) -> Iterator[str]:
    for text in lines[first + 1 :]:
        if not text.strip() or not text.startswith(" " * (indent + 1)):
            return
        yield text


def _rename(
    skill: Skill, lines: list[str], line: int, is_free: Callable[[str], bool]
) -> Edit | None:
    folder = skill.folder.rpartition("/")[2]
    name = folder or "-".join(re.findall(r"[^\W_]+", skill.name.lower()))
    before, found, after = lines[line - 1].partition(":")
    renamed = [before + found + after.replace(skill.name, name, 1)]
    is_safe = is_kebab_case(name) and len(name) <= 64 and is_free(name) and _reads_as(renamed, name)
    return Edit(line, line, renamed) if is_safe else None


def _drop_repeats(skill: Skill, lines: list[str]) -> Edit | None:
    triggers = skill.triggers
    folded = [trigger.casefold() for trigger in triggers]
    index = next(index for index, text in enumerate(folded) if text in folded[:index])
    line = skill.frontmatter.line("metadata", "triggers", index)
    text = lines[line - 1]
    if text.lstrip().startswith("- "):
        return None if "#" in text else Edit(line, line, [])
    repeats = list(
        re.finditer(rf""", *(["']?){re.escape(triggers[index])}\1(?= *(?:[,\]"'#]|$))""", text)
    )
    if not repeats:
        return None
    shorter = [text[: repeats[-1].start()] + text[repeats[-1].end() :]]
    kept = triggers[:index] + triggers[index + 1 :]
    return Edit(line, line, shorter) if as_list(_read(shorter)) == kept else None


def _reads_as(lines: list[str], meant: str) -> bool:
    return bool(_read(lines) == meant)


def _read(lines: list[str]) -> object:
    """The value of the one field that `lines` hold."""
    try:
        fields = load_yaml("\n".join(lines), "").value
    except BadFile:
        return None
    return next(iter(fields.values())) if isinstance(fields, dict) and len(fields) == 1 else None
