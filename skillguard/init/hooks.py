"""Adds skillguard to a pre-commit configuration, leaving every other byte as it is."""

from typing import Any

from skillguard.core.problems import BadFile
from skillguard.files.documents import parse_document
from skillguard.files.edit import ListEditor
from skillguard.files.encoding import decode, saved_like

CONFIG = ".pre-commit-config.yaml"


def with_entry(saved: bytes, entry: str) -> bytes | None:
    """`entry` is one item of `repos`, as YAML. None when a hook of ours is there already."""
    text = decode(saved, CONFIG)
    config = parse_document(text, CONFIG).value or {}
    repos = (config.get("repos") or []) if isinstance(config, dict) else None
    if not isinstance(repos, list):
        raise BadFile(CONFIG, "it has no list of `repos`", "Run: pre-commit migrate-config")
    if any(map(_has_our_hook, repos)):
        return None
    return saved_like(saved, ListEditor(text, CONFIG, "repos").appended(entry))


def _has_our_hook(repo: Any) -> bool:
    hooks = repo.get("hooks") if isinstance(repo, dict) else None
    return isinstance(hooks, list) and any(
        isinstance(hook, dict) and str(hook.get("id")).partition("-")[0] == "skillguard"
        for hook in hooks
    )
