"""The merge gate for agent skills and MCP tools. docs/api.md describes what is exported."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from skillguard.version import VERSION as __version__

if TYPE_CHECKING:
    from skillguard.core.problems import CannotRun
    from skillguard.engine.api import check, lint
    from skillguard.engine.report_shape import Report
    from skillguard.logger.logger import TraceLogger
    from skillguard.report.render import render

__all__ = ["CannotRun", "Report", "TraceLogger", "__version__", "check", "lint", "render"]

_HOMES = {
    "CannotRun": "core.problems",
    "Report": "engine.report_shape",
    "TraceLogger": "logger.logger",
    "check": "engine.api",
    "lint": "engine.api",
    "render": "report.render",
}

# A wheel carries hooks/ inside the package; a checkout keeps it alongside.
if not os.path.isdir(os.path.join(__path__[0], "hooks")):
    __path__.append(os.path.dirname(__path__[0]))


def __getattr__(name: str) -> object:
    """Each export is imported on first use, so that a hook pays for none of them."""
    if name not in _HOMES:
        raise AttributeError(f"module 'skillguard' has no attribute '{name}'")
    return getattr(import_module(f"skillguard.{_HOMES[name]}"), name)
