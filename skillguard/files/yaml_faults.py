"""A YAML parser's complaints, in plain words."""

import re

from skillguard.core.limits import MAX_NESTING

_COLON = "a colon inside an unquoted value starts a new key: the value needs quotes"
_QUOTE = "Put the whole value in double quotes."


def explain_fault(error: Exception, text: str) -> tuple[int, str, str]:
    """The line (from 0), the cause and the remedy."""
    problem = str(getattr(error, "problem", "") or "")
    context = str(getattr(error, "context", "") or "")
    mark = getattr(error, "problem_mark", None)
    if mark is None:
        return _control_character(text)
    lines = text.split("\n")
    row = min(mark.line, len(lines) - 1)
    opened = getattr(error, "context_mark", None)
    start = opened.line if opened else row
    line = lines[row]
    character = line[mark.column : mark.column + 1]
    value = line.partition(":")[2].strip()

    if "nesting depth" in problem:
        return row, f"it nests over {MAX_NESTING} levels deep", "Flatten it."
    if line.startswith("```"):
        return row, "the YAML is inside a Markdown code fence", "Delete the lines of backticks."
    for near in (row, start, max(row - 1, 0)):
        if re.match(r" *\xa0|[ -]*[\w-]*[:-]\xa0", lines[min(near, row)]):
            cause = "a no-break space stands where YAML needs a plain one"
            return near, cause, "Replace it with a plain space."
    if "mapping values" in problem:
        if (
            line.startswith(" ")
            and line.find(":") == mark.column
            and " " not in line[: mark.column].strip()
        ):
            cause = "this key is indented under a text value, or a colon in that text needs quotes"
            return row, cause, "Line the key up with its neighbours, or quote the whole value."
        return (
            row,
            _COLON,
            _QUOTE,
        )
    if character == "\t" or "tab character" in problem:
        return row, "a tab is used for indentation", "Indent with spaces."
    if "cannot start any token" in problem or "alias" in context or "anchor" in context:
        return row, f"an unquoted value cannot start with `{value[:1] or character}`", _QUOTE
    if "escape" in problem or "hexdecimal" in problem:
        cause = "a backslash inside double quotes starts an escape sequence"
        return row, cause, "Double the backslash, or use single quotes."
    if "quoted scalar" in context:
        return start, "a quote is opened and never closed", "Add the closing quote."
    if "flow" in context:
        return start, "a bracket or brace starts a list or map that is not well formed", _QUOTE
    previous = lines[start - 1].strip() if start else ""
    if "simple key" in context and ": " in previous and " " in previous.partition(": ")[0]:
        return start - 1, _COLON, _QUOTE
    if "simple key" in context:
        cause = "this line is neither `key: value` nor an indented part of the value above"
        return start, cause, "Indent it, or add the colon and the space after it."
    if "block scalar" in context:
        return (
            row,
            "text follows `>` or `|` on the same line",
            "Start it on the next line, indented.",
        )
    if value[:1] in ("'", '"', "[", "{") and mark.column > line.find(":"):
        cause = "text follows the quote or bracket that closes the value"
        return row, cause, "Quote the whole value, and escape any such quote inside it."
    if "block" in context:
        cause = "this line does not line up with the entries above it, or follows a closed quote"
        return row, cause, "Indent the entries of one list or map alike."
    return row, f"the YAML is not well formed ({problem})", "Check quotes and indentation here."


def _control_character(text: str) -> tuple[int, str, str]:
    for index, character in enumerate(text):
        code = ord(character)
        if (code < 32 and character not in "\t\n") or 127 <= code < 160 or code in (0xFFFE, 0xFFFF):
            cause = f"it holds the control character U+{code:04X}"
            return text.count("\n", 0, index), cause, "Delete that character."
    return 0, "it holds a character that YAML does not allow", "Save the file as UTF-8 text."
