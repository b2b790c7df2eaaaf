"""Reads skillguard.toml, or [tool.skillguard] in pyproject.toml."""

from skillguard.model.problems import BadFile, CannotRun
from skillguard.model.settings import Settings
from skillguard.read.tree import Tree

SETTINGS_FILE = "skillguard.toml"


def read_settings(tree: Tree, path: str | None = None) -> Settings:
    """The settings in `path`, or else in the root's settings file, or else the defaults."""
    try:
        for candidate in (path,) if path else (SETTINGS_FILE, "pyproject.toml"):
            if not path and not tree.exists(candidate):
                continue
            text = tree.read_text(candidate)
            if path or candidate == SETTINGS_FILE or "skillguard" in text:
                from skillguard.read.settings_parser import parse_settings

                return parse_settings(text, candidate)
    except BadFile as problem:
        raise CannotRun(f"{problem.path}: {problem.cause}", problem.remedy) from None
    return Settings()
