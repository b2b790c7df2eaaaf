"""Adds skillguard to a pre-commit configuration, leaving every other byte as it is."""

import textwrap
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import yaml

from skillguard.core.problems import BadFile
from skillguard.files.documents import parse_document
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
    wanted = {**config, "repos": repos + parse_document(entry, CONFIG).value}
    for candidate in _insertions(text if text.endswith("\n") or not text else text + "\n", entry):
        with suppress(BadFile):
            if parse_document(candidate, CONFIG).value == wanted:
                return saved_like(saved, candidate)
    raise BadFile(CONFIG, "its `repos` cannot be added to safely", "Write them as a block list.")


def _has_our_hook(repo: Any) -> bool:
    hooks = repo.get("hooks") if isinstance(repo, dict) else None
    return isinstance(hooks, list) and any(
        isinstance(hook, dict) and str(hook.get("id")).partition("-")[0] == "skillguard"
        for hook in hooks
    )


def _insertions(text: str, entry: str) -> Iterator[str]:
    """Likely places, best first. The caller checks each by reading it back."""
    root = yaml.compose(text, yaml.SafeLoader)
    pairs = root.value if isinstance(root, yaml.MappingNode) else []
    repos = next((value for key, value in pairs if key.value == "repos"), None)
    if repos is None:
        yield f"{text}repos:\n{textwrap.indent(entry, '  ')}"
        return
    start, end = repos.start_mark.index, repos.end_mark.index
    if not isinstance(repos, yaml.SequenceNode) or not repos.value:
        comment, _, rest = text[end:].partition("\n")
        yield f"{text[:start].rstrip()}{comment}\n{textwrap.indent(entry, '  ')}{rest}"
    elif repos.flow_style:
        item = yaml.safe_dump(yaml.safe_load(entry)[0], default_flow_style=True, sort_keys=False)
        last = repos.value[-1].end_mark.index
        yield f"{text[:last]}, {' '.join(item.split())}{text[last:]}"
    else:
        lines = text[:end].splitlines(keepends=True)
        item = textwrap.indent(entry, " " * repos.start_mark.column)
        # Comments at the end of the list usually speak of the next key.
        while not lines[-1].strip() or lines[-1].lstrip().startswith("#"):
            lines.pop()
        for position in (sum(map(len, lines)), end):
            yield text[:position] + item + text[position:]
