"""The report's criteria sections."""

from typing import TypedDict


class CriteriaOfSuite(TypedDict, total=False):
    pass
