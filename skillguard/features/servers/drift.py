"""How one tool list differs from another, and which differences break a caller.

A caller breaks when a tool accepts less than it did, or promises less of its result. Either list
may have been read from source: a difference that rests on a part marked UNKNOWN is not certain.
"""

import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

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
from skillguard.subjects.source.values import MAY_REQUIRE, UNKNOWN

Listing = Mapping[str, Mapping[str, Any]]
_FLOORS = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
_CEILINGS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")
_SAFE_INTEGER = 2**53 - 1  # zod bounds every integer by it.
_UNREAD = {UNKNOWN: True}
_JSON_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number"}
_MOST_TRIALS = 4
_DEEPEST_TRIAL = 3
_DEEPEST_FIELD = 10


class _Change(NamedTuple):
    subject: str
    text: str
    breaking: bool
    certain: bool = True


_Found = Iterator[_Change]


def differences(old: Listing, new: Listing) -> list[Difference]:
    found = []
    for name in sorted({*old, *new}):
        if name not in new:
            found.append(Difference(name, "", "the tool was removed", breaking=True))
        elif name not in old:
            found.append(Difference(name, "", "the tool was added", breaking=False))
        else:
            changes = dict.fromkeys(_of_tool(old[name], new[name]))
            found += (Difference(name, *change) for change in changes)
    return found


def _of_tool(old: Schema, new: Schema) -> _Found:
    for key in sorted({*old, *new} - {"_meta"}):
        before, after = old.get(key), new.get(key)
        # Python 3.13 strips a docstring's indentation, and earlier versions keep it.
        if before == after or (key == "description" and str(before).split() == str(after).split()):
            continue
        changes = []
        if key == "outputSchema" and not (before and after):
            text = f"the output schema was {'added' if after else 'removed'}"
            changes = [_Change("", text, not after, before != _UNREAD)]
        elif key in ("inputSchema", "outputSchema"):
            changes = list(_Comparison(before, after, key == "inputSchema").of(before, after, ""))
        elif key == "annotations":
            changes = list(_lost_hints(mapping(before), mapping(after)))
        yield from changes or [_Change("", f"its {quoted(key)} changed", False)]


def _lost_hints(old: Schema, new: Schema) -> _Found:
    if new.get("readOnlyHint") is True:
        return
    if old.get("readOnlyHint") is True:
        yield _Change("", "the tool is no longer read-only", True, _tells(new, "readOnlyHint"))
    elif old.get("destructiveHint") is False and new.get("destructiveHint") is not False:
        yield _Change("", "the tool may now be destructive", True, _tells(new, "destructiveHint"))


