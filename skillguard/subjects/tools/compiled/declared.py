"""Tools that are declared: what has an attribute, and types that are shaped like a tool."""

from __future__ import annotations

import re
from functools import cached_property
from typing import Any

from skillguard.core.problems import BadFile
from skillguard.subjects.source.compiled import syntax
from skillguard.subjects.source.compiled.objects import Frame
from skillguard.subjects.source.compiled.syntax import Declared, Slot
from skillguard.subjects.source.files import field, field_text, text_of
from skillguard.subjects.source.values import UNKNOWN, Definition, Generated, Unknown, is_text
from skillguard.subjects.tools.compiled.built import (
    SCHEMA_KEYS,
    BuiltTools,
    handler_among,
    hints_in,
    key_of,
    location_of,
)
from skillguard.subjects.tools.compiled.types import (
    Marks,
    Property,
    is_optional,
    object_of,
    recased,
)
from skillguard.subjects.tools.draft import Draft

_ATTRIBUTES = ("tool", "mcp_tool", "McpServerTool", "Tool", "McpTool")
_PARAMETER_ATTRIBUTES = ("ToolArg", "ToolParam", "McpToolParam", "schemars", "Description")
_SUPPLIED_BY = ("FromKeyedServices", "FromServices", "McpProgressToken")
# What the frameworks fill in, so that the model never sees it.
_SUPPLIED = re.compile(
    r"I?Mcp[A-Z]\w*|\w*Context|Cancellation\w*|I?Progress|ILogger\w*|HttpClient|ClaimsPrincipal|Peer"
    r"|Sampling|Roots|Elicitation|RequestId|RequestUri|Meta|RawMessage|CallToolRequest|Extensions?"
)


