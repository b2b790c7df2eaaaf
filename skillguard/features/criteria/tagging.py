"""Tags from the controlled vocabulary, and the functional group of a requirement."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from skillguard.features.criteria.criterion import Criterion
from skillguard.features.criteria.requirement import Requirement
from skillguard.features.criteria.settings import CriteriaSettings
from skillguard.text.words import words

_CUES = {
    "admin": "admin, administrator, superuser, moderator",
    "standard-user": "user, customer, member, signed in, logged in",
    "read-only": "read only, viewer, auditor, view only",
    "anonymous": "anonymous, guest, visitor, unauthenticated, signed out, logged out, "
    "not signed in, not logged in",
    "api-client": "api client, api key, sdk, api consumer, service account",
    "performance": "performance, latency, response time, millisecond, ms, throughput, load time, "
    "p95, p99",
    "accessibility": "accessibility, screen reader, wcag, aria, keyboard, contrast, alt text",
    "security": "security, secure, encrypt, encryption, tls, xss, csrf, injection, password, "
    "unauthorized, secret",
    "reliability": "reliability, uptime, failover, retry, retries, recovery, backup, outage, crash",
    "scalability": "scalability, scalable, concurrent, simultaneous",
    "usability": "usability, intuitive, easy to use, user friendly",
    "chromium": "chromium, chrome",
    "webkit": "webkit, safari",
    "mobile": "mobile, android, tablet, smartphone",
    "ci": "ci, continuous integration",
    "auth": "auth, login, log in, logout, sign in, sign up, password, authenticate, "
    "authentication, authorization, authorisation, permission, access control, credentials, mfa, "
    "sso, oauth, jwt",
    "dashboard": "dashboard, widget, home page",
    "settings": "settings, preferences, configuration, profile",
    "data-management": "data management, create, creation, update, delete, deletion, edit, "
    "upload, import, archive, database",
    "reporting": "analytics, chart, statistics, a report, the report, monthly report",
    "export": "export, download, csv",
    "search": "search, filter, sort, query",
    "navigation": "navigation, navigate, menu, breadcrumb, sidebar, redirect",
    "notifications": "notification, notify, notified, alert, reminder, sms, send an email",
}
_INTEGRATION = "integrate, webhook, third party, external, sync, plugin, gateway"
_INFLECTION = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|s)$")
GROUPS = (
    *("authentication and authorisation", "core workflows", "data management", "integrations"),
    "non-functional",
)
_DEFAULT_PERSONA = "standard-user"


class Tags(NamedTuple):
    names: tuple[str, ...]
    persona_found: bool
    area_found: bool
    area: str
    """From the vocabulary, or else made from the source's heading."""


class _Kind:
    """One list of the vocabulary. A tag with no built-in cues has its own name for one."""

    def __init__(self, entries: Iterable[str]) -> None:
        self._cues: dict[str, list[str]] = {}
        for entry in entries:
            name, _, own = (part.strip() for part in entry.partition(":"))
            cues = f"{own},{_CUES.get(name, name)}".split(",")
            self._cues[name] = [_stemmed(cue) for cue in cues if words(cue)]
        self.names = tuple(self._cues)

    def find(self, text: str) -> list[str]:
        """The tags whose cues occur, those with the most first."""
        stemmed = _stemmed(text)
        hits = {name: sum(cue in stemmed for cue in cues) for name, cues in self._cues.items()}
        return sorted((name for name in hits if hits[name]), key=lambda name: -hits[name])


class Vocabulary:
    def __init__(self, settings: CriteriaSettings) -> None:
        self.personas = _Kind(settings.personas or [_DEFAULT_PERSONA])
        self.non_functional = _Kind(settings.non_functional)
        self.environments = _Kind(settings.environments)
        self.areas = _Kind(settings.areas)
        self._integration = _Kind([f"integration: {_INTEGRATION}"])

    def of_requirement(self, requirement: Requirement) -> Tags:
        actor = "API client" if requirement.type == "api_spec" else requirement.text
        return self._tags(requirement, actor, "", requirement.labels)

    def of_criterion(
        self, criterion: Criterion, requirement: Requirement, proposed: Sequence[str] = ()
    ) -> Tags:
        """Of the tags that a model `proposed`, only those in the vocabulary are kept."""
        given = " ".join(step.text for step in criterion.given)
        text = " ".join([criterion.title, *(step.text for step in criterion.steps)])
        known = [tag for tag in map(slug, proposed) if tag in self.non_functional.names]
        return self._tags(requirement, given, text, known)

    def group_of(self, requirement: Requirement) -> str:
        text = f"{requirement.heading} {_subject(requirement)}"
        areas = self.areas.find(text)
        if areas[:1] == ["auth"]:
            return GROUPS[0]
        if self.non_functional.find(text) or requirement.id.upper().startswith("NFR"):
            return GROUPS[4]
        if self._integration.find(text):
            return GROUPS[3]
        return GROUPS[2] if areas[:1] in (["data-management"], ["export"]) else GROUPS[1]

    def _tags(self, requirement: Requirement, actor: str, text: str, extra: Sequence[str]) -> Tags:
        # "An admin user" is an admin: the general persona is the last resort.
        personas = sorted(self.personas.find(actor), key=_DEFAULT_PERSONA.__eq__)
        usual = _DEFAULT_PERSONA if _DEFAULT_PERSONA in self.personas.names else None
        subject = f"{requirement.heading} {_subject(requirement)}"
        areas = self.areas.find(subject)[:2] or self.areas.find(text)[:1]
        area = areas[0] if areas else slug(requirement.heading) or "general"
        names = (
            personas[0] if personas else usual or self.personas.names[0],
            *(areas or [area]),
            *self.non_functional.find(subject),
            *self.environments.find(f"{subject} {text}"),
            *map(slug, extra),
        )
        return Tags(tuple(dict.fromkeys(filter(None, names))), bool(personas), bool(areas), area)


def slug(text: str) -> str:
    return "-".join(words(text)[:4])


def _subject(requirement: Requirement) -> str:
    """Nearly every operation mentions authentication and errors, whatever it is about."""
    operation = requirement.operation
    return f"{operation.route} {operation.summary}" if operation else requirement.text


def _stemmed(text: str) -> str:
    """Inflections only: a real stemmer takes "access" for "accessibility"."""
    return f" {' '.join(_INFLECTION.sub('', word) for word in words(text))} "
