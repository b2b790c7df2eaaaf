"""What users are told of a plugin, in its description and its README, against what it is."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from skillguard.core.document import Address
from skillguard.core.finding import Finding, quoted
from skillguard.core.fix import Edit, Fix, Span
from skillguard.core.limits import MAX_MATCHES
from skillguard.features.plugins.rules import LISTING_POOR, LISTING_STALE
from skillguard.features.plugins.source import Source, label
from skillguard.files.tree import Tree
from skillguard.subjects.plugins.find import Packaging
from skillguard.subjects.plugins.model import Plugin, mapping
from skillguard.text.words import nearest, plural

_COUNT = (
    r"(?i)(?<![\w.~+-])(?<!over )(?<!than )(?<!up to )(\d{1,4}) "
    r"((?:(?!(?:and|with|for|of|in|to) )[a-z][\w/-]* ){0,3}?)(?:sub-?)?(skill|agent|command)s\b"
)
_STAND_IN = r"(?i)\byour[-_. ]?(?:user(?:name)?|name|org|email|repo|github)"
_INSTALL = r"plugin install ([\w.-]+)@([\w.-]*\w)"


def check_counts(
    plugin: Plugin, source: Source, address: Address, fields: Mapping[str, Any]
) -> Iterator[Finding]:
    claims: dict[str, list[int]] = {}
    for number, _, noun in re.findall(_COUNT, str(fields.get("description"))[:5000]):
        claims.setdefault(noun.lower(), []).append(int(number))
    for noun, numbers in claims.items():
        counts = _ways_to_count(plugin, noun)
        # Several numbers count groups, and one that is far off counts something else.
        is_total = len(numbers) == 1 and counts[0] / 2 <= numbers[0] <= counts[0] * 2
        if is_total and numbers[0] not in counts:
            message = (
                f"the description says {plural(numbers[0], noun)}, "
                f"but {quoted(plugin.name)} has {counts[0]}"
            )
            finding = source.at(LISTING_STALE, (*address, "description"), message)
            yield finding._replace(key=f"{plugin.name} {noun}")


def _ways_to_count(plugin: Plugin, noun: str) -> list[int]:
    """What the client loads comes first."""
    skills, commands = len(plugin.skills), len(plugin.commands)
    if noun == "skill":
        nested = sum(path.endswith("/SKILL.md") for path in plugin.tree.under(plugin.root))
        return [skills, nested, skills - 1]  # One may only route to the rest.
    return [len(plugin.subagents)] if noun == "agent" else [commands, commands + skills, skills]


def check_stand_ins(source: Source) -> Iterator[Finding]:
    """A template's `yourusername`, still in a manifest or a marketplace."""
    for field in ("author", "owner", "homepage", "repository"):
        if found := re.search(_STAND_IN, str(mapping(source.value).get(field))):
            message = f"{label((field,))} still holds the stand-in {quoted(found[0])}"
            yield source.at(LISTING_POOR, (field,), message, help="Write the real value.")


def check_readme(tree: Tree, packaging: Packaging, path: str, text: str) -> Iterator[Finding]:
    offers: dict[str, set[str]] = {}
    for marketplace in packaging.marketplaces:
        if marketplace.client == "claude-code" and marketplace.name and marketplace.entries:
            offers.setdefault(marketplace.name, set()).update(e.name for e in marketplace.entries)
    for match in islice(re.finditer(_INSTALL, text), MAX_MATCHES):
        name, shop = match.groups()
        if re.search(r"(?i)name|^(?:plugin|my-.*|your-.*)$", name):
            continue
        sellers = sorted(each for each, names in offers.items() if name in names)
        if shop in offers and name not in offers[shop]:
            message = f"the marketplace {quoted(shop)} has no plugin {quoted(name)}"
            close = nearest(name, offers[shop], 0.8)
            right = close and f"{close}@{shop}"
        elif sellers and shop not in offers and _adds_ours(tree, packaging, text, match.start()):
            message = f"the marketplace is named {quoted(sellers[0])}, not {quoted(shop)}"
            right = f"{name}@{sellers[0]}"
        else:
            continue
        span = Span.of(text, match.start(1), match.end())
        fix = Fix(f"Write {right}", (Edit(span, right),), safe=False) if right else None
        yield LISTING_STALE.at(path, None, f"this install fails: {message}", span=span, fix=fix)


def _adds_ours(tree: Tree, packaging: Packaging, text: str, offset: int) -> bool:
    """Whether the command just before adds this very repository as the marketplace."""
    lead = text[max(0, offset - 400) : offset]
    added = re.findall(r"marketplace add \S*?/([\w.-]+?)(?:\.git)?[\s`]", lead)
    if not added or "claude-plugins-official" in text[offset : offset + 120].partition("\n")[0]:
        return False
    # A plugin that was copied in names the repository that it came from.
    named = [str(p.fields.get("repository")) for p in packaging.plugins]
    homes = {home for home in named if 2 * named.count(home) > len(named)} | {tree.root}
    return added[-1] in {posixpath.basename(home).removesuffix(".git") for home in homes}
