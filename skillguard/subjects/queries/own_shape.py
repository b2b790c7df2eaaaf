"""The shape that the manual recommends, for its schema. `shapes` reads it among the others."""

from typing import Annotated

from skillguard.files.decode import Format, Shape
from skillguard.subjects.queries.model import FORMAT_VERSION, Category


class QueryEntry(Shape):
    query: Annotated[str, "What a user might ask."]
    should_trigger: bool
    category: Category | None = None
    tags: tuple[str, ...] = ()
    note: str = ""
    skill: Annotated[str, "In a file that serves several skills, every positive names one."] = ""
    draft: Annotated[bool, "A draft counts in no gate."] = False


class QueriesFile(Shape):
    """skillguard labelled queries (evals/triggers.yaml)"""

    version: Annotated[int, Format(FORMAT_VERSION)]
    skill: Annotated[str, "The skill's name or path, for a file kept outside its folder."] = ""
    draft: Annotated[bool, "Marks every query as a draft."] = False
    queries: Annotated[tuple[QueryEntry, ...], "At most 20,000."]
