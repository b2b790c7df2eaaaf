"""The shapes in which people keep labelled queries. Keys match in any case, with - or _."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from skillguard.core.document import Address, Document
from skillguard.core.finding import quoted
from skillguard.core.skill import as_list
from skillguard.subjects.queries.model import FORMAT_VERSION, QUERY_FILE, Category, Query, QueryFile
from skillguard.text.words import nearest

_QUERY_LISTS = ("queries", "triggers", "triggerevals", "evalqueries", "triggerqueries")
# These also hold tests of other kinds, so an entry with no label is no fault.
_MIXED_LISTS = ("cases", "testcases", "tests", "evals")
_LABELLED_LISTS = {
    f"should{negation}{verb}{suffix}": not negation
    for negation in ("", "not")
    for verb in ("trigger", "fire", "activate")
    for suffix in ("", "prompts", "queries")
}
TEXT_KEYS = ("query", "q", "prompt", "text", "input")
_LABEL_KEYS = ("shouldtrigger", "shouldfire", "shouldactivate", "fire", "fires")
_LOOSE_LABEL_KEYS = ("expect", "expected")
# On a negative, the last two would name the skill that should fire in its place.
_SKILL_KEYS = ("skill", "skillname", "expectskill", "expectedskill")
_RESULT_KEYS = frozenset({"triggerrate", "triggered", "fired", "pass", "passed"})
_KNOWN_KEYS = frozenset({*TEXT_KEYS, *_LABEL_KEYS, "id", "note", "notes", "tags"})
_LABELS = {
    **dict.fromkeys(("true", "yes", "1", "trigger", "fire", "activate", "shouldtrigger"), True),
    **dict.fromkeys(("false", "no", "0", "notrigger", "nofire", "shouldnottrigger"), False),
    # As people type them into a spreadsheet, and as it saves them in other languages.
    **dict.fromkeys(("y", "positive", "wahr", "vrai", "verdadero", "verdadeiro", "vero"), True),
    **dict.fromkeys(("n", "negative", "falsch", "faux", "falso"), False),
}
_CATEGORY_LABELS = {"truepositive": True, "truenegative": False}


def queries_in(document: Document, expected: bool) -> QueryFile | None:
    reader = _Reader(document, expected)
    if not reader.read():
        return None
    hints = (reader.top.get(key) for key in ("skillpath", "skill", "skillname", "id", "name"))
    return QueryFile(
        document.path,
        tuple(reader.queries),
        tuple(hint.strip() for hint in hints if isinstance(hint, str)),
        tuple(reader.faults),
        reader.has_strange_keys and not reader.queries and not document.path.endswith(QUERY_FILE),
    )


@lru_cache(maxsize=1024)
def plain(word: str) -> str:
    return "".join(filter(str.isalnum, word.lower()))


def _fields(value: object) -> dict[str, Any]:
    return {plain(key): item for key, item in value.items()} if isinstance(value, dict) else {}


def _first(fields: Mapping[str, Any], keys: tuple[str, ...]) -> Any:
    for key in keys:
        if (value := fields.get(key)) is not None:
            return value
    return None


def _truth(value: object) -> bool | None:
    if isinstance(value, bool) or value is None:
        return value
    return _LABELS.get(plain(str(value))) if value != -1 else None


def _is_labelled(entry: object) -> bool:
    fields = _fields(entry)
    loose = _first(fields, _LOOSE_LABEL_KEYS)
    return (
        _first(fields, TEXT_KEYS) is not None
        and _RESULT_KEYS.isdisjoint(fields)
        and (_first(fields, _LABEL_KEYS) is not None or "trigger" in str(loose)[:20].lower())
    )


def _no_label(entry: object) -> str:
    keys = entry if isinstance(entry, dict) else ()
    misspelt = nearest("should_trigger", (key for key in keys if plain(key) not in _KNOWN_KEYS))
    return "has no label" + (f"; write {quoted(misspelt)} as `should_trigger`" if misspelt else "")


class _Reader:
    def __init__(self, document: Document, expected: bool) -> None:
        self.document = document
        self.expected = expected
        self.top = _fields(document.value)
        self.queries: list[Query] = []
        self.faults: list[tuple[int, str]] = []
        self.has_strange_keys = False

    def read(self) -> bool:
        """Whether the document has the shape of a query file."""
        value = self.document.value
        if self.document.path.endswith(QUERY_FILE):
            self._check_version()
        if not isinstance(value, dict):
            return self._read_list((), value, mixed=False)
        recognised = False
        for key, entries in value.items():
            name = plain(key)
            if name in _QUERY_LISTS or name in _MIXED_LISTS:
                recognised |= self._read_list((key,), entries, name in _MIXED_LISTS)
            elif name in _LABELLED_LISTS and isinstance(entries, list):
                for address, entry in _entries((key,), entries):
                    self._read_entry(address, entry, _LABELLED_LISTS[name])
                recognised |= self.expected or bool(entries)
            elif name == "stimuli" and isinstance(entries, list):
                for address, entry in _entries((key,), entries):
                    self._read_stimulus(address, _fields(entry))
                recognised |= bool(self.queries)
        return recognised

    def _check_version(self) -> None:
        version = self.top.get("version", FORMAT_VERSION)
        if str(version).removesuffix(".0") != str(FORMAT_VERSION):
            raise self.document.problem(
                ("version",),
                f"its format version is {quoted(version)}, and this skillguard reads "
                f"version {FORMAT_VERSION}",
                "Upgrade skillguard, or correct the version.",
            )

    def _read_list(self, parent: Address, entries: object, mixed: bool) -> bool:
        if not isinstance(entries, list):
            return entries is None and self.expected and not mixed
        if not any(map(_is_labelled, entries)):
            results = any(not _RESULT_KEYS.isdisjoint(_fields(entry)) for entry in entries)
            if results or not self.expected:
                return False
        for address, entry in _entries(parent, entries):
            if self.expected or not mixed or _is_labelled(entry):
                self._read_entry(address, entry, None)
        return True

    def _read_entry(self, address: Address, entry: object, label: bool | None) -> None:
        fields = _fields(entry) if isinstance(entry, dict) else {"query": entry}
        text, line = _first(fields, TEXT_KEYS), self.document.line(*address)
        self.has_strange_keys |= not fields.keys() <= _KNOWN_KEYS
        if text is None or isinstance(text, dict | list):
            self.faults.append((line, "this entry has no `query` text"))
            return
        written = _first(fields, _LABEL_KEYS + _LOOSE_LABEL_KEYS)
        category = plain(str(fields.get("category")))
        if label is None:
            label = _CATEGORY_LABELS.get(category) if written is None else _truth(written)
        if label is None:
            fault = _no_label(entry) if written is None else f"has the label {quoted(written)}"
            self.faults.append((line, f"{quoted(text)} {fault}"))
        elif _CATEGORY_LABELS.get(category, label) != label:
            fault = f"has a label that contradicts its category {quoted(fields['category'])}"
            self.faults.append((line, f"{quoted(text)} {fault}"))
        else:
            skill = _first(fields, _SKILL_KEYS if label else _SKILL_KEYS[:2])
            self._add(str(text), label, line, fields, skill if isinstance(skill, str) else None)

    def _read_stimulus(self, address: Address, fields: Mapping[str, Any]) -> None:
        """Vally names the skills that a prompt must and must not invoke in its graders."""
        graders = fields.get("graders") or self.top.get("graders")
        prompt = fields.get("prompt")
        for grader in map(_fields, graders if isinstance(graders, list) else ()):
            if grader.get("type") == "skill-invocation" and isinstance(prompt, str):
                config = _fields(grader.get("config"))
                for key, label in (("required", True), ("disallowed", False)):
                    for skill in as_list(config.get(key)):
                        self._add(prompt, label, self.document.line(*address), {}, skill)

    def _add(
        self, text: str, label: bool, line: int, fields: Mapping[str, Any], skill: str | None
    ) -> None:
        category: Category = "true_positive" if label else "true_negative"
        if plain(str(fields.get("category"))) == "edgecase":
            category = "edge_case"
        tags = as_list(_first(fields, ("tags", "domaintags", "domains", "domain")))
        draft = bool(_truth(fields.get("draft", self.top.get("draft"))))
        text = text.replace("\N{NO-BREAK SPACE}", " ")
        self.queries.append(
            Query(text, label, category, self.document.path, line, tags, draft, skill)
        )


def _entries(parent: Address, entries: list[object]) -> Iterator[tuple[Address, object]]:
    for index, entry in enumerate(entries):
        if entry is not None and entry != {}:
            yield (*parent, index), entry
