"""Who is really speaking in a message: agents put much in the user's mouth."""

import re
from collections.abc import Iterator

from skillguard.subjects.traces.model import Event

_BASE_DIRECTORY = "Base directory for this skill:"
_INJECTED = (
    *("# AGENTS.md instructions", "[Request interrupted", "Caveat: The messages below"),
    *("This session is being continued from", "Stop hook feedback:", "Tool loaded."),
)
_INJECTED_TAG = re.compile(
    r"<(?:environment_context|user_instructions|turn_aborted|user_shell_command|user_action"
    r"|subagent_notification|task-notification|local-command-|bash-(?:input|stdout|stderr)"
    r"|ide_|session_context|available_skills|skills_instructions|permissions |INSTRUCTIONS"
    r"|user-prompt-submit-hook|teammate-message)"
)
_NAMED_SKILL = re.compile(r"<(?:skill_content|activated_skill|skill) name=[\"']([^\"'\n]{1,200})")


def between(text: str, tag: str) -> str:
    _, opened, rest = text.partition(f"<{tag}>")
    return rest.partition(f"</{tag}>")[0].strip() if opened else ""


def skill_text(text: str) -> Event | None:
    """The echo that `text` is, if it has a wrapper in which some agent delivers a skill."""
    start = text[:4000].lstrip()
    if start.startswith(_BASE_DIRECTORY):
        folder = start.partition("\n")[0].removeprefix(_BASE_DIRECTORY).strip().replace("\\", "/")
        name = folder.rstrip("/").rpartition("/")[2]
        return Event("echo", text=text, skill=name, paths=(folder,))
    if start.startswith("<skill>") and (name := between(start, "name")):
        folder = between(start, "path").replace("\\", "/").rpartition("/")[0]
        return Event("echo", text=text, skill=name, paths=(folder,) if folder else ())
    if named := _NAMED_SKILL.match(start):
        return Event("echo", text=text, skill=named[1])
    return None


def user_events(text: str, injected: bool = False) -> Iterator[Event]:
    """The events of a text with the user's role."""
    if echo := skill_text(text):
        yield echo._replace(kind="load", text="")
        yield echo
        return
    if "<system-reminder>" in text:
        typed, *reminders = text.split("<system-reminder>")
        for part in reminders:
            reminder, _, after = part.partition("</system-reminder>")
            typed += after
            yield Event("context", text=reminder.strip())
        text = typed
    text = text.strip()
    if text.startswith("<command-") and (command := between(text, "command-name")):
        yield Event("user", text=f"{command} {between(text, 'command-args')}".strip())
    elif text.startswith(("[Request interrupted", "<turn_aborted")):
        yield Event("context", text=text, status="rejected")
    elif text:
        injected = injected or text.startswith(_INJECTED) or bool(_INJECTED_TAG.match(text))
        yield Event("context" if injected else "user", text=text)


def assistant_events(text: str, more_follows: bool = False) -> Iterator[Event]:
    if text.lstrip().startswith("<think>"):
        thought, _, text = text.lstrip().removeprefix("<think>").partition("</think>")
        yield Event("thinking", text=thought.strip())
        if not text.strip():
            return
    yield Event("assistant", text=text, status="unfinished" if more_follows else "ok")


def spoken(role: str, text: str) -> Iterator[Event]:
    """The events of a plain message in any role."""
    role = role.lower()
    if role in ("assistant", "agent", "model", "ai"):
        yield from assistant_events(text)
    else:
        yield from user_events(text, injected=role not in ("user", "human"))
