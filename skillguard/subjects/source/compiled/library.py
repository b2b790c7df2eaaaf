"""What the standard libraries do with text, lists and maps."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from skillguard.subjects.source.compiled.objects import Foreign, Items, Record, doubt
from skillguard.subjects.source.values import (
    BRACE_SLOTS,
    PERCENT_SLOTS,
    UNKNOWN,
    Unknown,
    concatenate,
    dedent,
    edited,
    is_text,
    member_of,
    spread,
    unnamed,
)
from skillguard.subjects.source.values import formatted as fill

# Methods that give their owner in another type, and functions that give their one argument.
_SAME = frozenset(
    {"to_string", "to_owned", "into", "into_owned", "clone", "cloned", "unwrap", "expect", "iter"}
    | {"as_str", "as_ref", "as_object", "as_object_mut", "to_vec", "into_iter", "collect", "value"}
    | {"unwrap_or_default", "toString", "ToString", "ToArray", "ToList", "RootElement"}
)
_WRAPPERS = frozenset(
    {"Some", "Ok", "Arc.new", "Box.new", "Rc.new", "Cow.Borrowed", "Cow.Owned", "Cow.from"}
    | {"String.from", "Value.Object", "Value.String", "json.RawMessage", "string", "object"}
    | {"serde_json.from_value", "serde_json.to_value", "serde_json.from_str", "model.object"}
    | {"List.copyOf", "Map.copyOf", "Optional.of", "Collections.unmodifiableMap", "jsonschema.Ptr"}
    | {"ptr.To", "lo.ToPtr", "mcp.ToBoolPtr", "JsonDocument.Parse", "JsonSerializer.Deserialize"}
    | {"Task.FromResult", "ValueTask.FromResult", "Mono.just", "json.Marshal", "new"}
    | {"JsonSerializer.SerializeToElement"}
)
_EDITS: dict[str, Callable[[str], str]] = {
    **dict.fromkeys(("trim", "Trim", "strip", "TrimSpace"), str.strip),
    **dict.fromkeys(("ToLower", "toLowerCase", "to_lowercase"), str.lower),
    **dict.fromkeys(("stripIndent", "Doc", "Dedent", "indoc"), dedent),
}
_LISTS = frozenset({"List.of", "Set.of", "Arrays.asList", "Collections.singletonList", "vec"})
_NEW_LISTS = ("List", "Vec", "Set", "JsonArray", "emptyList")
_NEW_MAPS = ("Map", "Dictionary", "JsonObject", "emptyMap")
_READS = ("contains", "Contains", "is", "key", "len", "size", "stream", "values", "get", "Get")


class Library:
    def __init__(self, now: Callable[[], int], store: Callable[[Any, Any, Any], None]) -> None:
        """`store(container, key, value)` changes a container; a key of None appends."""
        self._now = now
        self._store = store

    def result(self, call: Foreign, is_method: bool, find: Callable[[str], Any]) -> Any:
        """The call itself if it is none of those known. `find` looks up a variable."""
        owner, name, given = call.owner, call.name, call.arguments
        if is_method and name in _SAME and (name.islower() or isinstance(owner, str | list)):
            return owner
        if isinstance(owner, list | dict):
            return self._on_container(call)
        qualified = f"{owner.name}.{name}" if isinstance(owner, Unknown) else name
        if qualified in _WRAPPERS and len(given) == 1:
            return given[0]
        texts = [owner, *given] if isinstance(owner, str) else list(given)
        if texts and (text := _text(name, qualified, texts, call, find)) is not None:
            return text
        return self._collection(call, qualified)

    def _collection(self, call: Foreign, qualified: str) -> Any:
        given = [unnamed(each) for each in call.arguments]
        if qualified in _LISTS:
            is_array = len(given) == 1 and isinstance(given[0], list) and qualified != "vec"
            return Items(self._now(), given[0] if is_array else given)
        if qualified == "append" and given:
            start = given[0] if isinstance(given[0], list) else [Unknown()] * (given[0] is not None)
            return Items(self._now(), [*start, *given[1:]])
        if qualified == "Map.entry":
            return tuple(given)
        if qualified in ("Map.of", "Map.ofEntries"):
            pairs = given if call.name != "of" else zip(given[::2], given[1::2], strict=False)
            return self._map([pair if isinstance(pair, tuple) else (pair,) for pair in pairs])
        if qualified == "maps.Copy" and len(given) == 2:
            self._put_all(*given)
        elif qualified in ("delete", "json.Unmarshal", "yaml.Unmarshal") and given:
            doubt(given[0 if qualified == "delete" else -1])
        kind = qualified.removesuffix(".new").removesuffix(".from")
        source = given[0] if given and not isinstance(given[0], int) else []
        if kind.endswith(_NEW_MAPS) and kind.startswith(("Hash", "Linked", "BTree", *_NEW_MAPS)):
            return self._map(source.items() if isinstance(source, dict) else source)
        if kind in (*_NEW_LISTS, "ArrayList", "Collections.emptyList"):
            return Items(self._now(), source if isinstance(source, list) else [Unknown()])
        return call

    def _map(self, pairs: Any) -> Record:
        record = Record(self._now())
        for pair in [None] if isinstance(pairs, Unknown | str) else pairs:
            known = isinstance(pair, tuple) and len(pair) == 2 and is_text(pair[0])
            spread(record, {pair[0]: pair[1]} if pair and known else None)
        return record

    def _put_all(self, target: Any, source: Any) -> None:
        if isinstance(source, dict):
            for key, value in list(source.items()):
                self._store(target, key, value)
        else:
            for item in list(source) if isinstance(source, list) else [Unknown()]:
                self._store(target, None, item)

    def _on_container(self, call: Foreign) -> Any:
        owner, name, given = call.owner, call.name, call.arguments
        if isinstance(owner, Record) and owner.kind:
            return call
        if name in ("put", "insert", "Add", "add", "push") and len(given) in (1, 2):
            self._store(owner, given[0] if len(given) == 2 else None, given[-1])
            return owner
        if name in ("putAll", "addAll", "AddRange", "extend") and given:
            self._put_all(owner, given[0])
            return owner
        if name == "join" and isinstance(owner, list) and given and is_text(given[0]):
            return concatenate(owner, given[0])
        if name == "get" and given and isinstance(given[0], str):
            return member_of(owner, given[0])
        if name in ("isEmpty", "is_empty") and UNKNOWN not in owner:
            return call if any(isinstance(item, Unknown) for item in owner) else not owner
        if not name.startswith(_READS):
            doubt(owner)
        return call


def _text(
    name: str, qualified: str, given: list[Any], call: Foreign, find: Callable[[str], Any]
) -> Any:
    first, *rest = given
    if qualified == "concat" or name == "Concat":
        return concatenate(given)
    if name in ("Join", "join") and len(given) == 2:
        items, separator = (rest[0], first) if isinstance(first, str) else (first, rest[0])
        is_known = isinstance(items, list) and is_text(separator)
        return concatenate(items, separator) if is_known else None
    if not isinstance(first, str):
        return None
    if name in _EDITS and not rest:
        return edited(first, _EDITS[name])
    if name in ("Sprintf", "formatted") or qualified == "String.format":
        return fill(first, PERCENT_SLOTS, rest, find)
    if qualified in ("format", "formatdoc", "string.Format", "String.Format"):
        return fill(first, BRACE_SLOTS, rest, lambda key: call.keywords.get(key) or find(key))
    # `translate("SOME_KEY", "Default text")`: the text holds unless an operator overrides it.
    is_key = "_" in first and first.isupper() and call.owner is None and len(rest) == 1
    return rest[0] if is_key and isinstance(rest[0], str) else None
