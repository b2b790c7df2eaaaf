"""The merge gate for agent skills and MCP tools."""

import os

from skillguard.version import VERSION as __version__

__all__ = ["__version__"]

# A wheel carries hooks/ inside the package; a checkout keeps it alongside.
if not os.path.isdir(os.path.join(__path__[0], "hooks")):
    __path__.append(os.path.dirname(__path__[0]))
