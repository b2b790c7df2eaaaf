"""What lint adds to a skill in the report."""

from typing import TypedDict


class ReviewItem(TypedDict):
    question: str
    line: int


class LintOfSkill(TypedDict, total=False):
    checklist: list[ReviewItem]
