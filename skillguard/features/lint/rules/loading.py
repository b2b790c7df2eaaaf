"""Whether a client finds the file and can parse its frontmatter."""

from collections.abc import Iterator

from skillguard.core.finding import FILE_INVALID, Finding, Rule, quoted
from skillguard.core.skill import Fault, Skill
from skillguard.features.lint.rules.dialects import dialect_of

_GOOD = "---\nname: pdf-forms\ndescription: Fills in PDF forms. Use when given one.\n---"

FILE_NAME_CASE = Rule(
    "file-name-case",
    "error",
    "frontmatter",
    "The entry file is not spelt SKILL.md",
    "Another spelling works on macOS and Windows, and is never found on Linux.",
    "Rename it with `git mv`, or run `skillguard lint --fix`.",
    bad="pdf-forms/skill.md",
    good="pdf-forms/SKILL.md",
    minutes=1,
)
SYMLINKED = Rule(
    "symlinked-skill-file",
    "warning",
    "frontmatter",
    "SKILL.md is a symbolic link",
    "Codex follows a linked folder, but passes over a linked SKILL.md.",
    "Link the skill's folder instead, or copy the file.",
    bad=".agents/skills/pdf-forms/SKILL.md -> ../../../docs/pdf.md",
    good=".agents/skills/pdf-forms -> ../../skills/pdf-forms",
)
TOO_DEEP = Rule(
    "skill-too-deep",
    "error",
    "frontmatter",
    "The skill is in a subfolder that the client does not search",
    "Gemini CLI looks only one folder deep.",
    "Move the skill's folder directly under `skills/`.",
    bad=".gemini/skills/documents/pdf-forms/SKILL.md",
    good=".gemini/skills/pdf-forms/SKILL.md",
)
ENCODING = Rule(
    "file-encoding",
    "error",
    "frontmatter",
    "The file starts with a byte order mark, or is not UTF-8",
    "Codex and the reference validator see no frontmatter behind a byte order mark (other "
    "profiles only warn), and no client reads UTF-16.",
    "Save it as UTF-8 without a BOM, or run `skillguard lint --fix`.",
    bad="<U+FEFF>" + _GOOD,
    good=_GOOD,
    minutes=1,
)
MISSING = Rule(
    "frontmatter-missing",
    "error",
    "frontmatter",
    "There is no frontmatter, or it is not closed",
    "Clients choose a skill by its frontmatter, and most skip a file that has none.",
    "Start the file with `name` and `description` between two `---` lines.",
    bad="# PDF forms\n\nFill in each field.",
    good=_GOOD,
)
MISPLACED = Rule(
    "frontmatter-not-first",
    "error",
    "frontmatter",
    "Something comes before the frontmatter",
    "Frontmatter counts only on line 1. Below a comment or a blank line it is body text.",
    "Move whatever is above the opening `---` to below the closing one.",
    bad="<!-- Generated file -->\n" + _GOOD,
    good=_GOOD + "\n<!-- Generated file -->",
    minutes=1,
)
INVALID_YAML = Rule(
    "yaml-invalid",
    "error",
    "frontmatter",
    "The frontmatter is not valid YAML",
    "Some clients repair it, so it may work for you. Strict loaders and installers drop the skill "
    "without a word.",
    "Put the whole value in double quotes.",
    bad="---\nname: pdf-forms\ndescription: Fills in forms. Use when: a PDF has fields.\n---",
    good='---\nname: pdf-forms\ndescription: "Fills in forms. Use when: a PDF has fields."\n---',
    minutes=2,
)
DUPLICATE_KEY = Rule(
    "duplicate-key",
    "error",
    "frontmatter",
    "A key appears twice",
    "Python loaders keep the last value silently. JavaScript loaders refuse the file.",
    "Keep one of the two.",
    bad=_GOOD[:-3] + "license: MIT\nlicense: Apache-2.0\n---",
    good=_GOOD[:-3] + "license: MIT\n---",
    minutes=1,
)
CUT_BY_COMMENT = Rule(
    "value-cut-by-comment",
    "warning",
    "frontmatter",
    "A # cuts a value short",
    "In an unquoted value, a space and a # start a comment. The model never sees the rest.",
    "Put the whole value in double quotes, or run `skillguard lint --fix`.",
    bad="---\nname: pdf-forms\ndescription: Fills in form #7. Use when given one.\n---",
    good='---\nname: pdf-forms\ndescription: "Fills in form #7. Use when given one."\n---',
    minutes=1,
)

