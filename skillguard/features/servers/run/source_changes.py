"""What a change to a server's source, or to its saved definitions, does to its callers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from skillguard.core.finding import quoted
from skillguard.core.measurement import Measurement
from skillguard.features.servers import gate
from skillguard.features.servers.drift import differences
from skillguard.features.servers.model import Difference
from skillguard.features.servers.run.lagging_snapshots import lagging_snapshots
from skillguard.features.servers.run.remains import Remains
from skillguard.features.servers.run.versions import (
    Declared,
    as_listed,
    closest,
    declared_in,
    pair_up,
)
from skillguard.features.servers.run.wiring import Wiring
from skillguard.features.servers.settings import ServersSettings
from skillguard.subjects.tools.model import UNKNOWN, Tool, fields_of
from skillguard.subjects.tools.servers import package_of
from skillguard.workspace.change import Change

_SAMPLES = re.compile(
    r"(?i)(?:(?!src/|tools/|pkg/|internal/)[^/]+/)*?(?:examples?|samples?|demos?|docs|evals)/"
)
# What only spells out a demand that the handler, or the service behind it, mostly made before.
_SPELT_OUT = re.compile(
    r"has `(?:min\w+|exclusiveMinimum)` [01], and had none$|\[\]` changed from any type to "
)
_UNWRAPPED = re.compile(r"the output schema was removed|result field `result` was removed")
_UNUSED = "though nothing seemed to register it"
_Found = Iterator[tuple[Tool, Difference]]


def with_source_changes(measurement: Measurement, change: Change, is_live: bool) -> Measurement:
    """Adds what the snapshots and the running server have not already shown."""
    base = declared_in(change.base)
    if not (base.source or base.saved):
        return measurement
    comparison = _Versions(change, base, declared_in(change.head))
    findings, sections = list(measurement.findings), measurement.sections.copy()
    entries = list(sections.get("tool_changes", ()))
    live = [entry for server in sections.get("servers", ()) for entry in server["drift"]]
    shown = {(each["tool"], each["subject"], each["breaking"]) for each in (*entries, *live)}
    told: dict[tuple[str, str, bool], bool] = {}
    for tool, found in sorted(comparison.found(), key=lambda each: not each[1].certain):
        key = found.tool, found.subject, found.breaking
        # One change may show in the source and in a saved definition of the same tool.
        if key in shown or told.setdefault(key, tool.in_source) != tool.in_source:
            continue
        path = change.head_path(tool.path)
        if change.head.in_scope(path):
            settings = change.head.settings.table(ServersSettings, path)
            findings += gate.breaking_findings(path, {tool.name: tool.line}, [found], settings)
            entries += gate.change_entries(path, [found], settings)
    if entries:
        sections["tool_changes"] = entries
    if not is_live:
        findings += lagging_snapshots(change, comparison.source, comparison.removed)
    return measurement._replace(findings=findings, sections=sections)


class _Versions:
    def __init__(self, change: Change, base: Declared, head: Declared) -> None:
        self._change = change
        self._base, self._head = base, head
        self._remains = Remains(change, base, head)
        self._before, self._now = Wiring(change.base), Wiring(change.head)
        self.source = list(pair_up(change, base.source, head.source))
        self.removed: list[Tool] = []
        """The tools that are certainly gone from the source, once `found` has run."""

    def found(self) -> _Found:
        """Each difference with the tool to report it at."""
        for tool, found in (*self._in_source(), *self._in_saved()):
            if (found.breaking or found.certain) and not _SAMPLES.match(tool.path):
                yield tool, found

    def _in_source(self) -> _Found:
        for old, new in self.source:
            if old and new:
                edits = [*self._edits(old, new), *self._unplugged(old, new), *_retries(old, new)]
                is_dead = any(e.breaking for e in edits) and self._was_unused(old)
                yield from ((new, _with_caveat(e, _UNUSED) if is_dead else e) for e in edits)
            elif old:
                yield from self._loss(old)
            elif new and all(tool.name != new.name for tool in self._base.source):
                yield new, Difference(new.name, "", "the tool was added", breaking=False)
            elif new:
                yield from ((new, found) for found in self._of_variant(new))

    def _of_variant(self, new: Tool) -> Iterator[Difference]:
        """A second definition, as behind a feature flag, may be the one that is served."""
        change = self._change
        package = package_of(change.head, new.path)
        earlier = [
            [found for found in _between(old, new) if found.breaking and found.certain]
            for old in self._base.source
            if old.name == new.name
            and package_of(change.head, change.head_path(old.path)) == package
        ]
        for found in min(earlier, key=len, default=[]):
            yield _with_caveat(found, "in one of its definitions")

    def _edits(self, old: Tool, new: Tool) -> Iterator[Difference]:
        # Two frameworks spell the same schema differently, and neither is read exactly.
        is_ported = old.origin != new.origin or (
            old.input_schema and new.input_schema and _is_derived(old) != _is_derived(new)
        )
        is_blank = len(old.parameters) > 1 and not new.parameters
        is_lost = new.input_schema is None and bool(old.parameters)
        if is_lost:
            text = "its parameters can no longer be read"
            yield Difference(new.name, "", text, True, False, "so a break in them would go unseen")
        for found in _between(old, new):
            is_of_input = found.text.startswith("parameter")
            if found.subject and found.text.endswith(" was removed"):
                word = found.subject.rpartition(".")[2]
                if not found.certain or is_blank:
                    found = replace(found, certain=not self._remains.has_word(word))
            elif is_ported:
                found = replace(found, certain=False)
            elif _SPELT_OUT.search(found.text):
                found = _with_caveat(found, "which may only spell out what it always needed")
            elif new.origin == "java" and re.search(r"changed from .*\bnull\b", found.text):
                found = _with_caveat(found, "if its schema follows `@Nullable`")
            if _UNWRAPPED.fullmatch(found.text) and _only_wraps(old):
                found = _with_caveat(found, "though it only wrapped what the function returns")
            if found.certain or not (is_of_input and (is_lost or old.input_schema is None)):
                yield found

    def _unplugged(self, old: Tool, new: Tool) -> Iterator[Difference]:
        """The definition is still there, but the change drops the last use of it."""
        name = self._now.holder(new) if self._dropped_words else None
        is_dropped = name in self._dropped_words and self._before.holder(old) == name
        if is_dropped and self._now.is_unused(name):
            text = f"the tool seems to be no longer registered: nothing uses {quoted(name)}"
            yield Difference(new.name, "", text, True, certain=False)

    @cached_property
    def _dropped_words(self) -> Counter[str]:
        changed = self._change.changed
        return self._before.words_in(changed) - self._now.words_in(changed)

    def _was_unused(self, old: Tool) -> bool:
        """Unless most tools are, as where a server loads whatever a folder holds."""
        return self._before.is_unused(self._before.holder(old)) and self._lists_its_tools

    @cached_property
    def _lists_its_tools(self) -> bool:
        unused = [self._before.is_unused(self._before.holder(t)) for t in self._base.source]
        return 2 * sum(unused) < len(unused)

    def _loss(self, old: Tool) -> _Found:
        change = self._change
        package = package_of(change.head, change.head_path(old.path))
        namesakes = [tool for tool in self._head.source if tool.name == old.name]
        variants = [
            tool
            for tool in namesakes
            if tool.description == old.description
            or (package_of(change.head, tool.path) == package and tool.path not in change.changed)
            or tool.path == change.head_path(old.path)
        ]
        if variants:  # One of two definitions is left, and it may be the one that was in use.
            heir = closest(old, variants)
            edits = (found for found in _between(old, heir) if found.breaking)
            yield from ((heir, replace(found, certain=False)) for found in edits)
            return
        reason = self._remains.of_tool(old)
        if not reason:
            self.removed.append(old)
        text = f"the tool is no longer found, though {reason}" if reason else "the tool was removed"
        found = Difference(old.name, "", text, True, certain=not reason)
        yield old._replace(line=1), _with_caveat(found, _UNUSED) if self._was_unused(old) else found

    def _in_saved(self) -> _Found:
        """Saved definitions may lag, so source that was wholly read has the last word."""
        change = self._change
        whole = {
            new.name
            for old, new in self.source
            if old and new and not (old.partly_read | new.partly_read) - {"description"}
        }
        known = {tool.name for tool in (*self._head.source, *self._head.saved)}
        uses = Counter(tool.name for tool in self._base.saved)
        for old, new in pair_up(change, self._base.saved, self._head.saved):
            if old and new and new.name not in whole:
                is_paired = change.head_path(old.path) == new.path or uses[old.name] == 1
                for found in _between(old, new):
                    yield new, replace(found, certain=is_paired and old.input_schema is not None)
            elif old and old.name not in known:
                # To delete a whole listing, or move it into code, takes no tool from anyone.
                is_edit = _has_siblings_left(change, old, self._head.saved)
                is_sure = is_edit and not self._remains.has_word(old.name)
                text = "the tool was removed" if is_sure else "its saved definition is gone"
                yield old._replace(line=1), Difference(old.name, "", text, True, is_sure)


def _between(old: Tool, new: Tool) -> list[Difference]:
    return differences({new.name: as_listed(old)}, {new.name: as_listed(new)})


def _retries(old: Tool, new: Tool) -> Iterator[Difference]:
    """It only warns, as drift from a snapshot does: no call is refused for it."""
    hints = new.annotations
    is_safe = hints.get("idempotentHint") is True or hints.get("readOnlyHint") is True
    was_safe = old.annotations.get("idempotentHint") and not old.annotations.get("readOnlyHint")
    if was_safe and not is_safe and ("idempotentHint" in hints or UNKNOWN not in hints):
        text = "the tool is no longer idempotent"
        yield Difference(new.name, "", text, True, False, "so callers must not retry it")


def _with_caveat(found: Difference, caveat: str) -> Difference:
    is_blocking = found.breaking and found.certain
    return replace(found, certain=False, caveat=caveat) if is_blocking else found


def _only_wraps(tool: Tool) -> bool:
    """Python's SDK derives a schema from any return annotation, though it names no field."""
    fields = fields_of(tool.output_schema, None)
    is_bare = all(f.name == "result" and "properties" not in str(f.schema) for f in fields)
    return is_bare and tool.origin == "python" and "output_schema" in tool.generated


def _is_derived(tool: Tool) -> bool:
    return "input_schema" in tool.generated


def _has_siblings_left(change: Change, old: Tool, saved: Sequence[Tool]) -> bool:
    folder = change.head_path(old.path).rpartition("/")[0]
    return any(tool.path.rpartition("/")[0] == folder for tool in saved)
