"""The report's servers sections."""

from typing import TypedDict


class ServersOfSuite(TypedDict, total=False):
    pass
