"""What it means that a client listed a skill so, or did not."""

import html
import os
from collections.abc import Iterator, Sequence

from skillguard.clients.agents.find import Agent
from skillguard.core.finding import Finding, Severity, quoted
from skillguard.core.skill import MANUAL, Skill
from skillguard.features.loading import rules
from skillguard.features.loading.install import Installed, Seen
from skillguard.features.loading.section import LoadEntry, LoadState
from skillguard.files.tree import Tree
from skillguard.text.words import plural
from skillguard.workspace.switches import switches_of


def load_entry(agent: Agent, tree: Tree, skill: Skill, seen: Seen) -> LoadEntry:
    listed = seen.listed
    return {
        "agent": agent.name,
        "version": agent.version,
        "listed": listed is not None,
        "description": listed.description if listed else "",
        "state": _state(agent, tree, skill, seen),
        "name": listed.name if listed else "",
        "complaint": seen.complaint,
    }


def skill_findings(agent: Agent, skill: Skill, seen: Seen, entry: LoadEntry) -> Iterator[Finding]:
    client, path, key = _titled(agent), skill.path, agent.name
    if entry["state"] == "dropped":
        reason = f": {quoted(seen.complaint, 300)}" if seen.complaint else ", and gives no reason"
        advice = rules.SKILL_NOT_LOADED.help.replace("CLIENT", agent.name)
        severity: Severity = "error"
        if not seen.slot.is_shipped:
            reason, severity = ": no plugin names it", "warning"
            advice = "Add it to a plugin's `skills`, if it is meant to be shipped."
        elif seen.slot.is_inner:
            reason, severity = ": it lies inside another skill", "warning"
            advice = "Move it out, unless only the skill around it is meant to read it."
        message = f"{client} does not list {quoted(skill.name)}{reason}"
        yield rules.SKILL_NOT_LOADED.at(path, 1, message, help=advice, severity=severity, key=key)
    if entry["state"] == "altered":
        shown, written = _flat(entry["description"]), _flat(skill.description)
        kept = len(os.path.commonprefix([shown, written]))  # noqa: RUF071
        message = f"{client} shows {quoted(shown)} as the description"
        if kept and kept >= len(shown) - len("..."):
            message = (
                f"{client} cuts the description after {kept:,} of {len(written):,} characters, "
                f"losing {quoted(written[kept:])}"
            )
        line = skill.frontmatter.line("description")
        yield rules.DESCRIPTION_ALTERED.at(
            path, line, message, key=key, magnitude=len(written) - kept
        )
    if entry["listed"] and skill.is_manual:
        message = f"{client} offers {quoted(skill.name)} to its model despite `{MANUAL}`"
        line = skill.frontmatter.line(MANUAL)
        if MANUAL in agent.adapter.hidden_by:
            advice = "The client stopped reading before this field. Move it above the description."
            yield rules.MANUAL_SKILL_LISTED.at(
                path, line, message, help=advice, severity="error", key=key
            )
        else:
            # Where a skill can do nothing about it, only one written for that client is warned.
            severity = "warning" if agent.adapter.hidden_by or skill.profile == key else "info"
            yield rules.MANUAL_SKILL_LISTED.at(path, line, message, severity=severity, key=key)


def plugin_findings(agent: Agent, installed: Installed) -> Iterator[Finding]:
    package = installed.package
    if said := installed.refusal or installed.complaint:
        what = "does not install" if installed.refusal else "loads only part of"
        message = f"{_titled(agent)} {what} {quoted(package.name)}: {quoted(said, 400)}"
        key = f"{agent.name} {package.name}"
        yield rules.PLUGIN_NOT_INSTALLED.at(package.path, package.line, message, key=key)


def overflow_finding(
    agent: Agent, bare: Sequence[Skill], plugins: int, are_listed: bool
) -> Finding:
    """Few users install all of a marketplace's `plugins` at once, so that is only a note."""
    first = bare[0]
    message = (
        f"{_titled(agent)} has no room for {'the description of ' * are_listed}{quoted(first.name)}"
        + (f" and {plural(len(bare) - 1, 'other skill')}" if len(bare) > 1 else "")
        + (f" when all {plugins} plugins are installed" if plugins > 1 else "")
    )
    return rules.LISTING_OVERFLOW.at(
        first.path,
        first.frontmatter.line("description"),
        message,
        severity="info" if plugins > 1 else None if are_listed else "error",
        key=agent.name,
        magnitude=len(bare),
    )


def _state(agent: Agent, tree: Tree, skill: Skill, seen: Seen) -> LoadState:
    if seen.listed is None:
        if switches_of(tree, skill) & set(agent.adapter.hidden_by):
            return "hidden"
        return "over-budget" if seen.is_crowded_out else "dropped"
    if not seen.shows_descriptions:
        return "name-only"
    shown, written = _flat(seen.listed.description), _flat(skill.description)
    if not shown:
        return "over-budget" if written else "altered"
    return "listed" if written and written in shown else "altered"


def _flat(text: str) -> str:
    """Clients differ in spacing and in what they escape, which changes nothing for a model."""
    return " ".join(html.unescape(text).split())


def _titled(agent: Agent) -> str:
    return f"{agent.title} {agent.version}".strip()