class _Comparison:
    def __init__(self, old_root: object, new_root: object, is_input: bool, depth: int = 0) -> None:
        self._roots = old_root, new_root
        self._is_input = is_input
        self._depth = depth
        """How many unions lie around it."""
        self._compared: dict[tuple[int, int], tuple[object, object]] = {}
        """Schemas may refer to themselves. Each pair is kept, so that its ids are not reused."""

    def of(self, old: object, new: object, place: str) -> _Found:
        if (id(old), id(new)) in self._compared or place.count(".") > _DEEPEST_FIELD:
            return
        self._compared[id(old), id(new)] = old, new
        before = branches(old, self._roots[0], with_fields=True)
        after = branches(new, self._roots[1], with_fields=True)
        yield from self._types(before, after, place)
        yield from self._choices(before, after, place)
        if len(before) == len(after) == 1:
            yield from self._branch(before[0], after[0], place)
            return
        sure = all(UNKNOWN not in branch or "properties" in branch for branch in after)
        for branch in before:
            alike = [each for each in after if _overlap(branch, each)]
            if choices_of(branch) is None and alike:
                for change in self._variant(branch, alike, place):
                    yield change._replace(certain=change.certain and sure)
            elif _all_choices(before) is None or _all_choices(after) is None:
                yield from self._lost_choices(branch, alike, place, sure)

    def _lost_choices(self, old: Schema, alike: list[Schema], place: str, sure: bool) -> _Found:
        """Of a union that mixes fixed values with whole types, as `"auto" | number` does."""
        for value in choices_of(old) or ():
            kind = {"type": _JSON_TYPES.get(type(value))}
            offers = (choices_of(new) for new in alike if _overlap(kind, new))
            if not any(offer is None or value in offer for offer in offers):
                text = f"no longer allows {quoted(json.dumps(value, ensure_ascii=False))}"
                yield self._change(place, text, self._is_input, sure)

    def _variant(self, old: Schema, alike: list[Schema], place: str) -> list[_Change]:
        """One alternative of a union, against the one that serves its callers best."""
        tags = self._tags(old, 0)
        heirs = [new for new in alike if not _tags_differ(tags, self._tags(new, 1))]
        if not heirs:
            shown = ", ".join(f"{name}: {' or '.join(values)}" for name, values in tags.items())
            return [self._change(place, f"no longer has the form {quoted(shown)}", self._is_input)]
        heirs.sort(key=lambda new: _distance(old, new))
        if len(heirs) == 1 or self._depth >= _DEEPEST_TRIAL:
            return list(self._branch(old, heirs[0], place))
        trials = []
        for heir in heirs[:_MOST_TRIALS]:
            trial = _Comparison(*self._roots, self._is_input, self._depth + 1)
            trial._compared = dict(self._compared)
            trials.append((list(trial._branch(old, heir, place)), trial._compared))
            if not any(change.breaking for change in trials[-1][0]):
                break
        best, self._compared = min(trials, key=lambda t: sum(each.breaking for each in t[0]))
        return best

    def _tags(self, branch: Schema, side: int) -> dict[str, list[str]]:
        """The required fields with fixed values, which tell one alternative from another."""
        fields = mapping(branch.get("properties"))
        tags = {name: _all_choices(branches(fields[name], self._roots[side])) for name in fields}
        needed = listed(branch.get("required"))
        return {name: v for name, v in tags.items() if v and (len(v) == 1 or name in needed)}

    def _branch(self, old: Schema, new: Schema, place: str) -> _Found:
        if not _overlap(old, new) or ["null"] in (types_of(old), types_of(new)):
            return
        yield from self._limits(old, new, place)
        yield from self._fields(old, new, place)
        if "items" in old or "items" in new:
            yield from self.of(_inner(old, "items"), _inner(new, "items"), place + "[]")
        values = old.get("additionalProperties"), new.get("additionalProperties")
        if all(isinstance(each, Mapping) for each in values):
            yield from self.of(*values, f"{place}.*".lstrip("."))

    def _change(self, place: str, text: str, breaking: bool, certain: bool = True) -> _Change:
        noun = "parameter" if self._is_input else "result field"
        whole = "the input" if self._is_input else "the result"
        subject = f"{noun} {quoted(place)}" if place else whole
        return _Change(place, f"{subject} {text}", breaking, certain)

    def _types(self, before: list[Schema], after: list[Schema], place: str) -> _Found:
        old, new = _all_types(before), _all_types(after)
        if old != new and all(_tells(branch, "type") for branch in (*before, *after)):
            needed, offered = (old, new) if self._is_input else (new, old)
            covered = {*offered, "integer"} if "number" in offered else set(offered)
            fits = not offered or (bool(needed) and covered.issuperset(needed))
            # A list of values has a type whether or not it is spelt out, and so has the input.
            choices = _all_choices(before if self._is_input else after)
            implied = not needed and (choices is not None or (self._is_input and not place))
            was, now = (" or ".join(side) or "any type" for side in (old, new))
            yield self._change(place, f"changed from {was} to {now}", not (fits or implied))

    def _choices(self, before: list[Schema], after: list[Schema], place: str) -> _Found:
        old, new = _all_choices(before), _all_choices(after)
        if new is None:
            return
        if old is None:
            text = f"is now limited to {quoted(', '.join(new))}"
            yield self._change(place, text, self._is_input, all(UNKNOWN not in b for b in before))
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
            tighter = tighter and not _is_implied(old, key, now)
            text = f"has `{key}` {now}, and had {'none' if was is None else was}"
            yield self._change(place, text, tighter, _tells(old, key))
        for key in ("pattern", "format", "multipleOf"):
            if key in new and new[key] != old.get(key):
                text = f"has a new `{key}`, {quoted(new[key])}"
                yield self._change(place, text, key != "format", UNKNOWN not in {*old, *new})
        if "default" in old and old["default"] != new.get("default") and _tells(new, "default"):
            now_default = quoted(json.dumps(new.get("default"), ensure_ascii=False))
            text = f"now defaults to {now_default}" if "default" in new else "has no default now"
            yield self._change(place, text, False)
        if new.get("additionalProperties") is False and old.get("additionalProperties"):
            yield self._change(place, "no longer takes other keys", True)

    def _fields(self, old: Schema, new: Schema, place: str) -> _Found:
        if self._is_input and place and "properties" not in new:
            return  # It takes any object now.
        if place and not _tells(old, "properties"):
            return
        before, after = mapping(old.get("properties")), mapping(new.get("properties"))
        needed_before, needed_after = listed(old.get("required")), listed(new.get("required"))
        for name in sorted({*before, *after}):
            inner = f"{place}.{name}" if place else name
            was, now = name in needed_before, name in needed_after
            if self._is_input and _may_newly_require(old, new, name):
                yield self._change(inner, "may now be required", True, certain=False)
            if name not in after:
                yield self._change(inner, "was removed", True, UNKNOWN not in new)
            elif name not in before:
                demands = now and not was and self._is_input
                text = f"was added{', and is required' * demands}"
                yield self._change(inner, text, demands, UNKNOWN not in old)
            else:
                if was != now:
                    # To be missing from `required` says nothing where a part was not read.
                    parent, field = (old, before[name]) if now else (new, after[name])
                    sure = UNKNOWN not in parent and UNKNOWN not in mapping(field)
                    text = "is now required" if now else "is now optional"
                    yield self._change(inner, text, now == self._is_input, sure)
                yield from self.of(before[name], after[name], inner)