_PROSE_FIELDS = (
    "description",
    "when_to_use",
    "compatibility",
    "argument-hint",
    "metadata.triggers",
)


def has_fields(skill: Skill) -> bool:
    """Whether there is frontmatter whose fields are worth judging."""
    kinds = {fault.kind for fault in skill.faults}
    return kinds.isdisjoint({"unreadable", "missing", "unclosed"}) and (
        "yaml" not in kinds or bool(skill.fields)
    )


def check_loading(skill: Skill, is_link: bool) -> Iterator[Finding]:
    file_name = skill.path.rpartition("/")[2]
    if file_name != "SKILL.md":
        yield FILE_NAME_CASE.at(skill.path, 1, f"the file is named `{file_name}`, not `SKILL.md`")
    if is_link and skill.profile == "codex":
        yield SYMLINKED.at(skill.path, 1, "Codex ignores a SKILL.md that is a symbolic link")
    below_skills = f"/{skill.folder}".partition("/skills/")[2]
    if skill.profile == "gemini" and "/" in below_skills:
        yield TOO_DEEP.at(skill.path, 1, "Gemini CLI does not look this many folders deep")
    for fault in skill.faults:
        if finding := _explain(skill, fault):
            yield finding


def cuts_value(skill: Skill, fault: Fault) -> bool:
    """Tells lost words from a comment that was meant: that one follows a finished sentence."""
    if fault.kind != "comment" or fault.detail not in _PROSE_FIELDS:
        return False
    comment = fault.remedy
    finished = skill.text_field(fault.detail).endswith((".", "!", "?")) or comment.startswith("  ")
    return not (finished and comment.lstrip().startswith("# ")) and "skillguard:" not in comment


def _explain(skill: Skill, fault: Fault) -> Finding | None:
    path, line, dialect = skill.path, fault.line, dialect_of(skill)
    match fault.kind:
        case "unreadable":
            return FILE_INVALID.at(path, line, fault.detail, help=fault.remedy)
        case "bom":
            message = "a byte order mark (BOM) hides the frontmatter from Codex"
            return ENCODING.at(path, line, message, severity=dialect.severity("bom"))
        case "encoding":
            return ENCODING.at(path, line, f"the file is {fault.detail}, and clients read UTF-8")
        case "missing":
            message = "the file has no frontmatter" if skill.source.strip() else "the file is empty"
            return MISSING.at(path, line, message, severity=dialect.severity("no-description"))
        case "unclosed":
            remedy = "Add a `---` line after the last field."
            return MISSING.at(path, line, "the frontmatter is never closed", help=remedy)
        case "misplaced":
            message = f"the frontmatter starts on line {fault.detail}, so clients do not see it"
            return MISPLACED.at(path, line, message, key="")
        case "yaml":
            message = f"the frontmatter is not valid YAML: {fault.detail}"
            return INVALID_YAML.at(path, line, message, help=fault.remedy)
        case "duplicate-key":
            return DUPLICATE_KEY.at(path, line, f"the key {quoted(fault.detail)} appears twice")
    if cuts_value(skill, fault):
        message = f"YAML reads {quoted(fault.remedy)} as a comment, so `{fault.detail}` loses it"
        return CUT_BY_COMMENT.at(path, line, message, key=fault.detail)
    return None
