"""A skill, as read from its SKILL.md."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from skillguard.core.document import Document

Profile = Literal[
    "auto",
    "spec",
    "claude-code",
    "claude-ai",
    "codex",
    "copilot",
    "cursor",
    "gemini",
    "opencode",
    "router",
]

MANUAL, IMPLICIT = "disable-model-invocation", "allow_implicit_invocation"
CODEX_POLICY = "agents/openai.yaml"
_IGNORE_MANUAL = ("codex", "gemini", "opencode")


class Fault(NamedTuple):
    """Something that went wrong while reading; the rules decide how much it matters."""

    kind: str
    line: int
    detail: str = ""
    remedy: str = ""


class Skill(NamedTuple):
    path: str
    profile: Profile
    name: str
    """The declared name, or else the folder's."""
    frontmatter: Document
    """Always a mapping. After a YAML fault, what a tolerant client would make of it."""
    source: bytes
    """The whole file as UTF-8 with LF line ends. Bytes take a quarter of the memory of text."""
    body_offset: int
    body_line: int
    faults: tuple[Fault, ...] = ()
    is_profile_chosen: bool = False
    """By a flag or the settings, and not by where the skill lies."""
    is_explicit_only: bool = False
    """By Codex's own switch, which is read only under its profile."""

    @property
    def folder(self) -> str:
        """Empty for a skill at the root."""
        return self.path.rpartition("/")[0]

    @property
    def text(self) -> str:
        return self.source.decode()

    @property
    def body(self) -> str:
        return self.source[self.body_offset :].decode()

    @property
    def fields(self) -> Mapping[str, Any]:
        fields: Mapping[str, Any] = self.frontmatter.value
        return fields

    @property
    def metadata(self) -> Mapping[str, Any]:
        metadata = self.fields.get("metadata")
        return metadata if isinstance(metadata, dict) else {}

    @property
    def description(self) -> str:
        return self.text_field("description")

    @property
    def when_to_use(self) -> str:
        return self.text_field("when_to_use")

    @property
    def is_manual(self) -> bool:
        """What its author asks for, whether or not the client heeds it."""
        return str(self.fields.get(MANUAL)).lower() == "true"

    @property
    def model_invocable(self) -> bool:
        """Whether its profile's client offers it to the model."""
        is_heeded = self.is_manual and self.profile not in _IGNORE_MANUAL
        return not (is_heeded or self.is_explicit_only)

    @property
    def is_listed_by_name(self) -> bool:
        """Codex shows no descriptions. The other clients that read .agents/skills do."""
        is_shared = not self.is_profile_chosen and "/.codex/" not in f"/{self.path}"
        return self.profile == "codex" and not is_shared

    @property
    def switch(self) -> str:
        """What hides it, in words, if it is not `model_invocable`."""
        return f"`{IMPLICIT}: false` in {CODEX_POLICY}" if self.is_explicit_only else f"`{MANUAL}`"

    @property
    def triggers(self) -> tuple[str, ...]:
        return as_list(self.metadata.get("triggers"))

    @property
    def anti_triggers(self) -> tuple[str, ...]:
        return as_list(self.router_field("anti_triggers"))

    @property
    def related_skills(self) -> tuple[str, ...]:
        return as_list(self.metadata.get("related-skills"))

    def text_field(self, key: str) -> str:
        value = self.fields.get(key)
        return value.strip() if isinstance(value, str) else ""

    def router_field(self, key: str) -> Any:
        """The router's format shows some keys both under `metadata` and at the top level."""
        return self.metadata.get(key, self.fields.get(key))

    def file(self, relative: str) -> str:
        """The path from the root of a file in this skill's folder."""
        return folder_prefix(self.path) + relative


def as_list(value: object) -> tuple[str, ...]:
    """The entries of a list or of a comma-separated string."""
    items = value.split(",") if isinstance(value, str) else value if isinstance(value, list) else []
    return tuple(text for item in items if item is not None and (text := str(item).strip()))


def folder_prefix(path: str) -> str:
    """What the paths of a file's neighbours start with: "a/b/", or "" at the root."""
    return path[: path.rfind("/") + 1]


def ancestry(path: str) -> list[str]:
    """`path`, then each folder above it, ending with the root."""
    found = [path]
    while path:
        path = path.rpartition("/")[0]
        found.append(path)
    return found


def is_template(path: str) -> bool:
    """Whether a file, given from its skill's folder, is there to be copied and adapted."""
    return any(sign in path.lower() for sign in ("template", "example", "sample", "assets/"))
