"""Reads skillguard.toml, or [tool.skillguard] in pyproject.toml."""

from skillguard.core.problems import BadFile, CannotRun
from skillguard.core.settings import SETTINGS_FILE, Settings
from skillguard.files.tree import Tree
from skillguard.workspace.request import Request
from skillguard.workspace.scope import named_file


def load_settings(tree: Tree, request: Request) -> Settings:
    return (
        read_settings(*named_file(tree, request.config)) if request.config else read_settings(tree)
    )


def read_settings(tree: Tree, path: str | None = None) -> Settings:
    """The settings in `path`, or else in the root's settings file, or else the defaults."""
    try:
        for candidate in (path,) if path else (SETTINGS_FILE, "pyproject.toml"):
            if not path and not tree.exists(candidate):
                continue
            text = tree.read_text(candidate)
            if path or candidate == SETTINGS_FILE or "skillguard" in text:
                from skillguard.engine.settings_parser import parse_settings

                return parse_settings(text, candidate)
    except BadFile as problem:
        raise CannotRun(f"{problem.path}: {problem.cause}", problem.remedy) from None
    return Settings()