class DeclaredTools:
    def __init__(self, built: BuiltTools) -> None:
        self._built = built
        self._types = built.types
        self._evaluator = built.types.evaluator
        self._project = self._evaluator.project

    def draft(self, declared: Declared) -> Draft | None:
        if declared.kind not in ("function", "type"):
            return None
        frame = self._evaluator.frame_of(declared)
        marks = self._types.marks(declared.node, frame)
        if not any(name in marks for name in _ATTRIBUTES) or self._is_for_an_agent(declared):
            return self._shaped(declared) if declared.kind == "type" else None
        options = {key_of(k) if k else k: v for k, v in marks.options(*_ATTRIBUTES).items()}
        said = options.get("description") or options.get(0) or marks.options("Description").get(0)
        hints = hints_in(options) | hints_in(options.get("annotations", {}))
        name = options.get("name") or self._usual_name(declared)
        description = said or self._documented(declared, "summary", "remarks") or None
        if declared.kind == "type":
            handler = self._handler(declared)
            schema = Generated(self._types.of_declared(declared))
            return Draft(name, description, schema, None, hints, handler)
        given, output = options.get("inputschema"), options.get("outputschema")
        return Draft(
            name,
            description,
            self._built.schema(given) if given else Generated(self._arguments(declared, frame)),
            self._built.schema(output) if output else self._result(declared, frame, options),
            hints,
            location_of(Definition(declared.node, frame)),
        )

    def _is_for_an_agent(self, declared: Declared) -> bool:
        return "langchain4j.agent.tool" in self._project.sources[declared.path].text

    def _usual_name(self, declared: Declared) -> Any:
        if self._project.language != "csharp":
            return declared.name
        is_async = "Task" in field_text(declared.node, "returns")
        name = declared.name.removesuffix("Async" if is_async else "")
        return name if self._keeps_method_names else recased(name, "snake_case")

    @cached_property
    def _keeps_method_names(self) -> bool:
        """The C# SDK did, before 0.3.0-preview.2."""
        early = r'"ModelContextProtocol[\w.]*"\s+Version="0\.(?:[12]\.|3\.0-preview\.1")'
        tree = self._project.tree
        try:
            manifests = (path for path in tree.files if path.endswith((".csproj", ".props")))
            return any(re.search(early, tree.read_text(path)) for path in manifests)
        except BadFile:
            return False

    def _documented(self, declared: Declared, *tags: str) -> str:
        """Rust takes doc comments as they are; C# takes their XML, for partial methods only."""
        text = syntax.documentation(declared.node)
        if self._project.language == "rust":
            return text if tags[0] == "summary" else ""
        if "partial" not in syntax.modifiers(declared.node):
            return ""
        parts = (re.search(f"(?s)<{tag}>(.*?)</{tag.split()[0]}>", text) for tag in tags)
        return "\n".join(re.sub(r"<[^>]*>", "", part[1]).strip() for part in parts if part)

    def _arguments(self, function: Declared, frame: Frame) -> dict[str, Any]:
        found = []
        for slot in syntax.parameters(function.node):
            marks = self._types.marks(slot.node, frame)
            if syntax.type_name(slot.type) == "Parameters":
                inner = text_of(slot.type or slot.node).partition("<")[2][:-1]
                found.append(Property("", self._types.of_text(inner, frame), True))
            elif "aggr" in marks.options("tool"):
                found.append(Property("", self._types.of_node(slot.type, frame), True))
            elif not self._is_supplied(slot, marks):
                found.append(self._argument(function, slot, marks, frame))
        return object_of(found)

    def _argument(self, function: Declared, slot: Slot, marks: Marks, frame: Frame) -> Property:
        options = marks.options(*_PARAMETER_ATTRIBUTES)
        schema = dict(self._types.of_node(slot.type, frame))
        documented = self._documented(function, f'param name="{slot.name}"')
        if text := options.get("description") or options.get(0) or documented:
            schema["description"] = text
        if slot.default or "defaultValue" in options:
            value = self._evaluator.safely(self._evaluator.evaluate, slot.default, frame)
            known = not isinstance(value, Unknown)
            schema["default"] = options.get("defaultValue", value if known else None)
        required = options.get("required", not (is_optional(slot) or "Nullable" in marks))
        if isinstance(required, Unknown):
            schema[UNKNOWN] = True
        name = options.get("name") or slot.name.removeprefix("@")
        is_doubtful = schema == {UNKNOWN: True} and self._project.language == "csharp"
        return Property(
            None if is_doubtful else name, schema, required is True and "default" not in schema
        )

    def _is_supplied(self, slot: Slot, marks: Marks) -> bool:
        if any(name in marks for name in _PARAMETER_ATTRIBUTES):
            return False
        name = syntax.type_name(slot.type)
        if _SUPPLIED.fullmatch(name) or any(each in marks for each in _SUPPLIED_BY):
            return True
        is_interface = re.match(r"I(?!Enumerable|List|ReadOnly|Collection|Dictionary)[A-Z]", name)
        return self._project.language == "csharp" and bool(is_interface or name in self._services)

    @cached_property
    def _services(self) -> set[str]:
        """The types that a C# program registers for injection."""
        registration = re.compile(
            r"Add(?:Singleton|Scoped|Transient|HttpClient|DbContext)(?:<|.*new )(\w+)"
        )
        return {
            n for each in self._project.sources.values() for n in registration.findall(each.text)
        }

    def _result(self, function: Declared, frame: Frame, options: dict[Any, Any]) -> Any:
        returned = syntax.result_type(function.node)
        text = text_of(returned) if returned else ""
        if self._project.language == "rust":
            inner = re.search(r"\bJson<([\w:]+(?:<.*?>)?)>", text)
            return Generated(self._types.of_text(inner[1], frame)) if inner else None
        switches = ("usestructuredcontent", "structuredcontent", "generateoutputschema")
        if not any(options.get(switch) for switch in switches):
            return None
        schema = self._types.of_text(text, frame)
        return Generated(schema) if "properties" in schema else Unknown()

    def _shaped(self, kind: Declared) -> Draft | None:
        """A type with a name and a description, as members or from its constructor."""
        members = self._project.members(kind)
        traits = (field(each.node.parent and each.node.parent.parent, "trait") for each in members)
        family = [kind.name, *map(text_of, [*syntax.bases(kind.node), *filter(None, traits)])]
        by_key = {_member_key(each.name): each for each in reversed(members)}
        is_tool = any(re.search("Tool(?![a-z])", name) for name in family)
        if not (is_tool or "inputschema" in by_key) or not {"name", "description"} <= by_key.keys():
            return None
        this = self._evaluator.instance_of(kind)

        def value_of(keys: tuple[str, ...]) -> Any:
            member = next((by_key[key] for key in keys if key in by_key), None)
            if member is None:
                return Unknown()
            value = self._evaluator.member(
                this, member.name, 0 if member.kind == "function" else None
            )
            is_getter = isinstance(value, Definition)
            return (
                self._evaluator.safely(self._evaluator.invoke, value, None) if is_getter else value
            )

        name, description = value_of(("name",)), value_of(("description",))
        if not is_text(name) or not re.fullmatch(r"[\w.-]+", name):
            return None
        schema = self._built.schema(value_of((*SCHEMA_KEYS, "input")))
        return Draft(name, description, schema, Unknown(), Unknown(), self._handler(kind))

    def _handler(self, kind: Declared) -> Any:
        method = handler_among(self._project.members(kind))
        return location_of(self._evaluator.value_of(method)) if method else None


def _member_key(name: str) -> str:
    key = key_of(name).removeprefix("get").removeprefix("tool")
    return "input" if key in ("requestargs", "args", "params", "parameter") else key
