"""How one tool list differs from another, and which differences break a caller.

A caller breaks when a tool accepts less than it did, or promises less of its result.
"""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from skillguard.core.finding import quoted
from skillguard.features.servers.model import Difference
from skillguard.features.servers.schemas import (
    Schema,
    bound,
    branches,
    choices_of,
    listed,
    mapping,
    types_of,
)

Listing = Mapping[str, Mapping[str, Any]]
_Found = Iterator[tuple[str, str, bool]]
_FLOORS = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
_CEILINGS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")
_SAFE_INTEGER = 2**53 - 1  # zod bounds every integer by it.


def differences(old: Listing, new: Listing) -> list[Difference]:
    found = []
    for name in sorted({*old, *new}):
        if name not in new:
            found.append(Difference(name, "", "the tool was removed", breaking=True))
        elif name not in old:
            found.append(Difference(name, "", "the tool was added", breaking=False))
        else:
            found += (Difference(name, *change) for change in _of_tool(old[name], new[name]))
    return found


def _of_tool(old: Schema, new: Schema) -> _Found:
    for key in sorted({*old, *new} - {"_meta"}):
        before, after = old.get(key), new.get(key)
        # Python 3.13 strips a docstring's indentation, and earlier versions keep it.
        if before == after or (key == "description" and str(before).split() == str(after).split()):
            continue
        changes = []
        if key == "outputSchema" and not (before and after):
            changes = [("", f"the output schema was {'added' if after else 'removed'}", not after)]
        elif key in ("inputSchema", "outputSchema"):
            changes = list(_Comparison(before, after, key == "inputSchema").of(before, after, ""))
        elif key == "annotations" and mapping(before).get("readOnlyHint") is True:
            writes = mapping(after).get("readOnlyHint") is not True
            changes = [("", "the tool is no longer read-only", True)] if writes else []
        yield from changes or [("", f"its {quoted(key)} changed", False)]


class _Comparison:
    def __init__(self, old_root: object, new_root: object, is_input: bool) -> None:
        self._roots = old_root, new_root
        self._is_input = is_input
        self._compared: set[tuple[int, int]] = set()
        """Schemas may refer to themselves."""

    def of(self, old: object, new: object, place: str) -> _Found:
        if (id(old), id(new)) in self._compared:
            return
        self._compared.add((id(old), id(new)))
        before, after = branches(old, self._roots[0]), branches(new, self._roots[1])
        yield from self._types(before, after, place)
        yield from self._choices(before, after, place)
        for branch in before:
            # Among several alternatives of one type, there is no telling which became which.
            alike = [
                [b for b in side if types_of(b) == types_of(branch)] for side in (before, after)
            ]
            if len(before) == len(after) == 1:
                alike = [before, after]
            if len(alike[0]) == len(alike[1]) == 1:
                yield from self._limits(branch, alike[1][0], place)
                yield from self._fields(branch, alike[1][0], place)
                if "items" in branch or "items" in alike[1][0]:
                    yield from self.of(branch.get("items"), alike[1][0].get("items"), place + "[]")

    def _change(self, place: str, text: str, breaking: bool) -> tuple[str, str, bool]:
        noun = "parameter" if self._is_input else "result field"
        whole = "the input" if self._is_input else "the result"
        return place, f"{f'{noun} {quoted(place)}' if place else whole} {text}", breaking

    def _types(self, before: list[Schema], after: list[Schema], place: str) -> _Found:
        old, new = _all_types(before), _all_types(after)
        if old != new:
            needed, offered = (old, new) if self._is_input else (new, old)
            covered = {*offered, "integer"} if "number" in offered else set(offered)
            fits = not offered or (bool(needed) and covered.issuperset(needed))
            # A list of values has a type whether or not it is spelt out.
            implied = not needed and _all_choices(before if self._is_input else after) is not None
            was, now = (" or ".join(side) or "any type" for side in (old, new))
            yield self._change(place, f"changed from {was} to {now}", not (fits or implied))

    def _choices(self, before: list[Schema], after: list[Schema], place: str) -> _Found:
        old, new = _all_choices(before), _all_choices(after)
        if new is None:
            return
        if old is None:
            yield self._change(place, f"is now limited to {quoted(', '.join(new))}", self._is_input)
        elif lost := [value for value in old if value not in new]:
            yield self._change(place, f"no longer allows {quoted(', '.join(lost))}", self._is_input)

    def _limits(self, old: Schema, new: Schema, place: str) -> _Found:
        if not self._is_input:
            return
        for key in (*_FLOORS, *_CEILINGS):
            was, now = bound(old, key), bound(new, key)
            if now is None or now == was or abs(now) >= _SAFE_INTEGER:
                continue
            vacuous = now == 0 and key in _FLOORS[2:]
            tighter = not vacuous and (was is None or (now > was) == (key in _FLOORS))
            earlier = "none" if was is None else was
            yield self._change(place, f"has `{key}` {now}, and had {earlier}", tighter)
        for key in ("pattern", "format", "multipleOf"):
            if key in new and new[key] != old.get(key):
                yield self._change(place, f"has a new `{key}`, {quoted(new[key])}", key != "format")
        if "default" in old and old["default"] != new.get("default"):
            now_default = quoted(json.dumps(new.get("default"), ensure_ascii=False))
            yield self._change(place, f"now defaults to {now_default}", False)
        if new.get("additionalProperties") is False and old.get("additionalProperties"):
            yield self._change(place, "no longer takes other keys", True)

    def _fields(self, old: Schema, new: Schema, place: str) -> _Found:
        before, after = mapping(old.get("properties")), mapping(new.get("properties"))
        needed_before, needed_after = listed(old.get("required")), listed(new.get("required"))
        for name in sorted({*before, *after}):
            inner = f"{place}.{name}" if place else name
            was, now = name in needed_before, name in needed_after
            if name not in after:
                yield self._change(inner, "was removed", True)
            elif name not in before:
                demands = now and self._is_input
                yield self._change(inner, f"was added{', and is required' * demands}", demands)
            else:
                if was != now:
                    text = "is now required" if now else "is now optional"
                    yield self._change(inner, text, now == self._is_input)
                yield from self.of(before[name], after[name], inner)


def _all_types(options: list[Schema]) -> list[str]:
    each = [types_of(option) for option in options]
    return sorted({kind for kinds in each for kind in kinds}) if all(each) else []


def _all_choices(options: list[Schema]) -> list[str] | None:
    each = [choices_of(option) for option in options if option.get("type") != "null"]
    if not each or None in each:
        return None
    return [json.dumps(value, ensure_ascii=False) for values in each for value in values or ()]
