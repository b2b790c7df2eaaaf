"""The tools of a snapshot or a saved tool list, each as a requirement."""

from collections.abc import Iterator, Sequence

from skillguard.features.criteria.read.identity import hash_of, with_unique_ids
from skillguard.features.criteria.requirement import Requirement
from skillguard.features.servers.schemas import main_branch, types_of
from skillguard.subjects.tools.model import Tool
from skillguard.text.words import words


def read_tool_list(tools: Sequence[Tool]) -> list[Requirement]:
    return with_unique_ids(map(_requirement, tools))


def _requirement(tool: Tool) -> Requirement:
    description = " ".join(tool.description.split())
    inputs = ", ".join(_inputs(tool))
    text = f"The tool {tool.name}: {description}".rstrip(".: ") + "."
    text += f" Inputs: {inputs}." if inputs else ""
    return Requirement(
        id=tool.name,
        document=tool.path,
        path=tool.path,
        line=tool.line,
        text=text,
        hash=hash_of(text),
        type="api_spec",
        confidence=1.0 if description else 0.7,
        heading=(words(tool.name) or [tool.name])[-1],
        context=f'An MCP tool. Write `when` as: it calls `{tool.name}` with {{"name": "value"}}. '
        'Write `then` as: the result has isError true (or false); the result contains "words".',
        tool=tool,
    )


def _inputs(tool: Tool) -> Iterator[str]:
    for one in tool.parameters:
        facts = types_of(main_branch(one.schema, tool.input_schema)) + ["required"] * one.required
        yield f"{one.name} ({', '.join(facts)})" if facts else one.name
