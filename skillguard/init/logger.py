"""Adds `skillguard log` to an agent's hooks, beside those that are there."""

from skillguard.core.problems import BadFile
from skillguard.files.documents import load_json
from skillguard.files.encoding import decode, saved_like
from skillguard.files.storage import stable_json
from skillguard.logger.agent_hook import hook_settings

SETTINGS = {
    "claude-code": ".claude/settings.local.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
}


def with_logger(saved: bytes, path: str, agent: str) -> bytes | None:
    """None when every event is logged already."""
    settings = load_json(decode(saved, path).strip() or "{}", path).value
    hooks = settings.setdefault("hooks", {}) if isinstance(settings, dict) else None
    added = False
    for event, entries in hook_settings(agent)["hooks"].items():
        present = hooks.setdefault(event, []) if isinstance(hooks, dict) else None
        if not isinstance(present, list):
            remedy = f"Add the output of `skillguard log --print-hooks {agent}` by hand."
            raise BadFile(path, "its `hooks` do not have the usual shape", remedy)
        if "skillguard log" not in str(present):
            present += entries
            added = True
    return saved_like(saved, stable_json(settings)) if added else None