def _may_newly_require(old: Schema, new: Schema, name: str) -> bool:
    """Where code adds to `required` under a condition, such as a setting."""
    before = listed(old.get("required", old.get(MAY_REQUIRE)))
    is_known = MAY_REQUIRE in old or _tells(old, "required")
    return is_known and name in listed(new.get(MAY_REQUIRE)) and name not in before


def _tells(schema: Schema, key: str) -> bool:
    """Whether the keyword's value, or its absence, is known."""
    return key in schema or UNKNOWN not in schema


def _inner(schema: Schema, key: str) -> object:
    return schema.get(key) if _tells(schema, key) else _UNREAD


def _is_implied(old: Schema, key: str, limit: float) -> bool:
    """Whether the old schema had this bound in its other spelling, as "over 0" for "from 1"."""
    step = 1 if set(types_of(old)) - {"null"} == {"integer"} else 0
    if key == "minimum" and (was := bound(old, "exclusiveMinimum")) is not None:
        return limit <= was + step
    if key == "exclusiveMinimum" and (was := bound(old, "minimum")) is not None:
        return limit < was
    if key == "maximum" and (was := bound(old, "exclusiveMaximum")) is not None:
        return limit >= was - step
    if key == "exclusiveMaximum" and (was := bound(old, "maximum")) is not None:
        return limit > was
    return False


def _overlap(old: Schema, new: Schema) -> bool:
    """Whether a value can be of both types."""
    one, other = ({"number" if t == "integer" else t for t in types_of(b)} for b in (old, new))
    return not (one and other) or not one.isdisjoint(other)


def _tags_differ(old: Mapping[str, list[str]], new: Mapping[str, list[str]]) -> bool:
    return any(set(values).isdisjoint(new[name]) for name, values in old.items() if name in new)


def _distance(old: Schema, new: Schema) -> tuple[bool, int, int]:
    before, after = (mapping(each.get("properties")).keys() for each in (old, new))
    return old != new, len(before - after), len(after - before)


def _all_types(options: list[Schema]) -> list[str]:
    each = [types_of(option) for option in options]
    return sorted({kind for kinds in each for kind in kinds}) if all(each) else []


def _all_choices(options: list[Schema]) -> list[str] | None:
    each = [choices_of(option) for option in options if option.get("type") != "null"]
    if not each or None in each:
        return None
    return [json.dumps(value, ensure_ascii=False) for values in each for value in values or ()]
