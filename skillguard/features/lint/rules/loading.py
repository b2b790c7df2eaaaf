"""Whether a client finds the file and can parse its frontmatter."""

from collections.abc import Iterator

from skillguard.core.finding import FILE_INVALID, Finding, Rule, quoted
from skillguard.core.skill import CODEX_POLICY, IMPLICIT, MANUAL, Fault, Skill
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
    "profiles only warn), and only Gemini CLI reads UTF-16.",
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
CUT_BY_DASHES = Rule(
    "frontmatter-cut-by-dashes",
    "warning",
    "frontmatter",
    "Three dashes inside the frontmatter end it early",
    "Claude Code and the specification's validator stop at the first `---`, even inside quotes or "
    "a comment. It is an error where Claude Code thereby offers a manual-only skill to its model.",
    "Write a comma or a single dash instead.",
    bad="---\nname: pdf-forms\ndescription: Fills in forms --- use when given one.\n---",
    good=_GOOD,
    minutes=1,
)
HIDDEN_FOLDER = Rule(
    "skill-folder-hidden",
    "warning",
    "frontmatter",
    "The skill is in a folder whose name starts with a dot",
    "Codex, Copilot CLI, Gemini CLI and opencode do not look there.",
    "Rename the folder, or exclude it in the settings if the skill is put away on purpose.",
    bad=".agents/skills/.drafts/pdf-forms/SKILL.md",
    good=".agents/skills/drafts/pdf-forms/SKILL.md",
    minutes=1,
)
MANUAL_IGNORED = Rule(
    "manual-only-ignored",
    "warning",
    "frontmatter",
    "The client ignores `disable-model-invocation`",
    "Codex, Gemini CLI and opencode offer such a skill to their model, which may then deploy, "
    "delete or publish unasked.",
    f"Also set `policy.{IMPLICIT}: false` in the skill's {CODEX_POLICY}.",
    bad="disable-model-invocation: true",
    good="disable-model-invocation: false",
    minutes=2,
)

_SKIP_HIDDEN_FOLDERS = ("codex", "copilot", "gemini", "opencode")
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
    if skill.profile in _SKIP_HIDDEN_FOLDERS and "/." in f"/{below_skills}":
        message = f"{dialect_of(skill).client} does not look in a folder that starts with a dot"
        yield HIDDEN_FOLDER.at(skill.path, 1, message)
    if skill.is_manual and skill.model_invocable:
        yield _manual_ignored(skill)
    if skill.profile in ("claude-code", "spec"):
        yield from _dashes(skill)
    for fault in skill.faults:
        if finding := _explain(skill, fault):
            yield finding


def _manual_ignored(skill: Skill) -> Finding:
    client = dialect_of(skill).client
    return MANUAL_IGNORED.at(
        skill.path,
        skill.frontmatter.line(MANUAL),
        f"{client} ignores `{MANUAL}`, and offers the skill to its model",
        help=None
        if skill.profile == "codex"
        else f"A skill cannot hide from {client}. Make it a command, or have it ask first.",
    )


def _dashes(skill: Skill) -> Iterator[Finding]:
    head = skill.source[: skill.body_offset]
    at = head.find(b"---", 3, head.rfind(b"\n---"))
    if at < 0 or any(fault.kind in ("misplaced", "unclosed") for fault in skill.faults):
        return
    line = head.count(b"\n", 0, at) + 1
    lost = [key for key in skill.fields if skill.frontmatter.line(key) > line]
    is_a_comment = head[head.rfind(b"\n", 0, at) + 1 :].startswith(b"#")
    if lost or not is_a_comment:
        is_exposed = skill.is_manual and MANUAL in lost
        named = f", and never reads {quoted(MANUAL if is_exposed else lost[0])}" if lost else ""
        yield CUT_BY_DASHES.at(
            skill.path,
            line,
            f"Claude Code ends the frontmatter at this `---`{named}",
            severity="error" if is_exposed and skill.profile == "claude-code" else None,
            key="",
        )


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
