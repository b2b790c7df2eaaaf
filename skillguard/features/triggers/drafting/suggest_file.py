"""Adds drafts to the text of a query file, and accepts them. Every other byte stays as it was."""

from collections.abc import Collection, Sequence

from skillguard.features.triggers.drafting.suggest import Draft
from skillguard.files.edit import ListEditor, Quoted, as_yaml, switched_off
from skillguard.subjects.queries.model import FORMAT_VERSION

_NEW_FILE = f"""\
# What users might ask, and whether this skill should fire for it.
# An entry marked as a draft counts in no gate. Correct or delete it, then run:
#   skillguard triggers --accept
version: {FORMAT_VERSION}
queries:
"""


def with_drafts(text: str | None, path: str, drafts: Sequence[Draft]) -> str:
    """`text` is None for a file that does not exist yet."""
    if not has_content(text):
        text = (text.removesuffix("\n") + "\n" if text else "") + _NEW_FILE
    return ListEditor(text or "", path, "queries").appended(as_yaml(list(map(_fields, drafts))))


def has_content(text: str | None) -> bool:
    return any(line.strip()[:1] not in ("", "#") for line in (text or "").split("\n"))


def accepted(text: str, path: str, lines: Collection[int]) -> str:
    """Without the file's own draft mark, nor those of the entries that start on `lines`."""
    return switched_off(text, path, "draft", lines)


def _fields(draft: Draft) -> dict[str, object]:
    optional = {
        "category": draft.edge and "edge_case",
        "tags": tuple(draft.tags),
        "note": Quoted(draft.note or ""),
        "draft": True,
    }
    given = {key: value for key, value in optional.items() if value}
    return {"query": Quoted(draft.text), "should_trigger": draft.expected, **given}
